#include "engine/model/tests/operator_tests.h"

#include "engine/model/tests/grading.h"
#include "engine/model/tests/selection.h"

typedef struct {
    Subject results;
    Subject gradients;
    OperatorTests *tests;
    Map runs_seen;
    size_t most_tests;
} Gatherer;

static size_t tensor_input_count(const Schema *schema)
{
    size_t count = 0;
    FOR_EACH(each, schema->arguments)
        count += str_starts_with(each->type, S("Tensor"))
                 && !(each->is_keyword_only && each->is_written);
    return count;
}

static bool is_registered(const Operator *op, const Schema *schema)
{
    FOR_EACH(registration, op->registrations) {
        if (str_eq((*registration)->schema, schema->name)
            || str_eq((*registration)->schema, schema->delegate))
            return true;
    }
    return op->registrations.count == 0;
}

bool operator_broadcasts(const Operator *op)
{
    FOR_EACH(schema, op->schemas) {
        if ((*schema)->is_elementwise && tensor_input_count(*schema) > 1
            && is_registered(op, *schema))
            return true;
    }
    return false;
}

bool operator_takes_tensors(const Operator *op)
{
    bool has_registered = false;
    FOR_EACH(schema, op->schemas)
        has_registered |= is_registered(op, *schema);
    FOR_EACH(schema, op->schemas) {
        if (tensor_input_count(*schema) > 0 && (is_registered(op, *schema) || !has_registered))
            return true;
    }
    return op->schemas.count == 0;
}

OverloadGap overload_gap(const OperatorTests *tests, const Schema *schema)
{
    const Inputs *inputs = &tests->inputs;
    if (tests->runs.count == 0 || tests->obstacle.kind || (inputs->traits & INPUT_DIRECT))
        return (OverloadGap){0};
    if (schema->is_in_place && !(inputs->traits & INPUT_IN_PLACE))
        return (OverloadGap){.lacks_in_place_call = true};
    FOR_EACH(each, schema->arguments) {
        // Python takes all outputs as `out`.
        Str keyword = schema_argument_is_output(each) ? S("out") : each->name;
        if (each->is_keyword_only && each->default_value.len == 0
            && !strvec_has(inputs->keywords, keyword) && !strvec_has(inputs->keywords, each->name))
            return (OverloadGap){.missing_keyword = keyword};
    }
    return (OverloadGap){0};
}

const Registration *autograd_registration(const Operator *op)
{
    for (size_t i = 0; op && i < op->registrations.count; i++) {
        if (op->registrations.items[i]->is_autograd)
            return op->registrations.items[i];
    }
    return NULL;
}

Str device_name(const Rules *rules)
{
    StrVec devices = setting_texts(rules->settings, "tests.devices");
    return devices.count ? devices.items[0] : S("");
}

bool comparison_involves(const Comparison *comparison, const Spellings *spellings)
{
    FOR_EACH(pairing, comparison->pairings) {
        Callee forward = pairing->callee;
        forward.is_backward = false;
        if (pairing->reference != REFERENCE_NO_DEVICE
            && (spellings_match(spellings, &pairing->callee)
                || spellings_match(spellings, &forward)))
            return true;
    }
    return false;
}

static void add_obstacle(OperatorTests *tests, Obstacle obstacle)
{
    if (obstacle.kind == OBSTACLE_NONE)
        return;
    Grading grading = {GRADE_UNVERIFIED, obstacle.site, .obstacle = obstacle};
    keep_better_grading(&tests->results, grading);
    keep_better_grading(&tests->gradients, grading);
    if (tests->obstacle.kind == OBSTACLE_NONE)
        tests->obstacle = obstacle;
}

static void add_run(Gatherer *gatherer, const TestRun *run, bool names_it)
{
    Arena *arena = gatherer->results.codebase->arena;
    OperatorTests *tests = gatherer->tests;
    Grading grading = grade_test(&gatherer->results, run, names_it);
    keep_better_grading(&tests->results, grading);
    keep_better_grading(&tests->gradients, grade_test(&gatherer->gradients, run, names_it));
    const OperatorUse *first = find_use(&gatherer->results, run, PLACE_DEVICE);
    if (tests->obstacle.kind == OBSTACLE_NONE && (names_it || first))
        tests->obstacle = hidden_use(&gatherer->results, run);
    if (tests->obstacle.kind == OBSTACLE_NONE && grading.obstacle.kind == OBSTACLE_PLACE)
        tests->obstacle = grading.obstacle;
    if (!first)
        return;
    if (tests->runs.count == 0)
        tests->first_call = first->site;
    VEC_PUSH(arena, &tests->runs, run);
    FOR_EACH(use, run->uses) {
        if ((*use)->place == PLACE_DEVICE && spellings_match(&tests->spellings, &(*use)->callee))
            inputs_merge(arena, &tests->inputs, &(*use)->inputs);
    }
}

