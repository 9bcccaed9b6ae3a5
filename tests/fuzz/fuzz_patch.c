// A patch, reviewed twice: applied to the sample tree, and by its hunks alone.
#include "engine/change/patch/patch.h"
#include "tests/fuzz/support.h"

static void review_applied(Arena *arena, const Rules *rules, Str text)
{
    Error error = {arena};
    Patch patch;
    if (!patch_parse(&patch, arena, text, &error))
        return;
    Snapshot *base = fuzz_sample_tree(arena);
    Snapshot *head = patch_apply(arena, &patch, base, false, &error);
    if (!head)
        return;
    Patch reversed = patch_reversed(arena, &patch);
    patch_apply(arena, &reversed, head, true, &error);
    ChangeLimits limits = fuzz_limits(rules);
    fuzz_review(arena, rules, change_between(arena, base, head, &limits), NULL);
}

static void review_hunks(Arena *arena, const Rules *rules, Str text)
{
    Error error = {arena};
    ChangeEnds ends;
    ChangeRequest request = {.source = SOURCE_PATCH, .patch = text};
    ChangeLimits limits = fuzz_limits(rules);
    if (change_find_ends(&ends, arena, NULL, &request, &error)
        && change_compare(ends.change, &limits, &error))
        fuzz_review(arena, rules, ends.change, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena *arena = arena_new();
    Str text = {(const char *)data, size};
    const Rules *rules = fuzz_profile(S("torch-sipu"));
    review_applied(arena, rules, text);
    review_hunks(arena, rules, text);
    arena_free(arena);
    return 0;
}
