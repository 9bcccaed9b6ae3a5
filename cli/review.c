// prcheck review
#include "cli/approvals.h"
#include "cli/fix.h"
#include "cli/outputs.h"
#include "cli/post.h"
#include "cli/reviewing.h"

static const struct {
    const char *option;
    ChangeSource source;
} sources[] = {
    {"--commit", SOURCE_COMMIT},
    {"--staged", SOURCE_STAGED},
    {"--worktree", SOURCE_WORKTREE},
    {"--patch", SOURCE_PATCH},
};

static bool options_agree(Invocation *invocation)
{
    static const char *const exclusive[][2] = {
        {"--commit", "--staged"},   {"--commit", "--worktree"}, {"--commit", "--patch"},
        {"--staged", "--worktree"}, {"--staged", "--patch"},    {"--worktree", "--patch"},
        {"--commit", "--base"},     {"--commit", "--head"},     {"--staged", "--head"},
        {"--worktree", "--head"},   {"--patch", "--head"},      {"--fix", "--post"},
    };
    static const char *const needs[][2] = {{"--fix", "--worktree"}, {"--dry-run", "--fix"}};
    for (size_t i = 0; i < COUNT_OF(exclusive); i++) {
        if (option_given(invocation, exclusive[i][0]) && option_given(invocation, exclusive[i][1]))
            return error_set(invocation->error, "%s and %s cannot be used together",
                             exclusive[i][0], exclusive[i][1]);
    }
    for (size_t i = 0; i < COUNT_OF(needs); i++) {
        if (option_given(invocation, needs[i][0]) && !option_given(invocation, needs[i][1]))
            return error_set(invocation->error, "%s needs %s", needs[i][0], needs[i][1]);
    }
    return true;
}

static bool read_change_request(ChangeRequest *change, Invocation *invocation)
{
    *change = (ChangeRequest){
        .source = SOURCE_BRANCH,
        .base = option_value(invocation, "--base"),
        .head = option_value(invocation, "--head"),
        .policy = option_value(invocation, "--policy-rev"),
    };
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        if (option_given(invocation, sources[i].option))
            change->source = sources[i].source;
    }
    if (change->source == SOURCE_COMMIT)
        change->head = option_value(invocation, "--commit");
    return change->source != SOURCE_PATCH
           || command_read(&change->patch, invocation, option_value(invocation, "--patch"));
}

// An empty change is approved, which misleads someone who meant other work than was compared.
static void remark_if_empty(Invocation *invocation, const Change *change, ChangeRequest request)
{
    if (change->files.count > 0)
        return;
    bool is_local = request.source == SOURCE_STAGED || request.source == SOURCE_WORKTREE;
    if (is_local && request.base.len == 0)
        command_remark(invocation, "Nothing differs from HEAD; --base BRANCH adds its commits.");
    else if (request.source == SOURCE_BRANCH)
        command_remark(invocation,
                       "No commit changes anything; --worktree reviews uncommitted work.");
}

static const Review *review_change(Invocation *invocation, Repository *repository,
                                   ChangeRequest change)
{
    ReviewRequest request = {0};
    if (!reviewing_prepare(&request, invocation->arena, invocation, repository, change))
        return NULL;
    remark_if_empty(invocation, request.change, change);
    Approvals *approvals = NEW(invocation->arena, Approvals);
    if (!approvals_read(approvals, invocation, request.rules, request.change->head_id))
        return NULL;
    request.approvals = approvals;
    return reviewing_run(invocation->arena, invocation, &request);
}

static void post_where_asked(Invocation *invocation, const OutputPlan *plan, const Review *review)
{
    bool is_for_github = false;
    FOR_EACH(output, plan->outputs)
        is_for_github |= output->format == report_format(S("github"));
    if (is_for_github)
        post_step_summary(invocation, review);
    if (option_given(invocation, "--post"))
        post_review(invocation, review);
}

static ExitCode run_review(Invocation *invocation)
{
    OutputPlan plan;
    ChangeRequest change;
    Repository *repository = NULL;
    if (!options_agree(invocation) || !outputs_plan(&plan, invocation)
        || !read_change_request(&change, invocation)
        || !workspace_find_repository(&repository, invocation, change.source == SOURCE_PATCH))
        return EXIT_NO_REVIEW;
    const Review *review = review_change(invocation, repository, change);
    if (review && option_given(invocation, "--fix")) {
        bool is_dry_run = option_given(invocation, "--dry-run");
        if (!fix_apply(invocation, review, repository_work_folder(repository), is_dry_run))
            return EXIT_NO_REVIEW;
        if (is_dry_run)
            return outputs_exit_code(&plan, invocation, review);
        review = review_change(invocation, repository, change);
    }
    if (!review || !outputs_write(&plan, invocation, review))
        return EXIT_NO_REVIEW;
    post_where_asked(invocation, &plan, review);
    return outputs_exit_code(&plan, invocation, review);
}

static const Option review_options[] = {
    {"--base", "REV", "the target branch (default: the CI's, the remote's, develop, main, master)"},
    {"--head", "REV", "the tip of the change (default: the CI's, or HEAD)"},
    {"--commit", "REV", "review one commit against its first parent"},
    {"--staged", NULL, "review the index, against HEAD or --base"},
    {"--worktree", NULL, "review the working copy with untracked files, against HEAD or --base"},
    {"--patch", "FILE", "review a patch; - reads it from stdin"},
    {"--policy-rev", "REV", "take .prcheck.yaml from there (default: the target's tip)"},
    {"--fix", NULL, "with --worktree: apply the mechanical fixes, then report what is left"},
    {"--dry-run", NULL, "with --fix: print the fixes as a diff and change nothing"},
    {"--post", NULL, "keep one comment on the merge request up to date"},
    {NULL},
};

const Command command_review = {
    .name = "review",
    .summary = "Review a branch, a commit, local work or a patch",
    .examples = "prcheck\n"
                "prcheck --base develop --format text\n"
                "prcheck --commit HEAD --only A,B\n"
                "prcheck --worktree --fix --dry-run\n"
                "prcheck --also junit=prcheck.xml --fail-on comment",
    .options = {review_options, workspace_options, checklist_options, output_options,
                approvals_options},
    .run = run_review,
};
