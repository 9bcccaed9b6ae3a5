// YAML as a team's configuration, under which a faulty branch is reviewed; and as ATen's schemas.
#include <assert.h>

#include "engine/change/patch/patch.h"
#include "engine/model/operators/aten.h"
#include "tests/fuzz/support.h"

static void review_faulty_branch(Arena *arena, const Rules *rules)
{
    Error error = {arena};
    Patch patch;
    Str text = fuzz_file("testdata/cases/patches/whole-hurried-operator.patch");
    Snapshot *base = fuzz_sample_tree(arena);
    Snapshot *head = patch_parse(&patch, arena, text, &error)
                         ? patch_apply(arena, &patch, base, false, &error)
                         : NULL;
    assert(head);
    ChangeLimits limits = fuzz_limits(rules);
    Change *change = change_between(arena, base, head, &limits);
    FOR_EACH(step, patch.steps)
        VEC_PUSH(arena, &change->commits, step->commit);
    fuzz_review(arena, rules, change, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena *arena = arena_new();
    Error error = {arena};
    Str text = {(const char *)data, size};
    RulesRequest request = {
        .config_path = S(".prcheck.yaml"),
        .config_text = text,
        .tree = fuzz_sample_tree(arena),
    };
    const Rules *rules = rules_load(arena, &request, &error);
    if (rules)
        review_faulty_branch(arena, rules);
    aten_from_yaml(arena, fuzz_profile(S("torch-sipu")), S("native_functions.yaml"), text, &error);
    arena_free(arena);
    return 0;
}
