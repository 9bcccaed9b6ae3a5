# The words of reports and of comments on a forge. Only backticks are markup here.
report:
  headings:
    title: PR Review
    summary: Summary
    verdict: Verdict
    blocking: Blocking Issues
    warnings: Warnings
    passed: Passed
    actions: Suggested Actions
    risks: Risk Assessment
    regression: Regression risk
    dtype_gaps: Dtype gaps
    limitations: Known limitations
  none: None.
  blocks: Blocks the merge
  action: "action {number}"
  same_cause: "same cause as {item}"
  fixable: "`prcheck --worktree --base {base} --fix` makes this edit."
  operator_table: "Each operator, with its registrations and what its tests cover:"
  operator_column: Operator
  not_listed: "{count} more are not listed here; the full report has them."
  items_off: "Not checked: {items} ({reason})."
  items_off_without_reason: "Not checked: {items} (turned off)."
  skipped: "Skipped `{path}`: {reason}"
  waiver:
    counts: "Waived {items} at `{place}`: `{reason}`."
    counts_on_request: "Waived {items} for this commit: `{reason}`."
    approver: "Allowed by `{approver}`."
    ignored: "The waiver at `{place}` does not count:"
    ignored_on_request: "The request to waive {items} does not count:"
    its_reason: "Its reason: `{reason}`."
    short: "waived: {reason}"
  counts: "({blocking} blocking, {other} other, {waived} waived)"
  comment:
    reviewed: "Reviewed commit `{head}`."
    progress: "Since `{earlier}`: {fixed} fixed{fixed_items}, {new} new{new_items}, {open} still open."
    progress_unknown: "The report before, on `{earlier}`, had too many findings to compare."
    untrusted: "This review is incomplete: {reason}"
