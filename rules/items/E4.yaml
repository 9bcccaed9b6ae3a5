items:
  E4:
    title: Commit message format
    section: E
    mode: "off"
    off_reason: the project has no commit convention
    checks: [commit_format]
    why: >-
      Release notes and ticket links are made from commit subjects, so each needs a known type, a
      scope and a description. Work-in-progress and fixup commits should be squashed before the merge.
      The types and the ticket's pattern are set under `commits`.
    bad: |
      WIP softplus
    good: |
      feat(triton): add softplus
    settings:
      # Whether `feat: ...` needs to be `feat(scope): ...`.
      scope_required: true
      # Whether each subject needs a ticket; a malformed one is reported either way.
      ticket_required: false
      # The ticket in a proposed subject; XXXX stands for its number.
      ticket_example: ticket-XXXX
      # The scope to propose for these paths. Otherwise it is the name of the folder.
      scopes: !open {}
      # The type to propose when the subject suggests none, by the kind of file that changes most.
      type_by_files: {new_product: feat, product: fix, test: test, example: chore, build: chore,
                      document: docs}
      # The phrases that fill {faults}.
      faults:
        work_in_progress: is marked WIP
        no_type: has no type
        no_type_or_scope: has no type or scope
        unknown_type: has an unknown type
        no_scope: has no scope
        spacing: is not spaced as "type(scope)", a colon and a space
        no_description: has no description
        malformed_ticket: has a malformed ticket
        no_ticket: has no ticket
        separator: " and "
    messages:
      malformed:
        status: WARN
        minor: true
        text: "commit `{commit}`, `{subject}`, {faults}."
        action: "Reword `{commit}` to `{proposal}`."
      not-squashed:
        status: WARN
        minor: true
        text: "commit `{commit}`, `{subject}`, is meant to be folded into an earlier one."
        action: "Fold `{commit}` in with `git rebase -i --autosquash`."
    evidence:
      conforms: "commit `{commit}` follows the convention"
