#include "engine/model/vectors/pairs.h"

#include "engine/model/flow/definitions.h"

static bool is_counterpart(const Slot *vector, const Slot *scalar)
{
    if (vector->var || scalar->var)
        return vector->var && scalar->var;
    return str_eq(vector->address.base, scalar->address.base);
}

// An unrolled body has several results for one of the tail's, and accumulators go by different
// names, so each takes the counterpart that is most like it.
static PathPair pair_result(const Slot *vector, const StepResults *tail, const Node *tail_node)
{
    PathPair pair = {FORMULAS_DIFFER, vector->place, vector->value, NULL, vector->node, tail_node};
    FOR_EACH(scalar, tail->results) {
        if (!is_counterpart(vector, scalar))
            continue;
        Likeness likeness = formulas_compare(vector->value, scalar->value);
        if (!pair.scalar || likeness < pair.likeness)
            pair = (PathPair){likeness,      scalar->place, vector->value,
                              scalar->value, vector->node,  scalar->node};
    }
    return pair;
}

// The tail may store somewhere that could not be told, or accumulate in memory.
static bool has_stray_result(const StepResults *body, const StepResults *tail)
{
    FOR_EACH(scalar, tail->results) {
        bool has_counterpart = false;
        FOR_EACH(vector, body->results)
            has_counterpart |= is_counterpart(vector, scalar);
        if (!has_counterpart)
            return true;
    }
    return false;
}

PathPairVec pair_loop_with_tail(Arena *arena, Codebase *codebase, const VectorLoop *vector_loop)
{
    StepResults body = step_results(arena, codebase, vector_loop, vector_loop->loop);
    StepResults tail = step_results(arena, codebase, vector_loop, vector_loop->tail);
    const Node *obstacle = body.obstacle ? body.obstacle : tail.obstacle;
    PathPair unsure = {FORMULAS_UNSURE, .vector_node = vector_loop->loop,
                       .scalar_node = obstacle ? obstacle : vector_loop->tail};
    PathPairVec pairs = {0};
    FOR_EACH(result, body.results) {
        PathPair pair = pair_result(result, &tail, vector_loop->tail);
        bool is_unproven = obstacle || (!pair.scalar && has_stray_result(&body, &tail));
        if (pair.scalar && pair.likeness != FORMULAS_SAME)
            formulas_focus(&pair.vector, &pair.scalar);
        VEC_PUSH(arena, &pairs, pair.likeness != FORMULAS_SAME && is_unproven ? unsure : pair);
    }
    if (pairs.count == 0)
        VEC_PUSH(arena, &pairs, unsure);
    return pairs;
}

static const Formula *plain_arithmetic_of(Arena *arena, Codebase *codebase, const Node *lambda)
{
    Machine machine = machine_new(arena, codebase);
    const Formula *result = machine_apply_to_inputs(&machine, lambda);
    return result && result->has_index && !result->is_compound ? result : NULL;
}

PathPairVec pair_lambdas(Arena *arena, Codebase *codebase, const Node *call)
{
    PathPairVec pairs = {0};
    const Node *scalar_lambda = NULL;
    const Formula *scalar = NULL;
    FOR_ROLE(argument, call, ROLE_ARGUMENT) {
        const Node *lambda = resolved_value(codebase, argument);
        if (!node_is(lambda, NODE_LAMBDA))
            continue;
        const Formula *formula = plain_arithmetic_of(arena, codebase, lambda);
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