// Nothing that another test could add would change a finding.
static bool is_complete(const Gatherer *gatherer)
{
    const OperatorTests *tests = gatherer->tests;
    const Operator *op = gatherer->results.op;
    unsigned wanted = INPUT_DTYPE_CHOSEN | INPUT_STRIDED | INPUT_EMPTY
                      | (operator_broadcasts(op) ? INPUT_BROADCAST : 0);
    DtypeSet dtypes = (DTYPES_HALF | DTYPE_BIT(DTYPE_FLOAT32)) & op->dtypes;
    return tests->results.grade == GRADE_PROPER && tests->inputs.shapes.count > 1
           && (tests->inputs.traits & wanted) == wanted && (tests->inputs.dtypes & dtypes) == dtypes
           && (!autograd_registration(op) || tests->gradients.grade == GRADE_PROPER);
}

// Most tests that mention `sum` or `*` only prepare their inputs or reference with it.
static bool may_run_it(const Gatherer *gatherer, TestCase test, bool names_it)
{
    const Subject *subject = &gatherer->results;
    if (names_it && is_named_after(subject, test))
        return true;
    const TestRun *glance = test_glance(subject->codebase, test);
    return glance->is_skipped || find_use(subject, glance, PLACE_DEVICE)
           || find_use(subject, glance, PLACE_UNKNOWN) || hidden_use(subject, glance).kind;
}

// False once no more tests may be run.
static bool add_selection(Gatherer *gatherer, Selection selection, bool names_it)
{
    Codebase *codebase = gatherer->results.codebase;
    FOR_EACH(test, selection.tests) {
        if (gatherer->runs_seen.entries.count >= gatherer->most_tests) {
            add_obstacle(gatherer->tests, (Obstacle){OBSTACLE_TEST_COUNT, test->function});
            return false;
        }
        Str key = test_case_key(codebase->arena, *test);
        if (map_has(&gatherer->runs_seen, key))
            continue;
        map_put(codebase->arena, &gatherer->runs_seen, key, NULL);
        bool is_needed = names_it && gatherer->tests->results.grade < GRADE_PROPER;
        if (is_needed || may_run_it(gatherer, *test, names_it))
            add_run(gatherer, test_run_about(codebase, *test, gatherer->tests->spellings.words),
                    names_it);
    }
    if (names_it)
        add_obstacle(gatherer->tests, selection.obstacle);
    return true;
}

// `a * b` can stand in any file, so these are read only for as long as something is missing.
static void add_tests_with_symbols(Gatherer *gatherer)
{
    Codebase *codebase = gatherer->results.codebase;
    StrVec symbols = gatherer->tests->spellings.symbols;
    StrVec sources = symbols.count ? test_sources(codebase) : (StrVec){0};
    FOR_EACH(source, sources) {
        if (is_complete(gatherer)
            || !add_selection(gatherer, select_in_file(codebase, *source, symbols), false))
            return;
    }
}

static void add_tests_in_other_languages(Gatherer *gatherer)
{
    Codebase *codebase = gatherer->results.codebase;
    OperatorTests *tests = gatherer->tests;
    if (tests->results.grade > GRADE_UNVERIFIED)
        return;
    Str path = foreign_test_naming(codebase, gatherer->results.op->name);
    if (path.len)
        tests->results = (Grading){GRADE_UNVERIFIED, .obstacle = {OBSTACLE_LANGUAGE, {path}}};
}

static void *new_tests_cache(Codebase *codebase)
{
    return NEW(codebase->arena, Map);
}

const OperatorTests *operator_tests(Codebase *codebase, const Operator *op)
{
    Map *cache = codebase_model(codebase, new_tests_cache);
    OperatorTests *tests = map_get_pointer(cache, op);
    if (tests)
        return tests;
    tests = NEW(codebase->arena, OperatorTests);
    map_put_pointer(codebase->arena, cache, op, tests);
    tests->spellings = operator_spellings(codebase, op->name, op);
    Gatherer gatherer = {
        .results = {codebase, op, &tests->spellings, false},
        .gradients = {codebase, op, &tests->spellings, true},
        .tests = tests,
        .most_tests = setting_count(codebase->rules->settings, "tests.most_for_one_operator"),
    };
    if (add_selection(&gatherer, select_by_words(codebase, tests->spellings.words), true))
        add_tests_with_symbols(&gatherer);
    add_tests_in_other_languages(&gatherer);
    return tests;
}
