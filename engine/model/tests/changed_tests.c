#include "engine/model/tests/changed_tests.h"

#include "engine/model/tests/selection.h"
#include "engine/syntax/shape.h"

// The tests on both sides that the change can affect.
typedef struct {
    bool is_found;
    TestRunVec base;
    TestRunVec head;
    Obstacle obstacle;
    Map counterparts; // by run: the run of the test with the same file, class and name
} ChangedTests;

static Str path_on_other_side(const Change *change, Str path, bool is_head)
{
    const ChangedFile *file =
        is_head ? change_file(change, path) : change_file_by_old_path(change, path);
    if (!file)
        return path;
    if (file->kind == FILE_ADDED || file->kind == FILE_DELETED)
        return S("");
    return is_head ? file->old_path : file->path;
}

static const TestRun *find_counterpart(const Revisions *revisions, TestCase test, bool is_head)
{
    Codebase *other = is_head ? revisions->base : revisions->head;
    Str path = path_on_other_side(revisions->change, test.path, is_head);
    const Outline *outline = path.len ? file_outline(other, path) : NULL;
    if (!outline)
        return NULL;
    Str name = test.function.node->name;
    const PartVec *parts = map_get(&outline->tests, name);
    for (size_t i = 0; parts && i < parts->count; i++) {
        const Part *part = parts->items[i];
        if (str_eq(node_name(part->owner), node_name(test.owner))
            && outline_collects(other, outline, part->owner))
            return test_run(other,
                            (TestCase){outline->path, part->owner, {outline->path, part->node}});
    }
    return NULL;
}

static void add_side(const Revisions *revisions, ChangedTests *changed, Map *seen, bool is_head)
{
    Codebase *codebase = is_head ? revisions->head : revisions->base;
    Arena *arena = revisions->head->arena;
    Selection selection = select_by_change(codebase, revisions->change, is_head);
    if (is_head && selection.obstacle.kind == OBSTACLE_FILE)
        changed->obstacle = selection.obstacle;
    FOR_EACH(test, selection.tests) {
        const TestRun *run = test_run(codebase, *test);
        const TestRun *pair[] = {run, find_counterpart(revisions, *test, is_head)};
        for (size_t i = 0; i < COUNT_OF(pair); i++) {
            if (!pair[i] || map_get_pointer(seen, pair[i]))
                continue;
            map_put_pointer(arena, seen, pair[i], pair[i]);
            map_put_pointer(arena, &changed->counterparts, pair[i], pair[1 - i]);
            TestRunVec *side = is_head == (i == 0) ? &changed->head : &changed->base;
            VEC_PUSH(arena, side, pair[i]);
        }
    }
}

static void *new_changed_tests(Codebase *codebase)
{
    return NEW(codebase->arena, ChangedTests);
}

static const ChangedTests *changed_tests(const Revisions *revisions)
{
    ChangedTests *changed = codebase_model(revisions->head, new_changed_tests);
    if (!changed->is_found) {
        Map seen = {0};
        changed->is_found = true;
        add_side(revisions, changed, &seen, true);
        add_side(revisions, changed, &seen, false);
    }
    return changed;
}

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
    if (run)
        hash = str_hash(hash, run->test.function.node->name);
    return str_copy(arena, (Str){(const char *)&hash, sizeof hash});
}

static void put(Arena *arena, Map *set, Str key)
{
    map_put(arena, set, key, set);
}

// A comparison is old if a test of the same name had it, or a test whose name is gone.
NewComparisonVec new_comparisons(const Revisions *revisions)
{
    const ChangedTests *changed = changed_tests(revisions);
    Arena *arena = revisions->head->arena;
    Map old = {0};
    Map old_tolerances = {0};
    FOR_EACH(run, changed->base) {
        bool is_gone = !map_get_pointer(&changed->counterparts, *run);
        FOR_EACH(comparison, (*run)->comparisons) {
            put(arena, &old, key_of(arena, hash_wording(*comparison), is_gone ? NULL : *run));
            put(arena, &old_tolerances, key_of(arena, hash_tolerances(*comparison), *run));
        }
    }
    NewComparisonVec found = {0};
    FOR_EACH(run, changed->head) {
        bool had_test = map_get_pointer(&changed->counterparts, *run) != NULL;
        FOR_EACH(comparison, (*run)->comparisons) {
            uint64_t wording = hash_wording(*comparison);
            if (map_has(&old, key_of(arena, wording, had_test ? *run : NULL))
                || map_has(&old, key_of(arena, wording, NULL)))
                continue;
            bool kept = map_has(&old_tolerances, key_of(arena, hash_tolerances(*comparison), *run));
            VEC_PUSH(arena, &found, (NewComparison){*run, *comparison, kept});
        }
    }
    return found;
}

static bool has_use(const TestRun *run, const OperatorUse *wanted)
{
    for (size_t i = 0; run && i < run->uses.count; i++) {
        const OperatorUse *use = run->uses.items[i];
        if (use->place == wanted->place && use->callee.is_backward == wanted->callee.is_backward
            && str_eq(use->callee.key, wanted->callee.key))
            return true;
    }
    return false;
}

OperatorUseVec new_backward_passes(const Revisions *revisions)
{
    const ChangedTests *changed = changed_tests(revisions);
    OperatorUseVec passes = {0};
    FOR_EACH(run, changed->head) {
        FOR_EACH(use, (*run)->uses) {
            bool is_new = (*use)->callee.is_backward && (*use)->place == PLACE_DEVICE
                          && !has_use(map_get_pointer(&changed->counterparts, *run), *use);
            for (size_t i = 0; is_new && i < changed->base.count; i++) {
                const TestRun *old = changed->base.items[i];
                is_new = map_get_pointer(&changed->counterparts, old) || !has_use(old, *use);
            }
            if (is_new)
                VEC_PUSH(revisions->head->arena, &passes, *use);
        }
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

// By key: the operators whose results a test compares, but for views and copies on the way.
static Map compared_calls(Arena *arena, const TestRun *run)
{
    Map calls = {0};
    for (size_t i = 0; run && i < run->comparisons.count; i++) {
        const Comparison *comparison = run->comparisons.items[i];
        FOR_EACH(pairing, comparison->pairings) {
            bool is_referenced =
                pairing->reference != REFERENCE_NO_DEVICE && pairing->reference != REFERENCE_DEVICE;
            if (is_referenced && !pairing->callee.is_backward
                && (!pairing->moves_data || comparison->only_moves))
                map_put(arena, &calls, pairing->callee.key, &pairing->callee);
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

CalleeVec calls_losing_tests(const Revisions *revisions)
{
    const ChangedTests *changed = changed_tests(revisions);
    Arena *arena = revisions->head->arena;
    Map lost = calls_only_in(arena, changed, changed->base);
    Map gained = calls_only_in(arena, changed, changed->head);
    CalleeVec callees = {0};
    FOR_EACH(entry, lost.entries) {
        if (!map_has(&gained, entry->key))
            VEC_PUSH(arena, &callees, *(const Callee *)entry->value);
    }
    return callees;
}
