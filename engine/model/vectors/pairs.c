#include "engine/model/vectors/pairs.h"

#include "engine/model/vectors/callables.h"

static bool is_counterpart(const Slot *vector, const Slot *scalar)
{
    if (vector->var || scalar->var)
        return vector->var && scalar->var;
    return str_eq(vector->address.base, scalar->address.base);
}

// An unrolled body has several results for one of the tail's, and accumulators go by different
// names, so each takes the counterpart that is most like it.
static PathPair pair_result(Arena *arena, const Slot *vector, const StepResults *tail,
                            const Node *tail_node)
{
    PathPair pair = {FORMULAS_DIFFER, vector->place, vector->value, NULL, vector->node, tail_node};
    FOR_EACH(scalar, tail->results) {
        if (!is_counterpart(vector, scalar))
            continue;
        Likeness likeness = formulas_compare_by_cases(arena, vector->value, scalar->value);
        if (likeness == FORMULAS_SAME && vector->address.base.len
            && vector->address.offset != scalar->address.offset)
            likeness = FORMULAS_DIFFER_IN_PLACE;
        if (!pair.scalar || likeness < pair.likeness)
            pair = (PathPair){likeness,      scalar->place, vector->value,
                              scalar->value, vector->node,  scalar->node};
    }
    return pair;
}

// The first result of the tail that the body has nothing like; NULL if there is none.
static const Slot *stray_result(const StepResults *body, const StepResults *tail)
{
    FOR_EACH(scalar, tail->results) {
        bool has_counterpart = false;
        FOR_EACH(vector, body->results)
            has_counterpart |= is_counterpart(vector, scalar);
        if (!has_counterpart)
            return scalar;
    }
    return NULL;
}

static bool is_distinct_buffer(const Slot *result)
{
    return !result->var && result->address.is_distinct;
}

// A stray result may be the missing one, in a place that could not be told or in memory.
static bool may_stand_in(const Slot *stray, const Slot *missing)
{
    return stray && !(is_distinct_buffer(stray) && is_distinct_buffer(missing));
}

PathPairVec pair_loop_with_tail(Arena *arena, const Unit *unit, const VectorLoop *vector_loop)
{
    StepResults body = step_results(arena, unit, vector_loop, vector_loop->loop);
    StepResults tail = step_results(arena, unit, vector_loop, vector_loop->tail);
    const Node *obstacle = body.obstacle ? body.obstacle : tail.obstacle;
    const Slot *stray = stray_result(&body, &tail);
    PathPair unsure = {FORMULAS_UNSURE, .vector_node = vector_loop->loop,
                       .scalar_node = obstacle ? obstacle : vector_loop->tail};
    PathPairVec pairs = {0};
    FOR_EACH(result, body.results) {
        PathPair pair = pair_result(arena, result, &tail, vector_loop->tail);
        bool is_unproven = obstacle || (!pair.scalar && may_stand_in(stray, result));
        if (pair.scalar && pair.likeness != FORMULAS_SAME)
            formulas_focus(&pair.vector, &pair.scalar);
        VEC_PUSH(arena, &pairs, pair.likeness != FORMULAS_SAME && is_unproven ? unsure : pair);
    }
    if (pairs.count == 0)
        VEC_PUSH(arena, &pairs, unsure);
    else if (stray && !obstacle && vector_loop->is_alone && !body.has_other_effects
             && (stray->var || is_distinct_buffer(stray)) && stray->value->has_load)
        VEC_PUSH(arena, &pairs,
                 (PathPair){FORMULAS_DIFFER, stray->place, NULL, stray->value, vector_loop->loop,
                            stray->node});
    return pairs;
}

static const Formula *plain_arithmetic_of(Arena *arena, const Unit *unit, const Node *lambda)
{
    Machine machine = machine_new(arena, unit);
    const Formula *result = machine_apply_to_inputs(&machine, lambda);
    return result && result->has_index && !result->is_compound ? result : NULL;
}

PathPairVec pair_lambdas(Arena *arena, const Unit *unit, const Node *call)
{
    PathPairVec pairs = {0};
    const Node *scalar_lambda = NULL;
    const Formula *scalar = NULL;
    FOR_ROLE(argument, call, ROLE_ARGUMENT) {
        NodeVec bodies = callable_bodies(arena, unit, argument);
        const Node *lambda = callable_for(unit, bodies, scalar_lambda != NULL);
        if (!lambda || lambda->tree != call->tree || lambda == scalar_lambda)
            continue;
        const Formula *formula = plain_arithmetic_of(arena, unit, lambda);
        if (!scalar_lambda) {
            scalar_lambda = lambda;
            scalar = formula;
        } else if (scalar && formula
                   && node_count(lambda, ROLE_PARAMETER)
                          == node_count(scalar_lambda, ROLE_PARAMETER)) {
            VEC_PUSH(arena, &pairs,
                     (PathPair){formulas_compare(formula, scalar), .vector = formula,
                                .scalar = scalar, .vector_node = lambda,
                                .scalar_node = scalar_lambda});
        }
    }
    return pairs;
}
