#include "engine/model/tests/changed_tests.h"

#include "engine/model/tests/changed_runs.h"
#include "engine/syntax/shape.h"

static uint64_t hash_tolerances(const Comparison *comparison)
{
    uint64_t hash = HASH_FIELD(HASH_START, comparison->kind);
    hash = HASH_FIELD(hash, comparison->dtype);
    const Tolerance *both[] = {&comparison->rtol, &comparison->atol};
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        hash = HASH_FIELD(hash, both[i]->state);
        hash = HASH_FIELD(hash, both[i]->value);
    }
    return hash;
}

// By its tree, so that brackets, commas, quotes, messages and the names of locals do not count.
static uint64_t hash_wording(const Comparison *comparison)
{
    uint64_t hash = hash_tolerances(comparison);
    FOR_DESCENDANT(node, comparison->site.node) {
        hash = HASH_FIELD(hash, node->kind);
        if (node->kind != NODE_STRING && node->kind != NODE_NUMBER
            && !(node->var && var_is_local(node->var)))
            hash = str_hash(hash, node->name);
    }
    return hash;
}

static Str key_of(Arena *arena, uint64_t hash, const TestRun *run)
{
    if (run) {
        hash = str_hash(hash, node_name(run->test.owner));
        hash = str_hash(hash, run->test.function.node->name);
    }
    return str_copy(arena, (Str){(const char *)&hash, sizeof hash});
}

// A test that is gone may have been renamed, moved or merged: what it had may turn up anywhere.
static void remember(Arena *arena, Map *old, const ChangedTests *changed, const TestRun *run,
                     uint64_t hash)
{
    bool is_gone = !map_get_pointer(&changed->counterparts, run);
    map_put(arena, old, key_of(arena, hash, is_gone ? NULL : run), NULL);
}

static bool was_in_base(Arena *arena, const Map *old, const TestRun *run, uint64_t hash)
{
    return map_has(old, key_of(arena, hash, run)) || map_has(old, key_of(arena, hash, NULL));
}

bool site_is_changed(const Change *change, Site site)
{
    const ChangedFile *file = site.node ? change_file(change, site.path) : NULL;
    return file && changed_file_touches(file, node_line(site.node), node_last_line(site.node));
}

static bool is_reworded(const Change *change, const Comparison *comparison)
{
    return site_is_changed(change, comparison->site)
           || site_is_changed(change, comparison->rtol.site)
           || site_is_changed(change, comparison->atol.site);
}

// In a test that did not run, or was followed less well, the base shows no comparison to match.
static bool only_came_to_light(const Change *change, const TestRun *before,
                               const Comparison *comparison)
{
    if (!before || is_reworded(change, comparison) || site_is_changed(change, comparison->anchor))
        return false;
    Comparison without_dtype = *comparison;
    without_dtype.dtype = DTYPE_UNKNOWN;
    FOR_EACH(old, before->comparisons) {
        if (hash_wording(*old) == hash_wording(&without_dtype)
            || hash_tolerances(*old) == hash_tolerances(comparison))
            return true;
    }
    return !before->comparisons.count;
}

// The shapes of the calls that the change removes from tests, and that were not seen to compare.
static Map unseen_removed_calls(const Revisions *revisions, const ChangedTests *changed)
{
    Arena *arena = revisions->head->arena;
    Map seen = {0};
    FOR_EACH(run, changed->base) {
        FOR_EACH(comparison, (*run)->comparisons)
            map_put_pointer(arena, &seen, (*comparison)->site.node, *run);
    }
    Map shapes = {0};
    FOR_EACH(file, revisions->change->files) {
        bool is_edited_test = file->kind != FILE_ADDED && file->kind != FILE_DELETED
                              && path_code_kind(revisions->head->rules, file->path) == CODE_TEST
                              && path_language(revisions->head->rules, file->path) == LANG_PYTHON;
        const Tree *tree = is_edited_test ? codebase_tree(revisions->base, file->old_path) : NULL;
        FOR_DESCENDANT(node, tree ? tree->root : NULL) {
            if (node->kind == NODE_CALL && !changed_file_new_line(file, node_line(node))
                && !map_get_pointer(&seen, node))
                map_put(arena, &shapes, key_of(arena, node_shape_hash(arena, node), NULL), NULL);
        }
    }
    return shapes;
}

// The base may have had it in a function that runs as a test by a way that is not followed.
static bool was_moved(Arena *arena, const Map *removed_calls, const Comparison *comparison)
{
    const Node *call = comparison->site.node;
    return node_contains(call, comparison->rtol.site.node)
           && node_contains(call, comparison->atol.site.node)
           && map_has(removed_calls, key_of(arena, node_shape_hash(arena, call), NULL));
}

