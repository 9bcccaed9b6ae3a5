#include "engine/model/tests/changed_runs.h"

#include "engine/model/tests/runs_ahead.h"
#include "engine/model/tests/selection.h"

typedef const TestRun *Runs(Codebase *codebase, TestCase test);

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

static const TestRun *find_counterpart(const Revisions *revisions, TestCase test, bool is_head,
                                       Runs *runs)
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
            return runs(other, (TestCase){outline->path, part->owner, {outline->path, part->node}});
    }
    return NULL;
}

// Lines that the base loses count for the head's test too, by way of the gap that they leave.
static bool is_edited(const Change *change, TestCase test, bool is_head)
{
    Str path = test.function.path;
    const ChangedFile *file =
        is_head ? change_file(change, path) : change_file_by_old_path(change, path);
    for (size_t i = 0; file && i < file->hunks.count; i++) {
        const Hunk *hunk = &file->hunks.items[i];
        uint32_t start = is_head ? hunk->new_start : hunk->old_start;
        uint32_t end = start + (is_head ? hunk->new_count : hunk->old_count);
        if (start <= node_last_line(test.function.node) && end >= node_line(test.function.node))
            return true;
    }
    return false;
}

static WantedRunVec plan_side(const Revisions *revisions, ChangedTests *changed, bool is_head)
{
    Codebase *codebase = is_head ? revisions->head : revisions->base;
    Selection selection = select_by_change(codebase, revisions->change, is_head);
    size_t most = setting_count(codebase->rules->settings, "tests.most_run_in_full");
    if (is_head && selection.obstacle.kind == OBSTACLE_FILE)
        changed->obstacle = selection.obstacle;
    WantedRunVec wanted = {0};
    FOR_EACH(test, selection.tests) {
        // An edit to what very many tests share shows in a glance at each.
        bool is_bystander =
            selection.tests.count > most && !is_edited(revisions->change, *test, is_head);
        VEC_PUSH(codebase->arena, &wanted, (WantedRun){*test, is_bystander});
    }
    test_runs_ahead(codebase, wanted);
    return wanted;
}

static void add_side(const Revisions *revisions, ChangedTests *changed, Map *seen,
                     WantedRunVec wanted, bool is_head)
{
    Codebase *codebase = is_head ? revisions->head : revisions->base;
    Arena *arena = revisions->head->arena;
    FOR_EACH(each, wanted) {
        Runs *runs = each->is_glance ? test_glance : test_run;
        const TestRun *pair[] = {runs(codebase, each->test),
                                 find_counterpart(revisions, each->test, is_head, runs)};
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

const ChangedTests *changed_tests(const Revisions *revisions)
{
    ChangedTests *changed = codebase_model(revisions->head, new_changed_tests);
    if (!changed->is_found) {
        Map seen = {0};
        changed->is_found = true;
        WantedRunVec in_head = plan_side(revisions, changed, true);
        WantedRunVec in_base = plan_side(revisions, changed, false);
        add_side(revisions, changed, &seen, in_head, true);
        add_side(revisions, changed, &seen, in_base, false);
    }
    return changed;
}
