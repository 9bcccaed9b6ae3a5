#include "engine/model/tests/coverage.h"

#include "engine/model/tests/changed_tests.h"
#include "engine/model/tests/operator_tests.h"

static const struct {
    ShapeKind kind;
    const char *wording;
} shape_kinds[] = {
    {SHAPE_UNEVEN, "tests.shape_kinds.uneven"},
    {SHAPE_SINGLE_LINE, "tests.shape_kinds.single_line"},
    {SHAPE_HIGHER_RANK, "tests.shape_kinds.higher_rank"},
};

bool tests_cover_operators(const Rules *rules)
{
    return setting_flag(rules->settings, "tests.cover_operators");
}

Coverage operator_coverage(Codebase *codebase, const Operator *op)
{
    if (!tests_cover_operators(codebase->rules))
        return (Coverage){.is_uncertain = true};
    Arena *arena = codebase->arena;
    const OperatorTests *tests = operator_tests(codebase, op);
    const Inputs *inputs = &tests->inputs;
    Coverage coverage = {
        .dtypes = inputs->dtypes,
        .shape_count = inputs->shapes.count,
        .is_compared = tests->results.comparison && tests->results.grade >= GRADE_EXACT_FLOATS,
        .has_strided_input = inputs->traits & INPUT_STRIDED,
        .has_broadcast = (inputs->traits & INPUT_BROADCAST) && operator_broadcasts(op),
        .has_empty_input = inputs->traits & INPUT_EMPTY,
        .is_uncertain =
            tests->obstacle.kind != OBSTACLE_NONE || (inputs->traits & INPUT_DTYPE_UNKNOWN),
    };
    FOR_EACH(run, tests->runs) {
        Site test = (*run)->test.function;
        VEC_PUSH(arena, &coverage.tests,
                 str_format(arena, "%.*s:%u", STR_ARG(test.path), node_line(test.node)));
    }
    bool knows_shapes = tests->runs.count && !(inputs->traits & INPUT_SIZES_UNKNOWN);
    for (size_t i = 0; i < COUNT_OF(shape_kinds) && knows_shapes; i++) {
        if (!(inputs->shape_kinds & shape_kinds[i].kind))
            VEC_PUSH(arena, &coverage.untested_shape_kinds,
                     setting_text(codebase->rules->settings, shape_kinds[i].wording));
    }
    return coverage;
}

StrVec operators_losing_tests(const Revisions *revisions)
{
    if (!tests_cover_operators(revisions->head->rules))
        return (StrVec){0};
    Codebase *base = revisions->base;
    ComparedCalls calls = compared_calls_changed(revisions);
    StrVec losing = operators_called(base, calls.lost);
    // A test that now spells the operator differently has not been lost.
    StrVec gaining = losing.count ? operators_called(base, calls.gained) : (StrVec){0};
    StrVec names = {0};
    FOR_EACH(name, losing) {
        if (!strvec_has(gaining, *name))
            VEC_PUSH(base->arena, &names, *name);
    }
    CalleeVec differentiated = {0};
    FOR_EACH(callee, calls.lost) {
        if (callee->is_backward)
            VEC_PUSH(base->arena, &differentiated,
                     (Callee){callee->name, callee->key, false, callee->is_direct});
    }
    StrVec losing_gradients = operators_called(base, differentiated);
    FOR_EACH(name, losing_gradients) {
        if (autograd_registration(operator_find(base, *name)))
            strvec_add_once(base->arena, &names, *name);
    }
    return names;
}
