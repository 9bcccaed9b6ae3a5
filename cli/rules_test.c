// `prcheck rules test`: reviews the examples of a team's own items.
#include "checks/table.h"
#include "cli/workspace.h"
#include "engine/base/buf.h"
#include "engine/config/own_item.h"
#include "engine/review/run.h"
#include "report/report.h"

typedef struct {
    Invocation *invocation;
    const Rules *rules;
    Buf out;
    size_t passed;
    size_t failed;
} Tester;

static Str example_path(const Item *item, const Yaml *example)
{
    Str path = setting_text(example, "path");
    return path.len ? path : setting_text(item->entry, "examples.path");
}

static Change *example_change(Arena *arena, const Item *item, const Yaml *example)
{
    Snapshot *head = snapshot_overlay(arena, NULL);
    StrVec changed = setting_texts(example, "changed");
    FOR_EACH(path, changed)
        snapshot_put(head, *path, S("\n"));
    if (setting_text(example, "text").len)
        snapshot_put(head, example_path(item, example), setting_text(example, "text"));
    Change *change = change_between(arena, NULL, head, &(ChangeLimits){.file_size = SIZE_MAX});
    Commit commit = {.message = setting_text(example, "commit")};
    Str lines = commit.message;
    if (str_next_line(&commit.subject, &lines))
        VEC_PUSH(arena, &change->commits, commit);
    return change;
}

static const ItemResult *review_example(Tester *tester, const Item *item, const Yaml *example)
{
    Arena *arena = tester->invocation->arena;
    Approvals approvals = {.are_known = true, .approvers = setting_texts(example, "approved_by")};
    ReviewRequest request = {
        .rules = tester->rules,
        .change = example_change(arena, item, example),
        .checks = check_table,
        .approvals = &approvals,
        .threads = 1,
    };
    VEC_PUSH(arena, &request.only, item->id);
    const Review *review = review_run(arena, &request, tester->invocation->error);
    if (review && review->untrusted_because.len) {
        command_fail(tester->invocation, "%.*s", STR_ARG(review->untrusted_because));
        return NULL;
    }
    for (size_t i = 0; review && i < review->items.count; i++) {
        if (review->items.items[i].item == item)
            return &review->items.items[i];
    }
    return NULL;
}

static const Finding *first_flag(const ItemResult *result)
{
    FOR_EACH(finding, result->findings) {
        if (!(*finding)->waiver && !(*finding)->is_unverified)
            return *finding;
    }
    return NULL;
}

// Why the example fails; empty if it does what it should.
static Str complaint_about(Arena *arena, const ItemResult *result, const Yaml *example, bool is_bad)
{
    const Finding *finding = first_flag(result);
    if (!is_bad && finding)
        return str_concat(arena, S("flags a good example: "), text_plain(arena, finding->message));
    if (!is_bad || finding)
        return (Str){0};
    if (result->status == STATUS_NOT_APPLICABLE && setting_text(example, "text").len)
        return str_format(arena, "does not judge %s; give the example a `path` that it does",
                          example_path(result->item, example).ptr);
    return S("does not flag a bad example");
}

static bool test_examples(Tester *tester, const Item *item, const char *group)
{
    Arena *arena = tester->invocation->arena;
    FOR_EACH_MEMBER(example, setting(setting(item->entry, "examples"), group)) {
        const ItemResult *result = review_example(tester, item, example);
        if (!result)
            return false;
        Str complaint = complaint_about(arena, result, example, strcmp(group, "bad") == 0);
        if (!complaint.len) {
            tester->passed++;
            continue;
        }
        tester->failed++;
        Str line = str_format(arena, "%s:%u: %s %s", example->path.ptr, example->line, item->id.ptr,
                              complaint.ptr);
        buf_printf(&tester->out, "%.*s\n", STR_ARG(report_safe_for_log(arena, line)));
    }
    return true;
}

static bool test_item(Tester *tester, const Item *item)
{
    if (item_strictest_mode(item) < MODE_ADVISORY) {
        command_remark(tester->invocation, "%s is off, so its examples were not run", item->id.ptr);
        return true;
    }
    if (setting(item->entry, "examples.bad")->members.count == 0)
        command_remark(tester->invocation, "%s has no bad example to show that it works",
                       item->id.ptr);
    return test_examples(tester, item, "bad") && test_examples(tester, item, "good");
}

static ExitCode run(Invocation *invocation)
{
    Workspace workspace;
    if (!workspace_open(&workspace, invocation))
        return EXIT_NO_REVIEW;
    Tester tester = {invocation, workspace.rules, buf_new(invocation->arena)};
    FOR_EACH(item, workspace.rules->items) {
        if (own_item_is(item->entry) && !test_item(&tester, item))
            return EXIT_NO_REVIEW;
    }
    buf_printf(&tester.out, "Examples: %zu passed, %zu failed.\n", tester.passed, tester.failed);
    if (!command_write(invocation, S("-"), buf_text(&tester.out)))
        return EXIT_NO_REVIEW;
    return tester.failed ? EXIT_GATE_BLOCKS : EXIT_GATE_PASSES;
}

const Command command_rules_test = {
    .name = "rules test",
    .summary = "Run the examples of the team's own items",
    .examples = "prcheck rules test\n"
                "prcheck rules test --config draft.yaml",
    .options = {workspace_options},
    .run = run,
};
