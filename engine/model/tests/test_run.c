// Runs a test: each pass takes its unknown conditions one way, over a sample of its rows.
#include "engine/model/tests/evaluator/rows.h"
#include "engine/model/tests/evaluator/tensor.h"

enum {
    MAX_PASSES = 10,
    MANY_ROWS = 32,
    MOST_DRAWS = 8,
    // A large product of parameters is left once this many rows in a run have taught nothing new.
    STALE_ROWS = MANY_ROWS,
    STALE_ROWS_PER_VALUE = 2,
    // A costly test is left once this many passes in a row have taught nothing new.
    STALE_PASSES = 2,
    COSTLY_TEST = 100000,
};

typedef struct {
    Codebase *codebase;
    TestRun *run;
    Recorder *recorder;
    Choices choices;
    Arena *pass_arena;
    size_t budget;
    size_t steps_left;
    bool is_glance;
    bool has_test;
    bool has_live_row;
    StrVec keys;          // of the operator that it is run for, or none
    bool is_narrowed;     // to the rows that name that
    bool needs_narrowing; // to be worth running, since a run of all rows is at hand
} Runner;

typedef struct {
    const TestRun *whole;
    const TestRun *glance;
} KnownRuns;

static const char *const obstacle_keys[OBSTACLE_KIND_COUNT] = {
    [OBSTACLE_NONE] = "call",           [OBSTACLE_BUDGET] = "budget",
    [OBSTACLE_DEPTH] = "depth",         [OBSTACLE_SYNTAX] = "syntax",
    [OBSTACLE_CALL] = "call",           [OBSTACLE_PLACE] = "place",
    [OBSTACLE_REFERENCE] = "reference", [OBSTACLE_TOLERANCE] = "tolerance",
    [OBSTACLE_DTYPE] = "dtype",         [OBSTACLE_SHAPE] = "shape",
    [OBSTACLE_INDIRECT] = "indirect",   [OBSTACLE_GENERATED] = "generated",
    [OBSTACLE_RAISE] = "raise",         [OBSTACLE_LANGUAGE] = "language",
    [OBSTACLE_FILE] = "file",           [OBSTACLE_TEST_COUNT] = "test_count",
    [OBSTACLE_DEVICE] = "device",
};

Str obstacle_reason(const Rules *rules, ObstacleKind kind)
{
    return setting_text(setting(rules->settings, "tests.obstacles"), obstacle_keys[kind]);
}

// A row may also name dtypes for indices or accumulators; that of the data is the coarsest float.
static Dtype dtype_of_data(Dtype first, Dtype second)
{
    Dtype coarsest = coarsest_float(DTYPE_BIT(first) | DTYPE_BIT(second));
    if (coarsest)
        return coarsest;
    return first ? first : second;
}

static void bind_axis(Evaluator *ev, const Axis *axis, size_t index)
{
    const Value *values = axis->rows.items[index];
    for (size_t i = 0; i < axis->names.count && spend(ev, 1); i++) {
        Str name = axis->names.items[i];
        Value *value = i < values->items.count ? values->items.items[i]
                                               : value_from_truth(ev, TRUTH_UNKNOWN, NULL);
        if (value->kind == VALUE_DTYPE)
            ev->row_dtype = dtype_of_data(ev->row_dtype, value->dtype);
        bool is_request = strvec_has(axis->for_fixtures, name);
        map_put(ev->arena, is_request ? &ev->row->requests : &ev->row->values, name, value);
    }
}

static void call_methods(Evaluator *ev, const char *list)
{
    StrVec names = setting_texts(ev->settings, list);
    FOR_EACH(name, names) {
        Value *method = find_member(ev, NULL, ev->row->self, *name);
        if (method && ev->flow == FLOW_NEXT)
            call_value(ev, method, &(Arguments){0});
    }
}

static void set_up(Evaluator *ev, const TestPlan *plan)
{
    if (plan->class) {
        Value *self = ev->row->self = object_new(ev, plan->class);
        StrVec attributes = setting_texts(ev->settings, "device_attributes");
        for (size_t i = 0; i < attributes.count && plan->device.len; i++)
            scope_put(ev, self->scope, attributes.items[i],
                      value_text(ev, VALUE_STRING, plan->device));
        call_methods(ev, "set_up_methods");
    }
    FOR_EACH(name, plan->automatic_fixtures)
        row_value(ev, *name, NULL);
}

