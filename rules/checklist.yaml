# The frame of the checklist. Every YAML file in this folder, defaults/ and items/ is merged into
# one tree; a profile and then the team's .prcheck.yaml are laid over it.
version: 1

sections:
  A: Correctness
  B: Integration
  C: Edge cases
  D: Performance
  E: Hygiene
  G: GPU kernels
  P: Policy

# Tried in order when neither --base, the CI nor the remote names the target branch.
usual_bases: [develop, main, master]

verdict:
  # This many items with a WARN that is not minor turn APPROVE into COMMENT.
  warned_items_for_comment: 2

risk:
  # A changed file that this many operators use is a high risk.
  operators_sharing_a_file: 5

adoption:
  # `warn` turns a FAIL for a gap that the base already had into a WARN. New operators still block.
  old_gaps: fail

waivers:
  # Logins of those who may approve a new waiver of a blocking item, or waive one on the request.
  approvers: []

# Messages that any item can give.
messages:
  file-skipped:
    status: WARN
    text: "could not verify: `{file}` was skipped. {reason}"
    action: "Review `{file}` by hand, or mend the cause and run again."
  needs-tree:
    status: WARN
    text: "could not verify: this item needs the whole tree, and only a patch was given."
    action: "Run in the repository that the patch applies to."
  too-many-findings:
    status: WARN
    text: "could not verify: {count} more findings are not listed (`limits.findings`)."
    action: "Fix those that are listed and run again, or raise `limits.findings`."

categories:
  # Commit types that decide the category. A `feature` commit beside them outweighs them.
  bug_fix: [fix, bugfix, hotfix]
  refactor: [refactor]
  feature: [feat, feature]

dtype_gaps:
  # The item that judges dtypes; "Dtype gaps" is filled in when it runs.
  item: C1
  required: [float32, bfloat16]
  recommended: [float16]

# The item that joins the checklist, and blocks, when a change edits the configuration.
configuration_item: P1
