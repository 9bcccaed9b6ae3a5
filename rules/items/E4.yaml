items:
  E4:
    title: Commit message format
    section: E
    mode: "off"
    off_reason: the project has no commit convention
    checks: []
    why: >-
      Release notes and ticket links are made from commit subjects, so each needs a known type, a
      scope and a description. Work-in-progress and fixup commits should be squashed before the merge.
    bad: |
      WIP softplus
    good: |
      feat(triton): add softplus
    settings:
      types: [feat, fix, refactor, chore, docs, test]
      scope_required: true
    messages:
      unknown-type:
        status: WARN
        minor: true
        text: "commit `{commit}`, `{subject}`, has the unknown type `{type}`."
        action: "Reword `{commit}` to `{proposal}`."
    evidence:
      conforms: "commit `{commit}` follows the convention"