NewComparisonVec new_comparisons(const Revisions *revisions)
{
    const ChangedTests *changed = changed_tests(revisions);
    Arena *arena = revisions->head->arena;
    Map old = {0};
    Map in_test_bodies = {0}; // so that a test which is turned into a helper stays old
    FOR_EACH(run, changed->base) {
        FOR_EACH(comparison, (*run)->comparisons) {
            if (node_contains((*run)->test.function.node, (*comparison)->site.node))
                map_put(arena, &in_test_bodies, key_of(arena, hash_wording(*comparison), NULL),
                        NULL);
            remember(arena, &old, changed, *run, hash_wording(*comparison));
            remember(arena, &old, changed, *run, hash_tolerances(*comparison));
        }
    }
    NewComparisonVec found = {0};
    Map removed_calls = changed->head.count ? unseen_removed_calls(revisions, changed) : (Map){0};
    FOR_EACH(run, changed->head) {
        const TestRun *before = map_get_pointer(&changed->counterparts, *run);
        FOR_EACH(comparison, (*run)->comparisons) {
            uint64_t wording = hash_wording(*comparison);
            bool has_stayed =
                !is_reworded(revisions->change, *comparison)
                && !node_contains((*run)->test.function.node, (*comparison)->site.node)
                && map_has(&in_test_bodies, key_of(arena, wording, NULL));
            if (has_stayed || was_in_base(arena, &old, *run, wording)
                || only_came_to_light(revisions->change, before, *comparison)
                || was_moved(arena, &removed_calls, *comparison))
                continue;
            bool kept = was_in_base(arena, &old, *run, hash_tolerances(*comparison));
            VEC_PUSH(arena, &found, (NewComparison){*run, *comparison, kept});
        }
    }
    return found;
}

static BackwardPass backward_pass(Arena *arena, const TestRun *run)
{
    BackwardPass pass = {0};
    FOR_EACH(use, run->uses) {
        Callee forward = (*use)->callee;
        if (!forward.is_backward || (*use)->place != PLACE_DEVICE)
            continue;
        forward.is_backward = false;
        pass.site = pass.through.count ? pass.site : (*use)->site;
        VEC_PUSH(arena, &pass.through, forward);
    }
    return pass;
}

static uint64_t hash_pass(const BackwardPass *pass)
{
    uint64_t hash = HASH_START;
    FOR_EACH(callee, pass->through)
        hash = str_hash(hash, callee->key);
    return hash;
}

BackwardPassVec new_backward_passes(const Revisions *revisions)
{
    const ChangedTests *changed = changed_tests(revisions);
    Arena *arena = revisions->head->arena;
    Map old = {0};
    FOR_EACH(run, changed->base) {
        BackwardPass pass = backward_pass(arena, *run);
        remember(arena, &old, changed, *run, hash_pass(&pass));
    }
    BackwardPassVec passes = {0};
    FOR_EACH(run, changed->head) {
        BackwardPass pass = backward_pass(arena, *run);
        if (pass.through.count && !was_in_base(arena, &old, *run, hash_pass(&pass)))
            VEC_PUSH(arena, &passes, pass);
    }
    return passes;
}

Obstacle changed_tests_obstacle(const Revisions *revisions)
{
    const ChangedTests *changed = changed_tests(revisions);
    FOR_EACH(run, changed->head) {
        const TestRun *old = map_get_pointer(&changed->counterparts, *run);
        ObstacleKind kind = (*run)->obstacle.kind;
        if ((kind == OBSTACLE_BUDGET || kind == OBSTACLE_SYNTAX)
            && (!old || old->obstacle.kind != kind))
            return (*run)->obstacle;
    }
    return changed->obstacle;
}

// By key: the operators whose results or gradients a test compares, but for views and copies on the
// way.
static Map compared_calls(Arena *arena, const TestRun *run)
{
    Map calls = {0};
    for (size_t i = 0; run && i < run->comparisons.count; i++) {
        const Comparison *comparison = run->comparisons.items[i];
        FOR_EACH(pairing, comparison->pairings) {
            bool is_referenced =
                pairing->reference != REFERENCE_NO_DEVICE && pairing->reference != REFERENCE_DEVICE;
            Str key = pairing->callee.key;
            if (is_referenced && (!pairing->moves_data || comparison->only_moves))
                map_put(arena, &calls,
                        pairing->callee.is_backward ? str_concat(arena, key, S("'")) : key,
                        &pairing->callee);
        }
    }
    return calls;
}

// What the tests of one side compare, and their counterparts do not.
static Map calls_only_in(Arena *arena, const ChangedTests *changed, TestRunVec side)
{
    Map only = {0};
    FOR_EACH(run, side) {
        const TestRun *counterpart = map_get_pointer(&changed->counterparts, *run);
        Map own = compared_calls(arena, *run);
        Map other = compared_calls(arena, counterpart);
        FOR_EACH(entry, own.entries) {
            if (!map_has(&other, entry->key))
                map_put(arena, &only, entry->key, entry->value);
        }
    }
    return only;
}

static CalleeVec callees_missing_from(Arena *arena, const Map *calls, const Map *others)
{
    CalleeVec callees = {0};
    FOR_EACH(entry, calls->entries) {
        if (!map_has(others, entry->key))
            VEC_PUSH(arena, &callees, *(const Callee *)entry->value);
    }
    return callees;
}

ComparedCalls compared_calls_changed(const Revisions *revisions)
{
    const ChangedTests *changed = changed_tests(revisions);
    Arena *arena = revisions->head->arena;
    Map lost = calls_only_in(arena, changed, changed->base);
    Map gained = calls_only_in(arena, changed, changed->head);
    return (ComparedCalls){callees_missing_from(arena, &lost, &gained),
                           callees_missing_from(arena, &gained, &lost)};
}