// What the test left behind may be compared here. Nothing else that happens here counts.
static void tear_down(Evaluator *ev)
{
    if (ev->flow != FLOW_NEXT)
        return;
    if (ev->row->self)
        call_methods(ev, "tear_down_methods");
    for (size_t i = ev->row->fixture_results.count; i > 0; i--)
        leave_generator(ev, ev->row->fixture_results.items[i - 1]);
    if (ev->flow != FLOW_HALT)
        ev->flow = FLOW_NEXT;
}

// With `is_diagonal` every axis is at the same position; else `number` counts through them all.
static void run_row(Runner *runner, Evaluator *ev, const TestPlan *plan, size_t number,
                    bool is_diagonal)
{
    Row row = {.plan = plan};
    ev->row = &row;
    ev->steps_before_row = ev->steps_left;
    ev->flow = FLOW_NEXT;
    ev->modes = ev->module_modes;
    ev->row_dtype = DTYPE_UNKNOWN;
    ev->is_speculative = false;
    memset((void *)ev->gradients, 0, sizeof ev->gradients);
    FOR_EACH(axis, plan->axes) {
        bind_axis(ev, axis, number % axis->rows.count);
        number /= is_diagonal ? 1 : axis->rows.count;
    }
    size_t comparisons = recorded_comparison_count(ev->recorder);
    set_up(ev, plan);
    call_with_fixtures(ev, plan->function, NULL);
    tear_down(ev);
    // Tests that are in use do not raise, so something on the way here was misjudged.
    if (ev->flow == FLOW_RAISE && !runner->choices.reversed) {
        record_obstacle(ev->recorder, (Obstacle){OBSTACLE_RAISE, ev->raised_at});
        record_escape(ev->recorder, (Obstacle){OBSTACLE_RAISE, ev->raised_at});
    }
    runner->has_live_row |=
        ev->flow != FLOW_SKIP || comparisons != recorded_comparison_count(ev->recorder);
    ev->row = NULL;
}

// Every value of every axis first, then combinations for as long as they teach something.
static void run_rows(Runner *runner, Evaluator *ev, const TestPlan *plan)
{
    size_t longest = 1;
    size_t total = plan_row_count(plan);
    FOR_EACH(axis, plan->axes)
        longest = axis->rows.count > longest ? axis->rows.count : longest;
    for (size_t i = 0; i < longest && ev->steps_left; i++)
        run_row(runner, ev, plan, i, true);
    for (size_t i = 0; ev->has_draws_left && i < MOST_DRAWS; i++) {
        ev->has_draws_left = false;
        run_row(runner, ev, plan, i, true);
    }
    if (total == longest || runner->is_glance || runner->choices.reversed)
        return;
    size_t stale_limit = STALE_ROWS + STALE_ROWS_PER_VALUE * longest;
    size_t stale = 0;
    for (size_t i = 0; i < total && stale < stale_limit && ev->steps_left > runner->budget / 2;
         i++) {
        size_t novelty = recorded_novelty(ev->recorder);
        run_row(runner, ev, plan, i * SCATTERING_STRIDE % total, false);
        stale = novelty == recorded_novelty(ev->recorder) ? stale + 1 : 0;
    }
}

static Evaluator new_evaluator(Runner *runner)
{
    Codebase *codebase = runner->codebase;
    const Yaml *settings = setting(codebase->rules->settings, "tests");
    Modes modes = {.default_place = PLACE_HOST, .default_dtype = DTYPE_FLOAT32};
    Evaluator ev = {
        .arena = runner->pass_arena,
        .codebase = codebase,
        .vocabulary = codebase_vocabulary(codebase),
        .settings = settings,
        .recorder = runner->recorder,
        .choices = &runner->choices,
        .needs_enabling = setting_texts(settings, "library.device_scope").count > 0,
        .steps_left = runner->steps_left,
        .budget = runner->budget,
        .steps_before_row = runner->steps_left,
        .loop_weight = 1,
        .anchor = runner->run->test.function,
        .module_modes = modes,
        .modes = modes,
    };
    ev.none = value_new(&ev, VALUE_NONE);
    ev.scope = module_scope(&ev, runner->run->test.path);
    return ev;
}

static void run_plan(Runner *runner, Evaluator *ev, TestPlan *plan)
{
    runner->has_test = true;
    runner->run->is_opinfo_driven |= plan->is_opinfo_driven;
    runner->run->has_many_rows |= plan_row_count(plan) > MANY_ROWS;
    if (runner->keys.count && runner->run->has_many_rows)
        runner->is_narrowed |= narrow_plan(ev, plan, runner->keys);
    bool is_needed = runner->is_narrowed || !runner->needs_narrowing;
    if (is_needed && !plan->is_skipped && !ev->is_module_skipped)
        run_rows(runner, ev, plan);
}

