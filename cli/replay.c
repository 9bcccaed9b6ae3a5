// prcheck replay
#include "report/replay.h"
#include "cli/reviewing.h"

enum {
    DEFAULT_COUNT = 50,
};

static void record(ReplayedCommit *replayed, Arena *arena, const Review *review)
{
    replayed->verdict = review->verdict;
    replayed->error = str_copy(arena, review->untrusted_because);
    FOR_EACH(result, review->items) {
        bool blocks = false;
        FOR_EACH(finding, result->findings)
            blocks |= (*finding)->blocks;
        if (blocks)
            VEC_PUSH(arena, &replayed->blocking_items, str_copy(arena, result->item->id));
    }
}

// Today's rules judge every commit: the question is what they would have said.
static ReplayedCommit replay_commit(Invocation *invocation, const Workspace *workspace,
                                    const Commit *commit)
{
    ReplayedCommit replayed = {.commit = commit};
    Arena *arena = arena_new();
    ReviewRequest request = {.rules = workspace->rules};
    ChangeRequest change = {.source = SOURCE_COMMIT, .head = commit->id};
    const Review *review = NULL;
    if (reviewing_prepare(&request, arena, invocation, workspace->repository, change))
        review = reviewing_run(arena, invocation, &request);
    if (review)
        record(&replayed, invocation->arena, review);
    else
        replayed.error = invocation->error->message;
    arena_free(arena);
    return replayed;
}

static ExitCode run_replay(Invocation *invocation)
{
    size_t count = DEFAULT_COUNT;
    Str format = option_value(invocation, "--format");
    if (format.len && !str_is(format, "text") && !str_is(format, "json"))
        return command_fail(invocation, "replay's --format is text or json, not `%.*s`",
                            STR_ARG(format));
    Workspace workspace;
    if (!option_count(&count, invocation, "-n") || !workspace_open(&workspace, invocation))
        return EXIT_NO_REVIEW;
    if (!workspace.repository)
        return command_fail(invocation, "replay needs a git repository");
    Str head = option_given(invocation, "--head") ? option_value(invocation, "--head") : S("HEAD");
    CommitVec commits = {0};
    if (!repository_first_parents(&commits, invocation->arena, workspace.repository, head, count,
                                  invocation->error))
        return EXIT_NO_REVIEW;

    Replay replay = {.rules = workspace.rules};
    size_t errors = 0;
    FOR_EACH(commit, commits) {
        VEC_PUSH(invocation->arena, &replay.commits, replay_commit(invocation, &workspace, commit));
        errors += VEC_LAST(replay.commits).error.len > 0;
    }
    Buf out = buf_new(invocation->arena);
    if (str_is(format, "json"))
        replay_write_json(&out, &replay);
    else
        replay_write_text(&out, &replay);
    if (!command_write(invocation, option_value(invocation, "-o"), buf_text(&out)))
        return EXIT_NO_REVIEW;
    if (errors)
        return command_fail(invocation, "%zu of the commits could not be reviewed", errors);
    return EXIT_GATE_PASSES;
}

static const Option replay_options[] = {
    {"-n", "COUNT", "how many merges or commits of the first-parent line (default: 50)"},
    {"--head", "REV", "start from this revision (default: HEAD)"},
    {"--format", "FORMAT", "text (default) or json"},
    {"-o", "FILE", "write the result there instead of to stdout"},
    {NULL},
};

const Command command_replay = {
    .name = "replay",
    .summary = "Show how often, and by which item, the last merges would have been blocked",
    .examples = "prcheck replay -n 100\n"
                "prcheck replay --only A,B --format json",
    .options = {replay_options, workspace_options, checklist_options},
    .run = run_replay,
};
