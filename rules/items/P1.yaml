items:
  P1:
    title: Valid configuration
    section: P
    mode: unlisted
    checks: [changed_configuration]
    why: >-
      A review takes its rules from the target branch, so an edit to `.prcheck.yaml` applies only after
      the merge. An invalid file would then stop every later review. This item is listed, and blocks,
      only in a change that edits the file.
    bad: |
      items:
        D7: blokcing
    good: |
      items:
        D7: blocking
    messages:
      invalid:
        status: FAIL
        text: "the configuration would be invalid after the merge: `{error}`"
        action: "Mend `{file}`; `prcheck rules check` validates it."
      edited:
        status: WARN
        minor: true
        text: "the review rules change. The new ones apply to reviews after the merge."
        action: "Have a maintainer read the change to `{file}`."