static void run_pass(Runner *runner)
{
    arena_reset(runner->pass_arena);
    Evaluator ev = new_evaluator(runner);
    if (!ev.scope)
        return;
    run_module_effects(&ev);
    TestPlanVec plans = plan_tests(&ev, runner->run->test);
    FOR_EACH(plan, plans)
        run_plan(runner, &ev, plan);
    runner->steps_left = ev.steps_left;
}

static void run_other_passes(Runner *runner)
{
    const Map *choices = &runner->choices.by_condition;
    size_t stale = 0;
    for (size_t i = 0; i < choices->entries.count && i < MAX_PASSES; i++) {
        bool is_costly = runner->budget - runner->steps_left > COSTLY_TEST;
        if (runner->steps_left < runner->budget / 4 || (is_costly && stale >= STALE_PASSES))
            return;
        size_t novelty = recorded_novelty(runner->recorder);
        runner->choices.reversed = choices->entries.items[i].value;
        run_pass(runner);
        stale = novelty == recorded_novelty(runner->recorder) ? stale + 1 : 0;
    }
}

static const TestRun *evaluate_test(Runner *runner, TestCase test)
{
    Codebase *codebase = runner->codebase;
    Arena *scratch = arena_new();
    TestRun *run = runner->run = NEW(codebase->arena, TestRun);
    run->test = test;
    runner->recorder = recorder_new(codebase->arena, scratch, run);
    runner->choices.arena = scratch;
    runner->pass_arena = arena_child(scratch);
    runner->budget = setting_count(codebase->rules->settings, "limits.evaluator_steps");
    runner->steps_left = runner->budget;
    run_pass(runner);
    bool is_cut_short = runner->steps_left == 0;
    if (is_cut_short) {
        run->obstacle = (Obstacle){OBSTACLE_BUDGET, test.function};
        run->blind_spot = run->escape = run->obstacle;
    } else if (!runner->is_glance && (runner->is_narrowed || !runner->needs_narrowing)) {
        run_other_passes(runner);
    }
    run->is_skipped = runner->has_test && !runner->has_live_row && !is_cut_short;
    arena_free(scratch);
    return run;
}

Str test_case_key(Arena *arena, TestCase test)
{
    return str_format(arena, "%u %u %.*s %.*s", test.owner ? test.owner->first_token + 1 : 0,
                      test.function.node->first_token, STR_ARG(test.function.node->name),
                      STR_ARG(test.path));
}

static void *new_run_cache(Codebase *codebase)
{
    return NEW(codebase->arena, Map);
}

static KnownRuns *known_runs(Codebase *codebase, TestCase test)
{
    Map *cache = codebase_model(codebase, new_run_cache);
    Str key = test_case_key(codebase->arena, test);
    KnownRuns *known = map_get(cache, key);
    if (!known) {
        known = NEW(codebase->arena, KnownRuns);
        map_put(codebase->arena, cache, key, known);
    }
    return known;
}

const TestRun *test_run_about(Codebase *codebase, TestCase test, StrVec keys)
{
    KnownRuns *known = known_runs(codebase, test);
    if (known->whole && !(known->whole->has_many_rows && keys.count))
        return known->whole;
    Runner runner = {.codebase = codebase, .keys = keys, .needs_narrowing = known->whole != NULL};
    const TestRun *run = evaluate_test(&runner, test);
    if (runner.is_narrowed)
        return run;
    if (!known->whole)
        known->whole = run;
    return known->whole;
}

const TestRun *test_run(Codebase *codebase, TestCase test)
{
    return test_run_about(codebase, test, (StrVec){0});
}

const TestRun *test_glance(Codebase *codebase, TestCase test)
{
    KnownRuns *known = known_runs(codebase, test);
    if (!known->glance)
        known->glance = evaluate_test(&(Runner){.codebase = codebase, .is_glance = true}, test);
    return known->glance;
}

void test_run_adopt(Codebase *codebase, const TestRun *run, bool is_glance)
{
    KnownRuns *known = known_runs(codebase, run->test);
    const TestRun **answer = is_glance ? &known->glance : &known->whole;
    if (!*answer)
        *answer = run;
}
