# The sentences of a review that belong to no item.
wording:
  longest_list: 8
  and_more: "and {count} more"
  counts:
    file: {one: file, many: files}
    commit: {one: commit, many: commits}
    operator: {one: operator, many: operators}
    finding: {one: finding, many: findings}
  skipped:
    long_line: "Line {line} is longer than limits.line_length."
    too_deep: "Line {line} is nested deeper than limits.nesting_depth."
  evidence:
    files_read: "no new finding in {files}"
    only_old: "every finding was in the base already"
    waived: "{findings} waived"
  title:
    adds: add
    changes: change
    removes: remove
    backend: "({backend})"
    files: "change {files}"
    empty: no changes
    audit: audit of the whole tree
  summary:
    category: "{category}:"
    adds: adds
    changes: changes
    removes: removes
    loses_tests: deletes or disables tests of
    size: "({files}, +{added} -{deleted})."
    reviewed_commits: "Reviewed `{head}` ({commits}) against `{base}` at `{base_id}`, profile `{profile}`."
    reviewed_commit: "Reviewed `{head}` ({commits}) against `{base_id}`, profile `{profile}`."
    reviewed_local: "Reviewed against `{base_id}`, profile `{profile}`."
    reviewed_alone: "Reviewed with profile `{profile}`."
    audit: "Audit of {files} and {operators}, judged as if all were new."
    one_action: "Action 1 clears the block."
    two_actions: "Actions 1 and 2 clear the block."
    actions: "Actions 1 to {last} clear the block."
  categories:
    new_operator: new operator
    test_only: test-only
    infrastructure: infra/build
    bug_fix: bug fix
    refactor: refactor
    modification: operator modification
  risk:
    high: High
    medium: Medium
    low: Low
    crash: "the {item} finding at `{place}` means a crash."
    wrong_output: "the {item} finding at `{place}` means wrong output."
    untested: "`{operator}` changes, and no test runs it."
    shared: "`{file}` is used by {files}, which hold {operators}."
    old_operators: "existing operators change: `{operators}`."
    product_code: "existing product code changes in {files}."
    only_new: "no existing operator or shared code is changed."
  dtypes:
    no_operator: No operator is touched.
    not_judged: Not judged, as {item} did not run.
    untested: "`{operator}` has no test."
    uncertain: "The tests of `{operator}` could not be followed."
    tested: "`{operator}` is tested in {dtypes}."
    required: "{dtypes} (required)"
    recommended: "{dtypes} (recommended)"
    missing: "Untested: {dtypes}."
    restricted: "Its own checks allow {dtypes}."
    more: "Not listed: {operators}."
  limitations:
    restriction: "`{operator}` states:"
    shapes: "`{operator}` is not tested with these shapes: {list}."
    no_operator_lists: "The tree has no YAML list of operators, so whether its C++ kernels are registered is not checked."
    excluded: "Not reviewed, as `paths.exclude` lists them:"
    left_out: "Left out by `--only` or `--skip`: {list}."
    unverified: "Not verified: {list}."
    not_run: "Nothing was built or run: whether the formulas are right and the tests pass is not checked."
    invalid_target_config: >-
      The target branch's configuration is invalid, so the built-in profile was used: `{error}`
  way_out:
    with_approvers: >-
      If this block is wrong, one of these people can comment `prcheck waive {items} <reason>` on the
      request and retry the job: `{people}`. The waiver holds for this commit only.
    without_approvers: >-
      If this block is wrong, a maintainer can comment `prcheck waive {items} <reason>` on the request and
      retry the job, once `waivers.approvers` in the target branch's `.prcheck.yaml` names them.
  waivers:
    misspelt: "it is malformed and silences nothing. Write `prcheck: ignore[ID] reason`."
    without_reason: "it gives no reason, so it silences nothing."
    newer_version: "it is of a version that this prcheck does not know, so it silences nothing."
    unknown_item: "`{item}` is no item of this checklist, so it silences nothing."
    unused: "it matches no finding of this change."
    not_approved: "it is new and waives a blocking finding, so it needs approval from one of `{people}`."
    no_approvers: "it is new and waives a blocking finding, but `waivers.approvers` names nobody to approve it."
    approvals_unknown: "it is new and waives a blocking finding, but approvals could not be read. {problem}"
    not_an_approver: "its author is not named in `waivers.approvers`."
  audit:
    columns: [Back end, Registered as, Tests, Dtypes, Shapes, Strided, Broadcast, Empty]
    "yes": "yes"
    "no": "no"
    unknown: "?"
  replay: "{commits}, profile {profile}: {blocked} blocked, {commented} commented, {approved} approved, {errors} not reviewed."
