# The templates of a team's own items. An entry of `items` with a new id is laid over the template
# `item`, over `common`, and over the kind whose name it has as a key.

common:
  # The status of a finding; by default FAIL for a blocking item and WARN for others.
  severity: !choice/WARN/FAIL ""
  # What is wrong. Each kind has its own placeholders.
  message: ""
  # What to do about it.
  action: ""
  # `prcheck rules test` reviews each of them.
  examples:
    # The file that holds an example's text; its ending decides the language.
    path: example.cpp
    # The item must flag each of these.
    bad: !each/example []
    # It must flag none of these.
    good: !each/example []

kinds:
  pattern:
    checks: [own_pattern, own_commit_pattern]
    # A PCRE2 pattern, tried on each added line, or on each whole commit message.
    pattern: !regex ""
    # A line or message that also matches this is left alone.
    unless: !regex ""
    # Where a match counts. A match in `code` may reach into a string.
    in: !choice/code/strings/comments/commits [code]
    # The work of a match is bounded only on lines of at most this many bytes.
    longest_line: 4096
    code: [product, test, example, build]
    messages:
      found:
        text: "`{match}` is not allowed here."
        action: "Remove or replace `{match}`."
      found-in-commit:
        text: "the message of commit `{commit}` is not accepted: it has `{match}`."
        action: "Reword `{commit}`."
      line-too-long:
        text: "could not verify: the line is longer than {limit} bytes (`longest_line`)."
        action: "Review the line by hand, or break it."
    evidence:
      searched: "no added line of `{file}` matches"
      searched-commit: "the message of commit `{commit}` does not match"

  calls:
    checks: [own_name]
    # Functions, methods or macros that may not be called. `*` is a wildcard.
    calls: []
    messages:
      found:
        text: "`{match}` is called, which is not allowed here."
        action: "Remove or replace the call of `{match}`."

  declarations:
    checks: [own_name]
    # Names that no function, class, variable, alias or macro may have. `*` is a wildcard.
    declarations: []
    messages:
      found:
        text: "`{match}` is declared, which is not allowed here."
        action: "Rename or remove `{match}`."

  also_change:
    checks: [own_companion]
    # Paths that call for the rule when they are added, edited, renamed or deleted.
    when_changed: []
    # Then at least one of these must change too.
    also_change: []
    messages:
      found:
        text: "`{match}` changes, but nothing in `{paths}` does."
        action: "Update `{paths}` to go with `{match}`."
    evidence:
      accompanied: "`{match}` changes together with `{companion}`"

  approvers:
    checks: [own_approval]
    # Paths that call for the rule when they are added, edited, renamed or deleted.
    when_changed: []
    # Then one of these logins must approve.
    approvers: []
    messages:
      found:
        text: "`{match}` changes without the approval of one of `{people}`."
        action: "Ask one of `{people}` to approve the change to `{match}`, then run again."
    evidence:
      approved: "`{person}` approved the change to `{match}`"
