#include "engine/model/vectors/pairs.h"

#include "engine/model/vectors/callables.h"

static bool is_counterpart(const Slot *vector, const Slot *scalar)
{
    if (result_is_accumulator(vector) || result_is_accumulator(scalar))
        return result_is_accumulator(vector) && result_is_accumulator(scalar);
    return str_eq(vector->address.base, scalar->address.base);
}

// The one accumulator of the tail that a statement names; NULL if it names none or several.
static const Var *only_accumulator_in(const Node *statement, const StepResults *tail)
{
    const Var *only = NULL;
    FOR_DESCENDANT(part, statement) {
        FOR_EACH(scalar, tail->results) {
            if (!part->var || scalar->var != part->var)
                continue;
            if (only && only != part->var)
                return NULL;
            only = part->var;
        }
    }
    return only;
}

// The tail's accumulator that a vector one is, or first meets: `sum` in `sum += reduce(lanes)`.
static const Var *joined_accumulator(const Slot *vector, const StepResults *tail)
{
    NodeVec mentions = vector->var ? vector->var->mentions : (NodeVec){0};
    FOR_EACH(scalar, tail->results) {
        if (scalar->var && scalar->var == vector->var)
            return scalar->var;
    }
    FOR_EACH(mention, mentions) {
        if ((*mention)->first_token < vector->node->end_token)
            continue;
        const Node *statement = node_statement(*mention);
        if (node_is(statement, NODE_DECLARATION))
            statement = node_enclosing(*mention, NODE_VARIABLE);
        const Var *joined = only_accumulator_in(statement, tail);
        if (joined)
            return joined;
    }
    return NULL;
}

static bool is_scaled_or_negated(const Node *mention, const Var *total)
{
    const Node *statement = node_statement(mention);
    for (const Node *part = mention; part != statement && !node_mentions(part, total);
         part = part->parent) {
        Str sign = str_without_suffix(part->parent->name, S("="));
        if (str_is(sign, "-") || str_is(sign, "*") || str_is(sign, "/"))
            return true;
    }
    return false;
}

// The lanes may be spared a factor or a sign that is applied once, before they join the tail.
static bool joins_reworked(const Slot *vector, const Slot *scalar)
{
    if (!vector->var || !scalar->var || vector->var == scalar->var)
        return false;
    FOR_EACH(mention, vector->var->mentions) {
        if ((*mention)->first_token >= vector->node->end_token
            && is_scaled_or_negated(*mention, scalar->var))
            return true;
    }
    return false;
}

static Likeness compare_results(Arena *arena, const Slot *vector, const Slot *scalar,
                                PathPair *pair)
{
    Likeness likeness = formulas_compare_by_cases(arena, &pair->vector, &pair->scalar);
    if (likeness != FORMULAS_SAME)
        return joins_reworked(vector, scalar)
                   ? FORMULAS_UNSURE
                   : formulas_proven_likeness(likeness, pair->vector, pair->scalar);
    if (result_is_accumulator(vector) || vector->address.offset == scalar->address.offset)
        return FORMULAS_SAME;
    return addresses_are_comparable(&vector->address, &scalar->address) ? FORMULAS_DIFFER_IN_PLACE
                                                                        : FORMULAS_UNSURE;
}

// An unrolled body has several results for one of the tail's, and it may not show which
// accumulators belong together, so each takes the counterpart that is most like it.
static PathPair pair_result(Arena *arena, const Slot *vector, const StepResults *tail,
                            const Node *tail_node)
{
    PathPair pair = {FORMULAS_DIFFER, vector->place, vector->value, NULL, vector->node, tail_node};
    const Var *joined = joined_accumulator(vector, tail);
    FOR_EACH(scalar, tail->results) {
        if (!is_counterpart(vector, scalar) || (joined && scalar->var != joined))
            continue;
        PathPair each = {.place = scalar->place,
                         .vector = vector->value,
                         .scalar = scalar->value,
                         .vector_node = vector->node,
                         .scalar_node = scalar->node};
        each.likeness = compare_results(arena, vector, scalar, &each);
        if (!pair.scalar || each.likeness < pair.likeness)
            pair = each;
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

static void assume_float(Arena *arena, StepResults *step, Str type)
{
    const Formula *is_float = formula_is_float(arena, type);
    FOR_EACH(result, step->results)
        result->value = formula_assuming(arena, result->value, is_float, true);
}

// Whether the way in which the tail is laid out may account for a difference.
static bool may_be_arranged_otherwise(const VectorLoop *vector_loop, const StepResults *body,
                                      const StepResults *tail, Likeness likeness)
{
    // An inner loop that starts at one has taken its first row beforehand.
    if (vector_loop->tail_rows || body->inner_start != tail->inner_start)
        return true;
    return (likeness == FORMULAS_DIFFER_IN_OFFSET || likeness == FORMULAS_DIFFER_IN_PLACE)
           && !vector_loop->counts_alike;
}

// The tail may do in one accumulator what the loop spreads over several of different forms.
static bool is_one_of_several_parts(Arena *arena, const Slot *result, const StepResults *body,
                                    const StepResults *tail)
{
    const Var *joined = joined_accumulator(result, tail);
    FOR_EACH(other, body->results) {
        if (joined && joined_accumulator(other, tail) == joined
            && formulas_compare(other->value, result->value) != FORMULAS_SAME
            && pair_result(arena, other, tail, NULL).likeness != FORMULAS_SAME)
            return true;
    }
    return false;
}

static PathPair tail_only(const VectorLoop *vector_loop, const Slot *stray, Likeness likeness)
{
    return (PathPair){likeness, stray->place, NULL, stray->value, vector_loop->loop, stray->node};
}

static void narrow_to_difference(PathPair *pair, const VectorLoop *vector_loop)
{
    while (formulas_focus(&pair->vector, &pair->scalar)) {
        if (pair->vector->statement && node_contains(vector_loop->loop, pair->vector->statement))
            pair->vector_part = pair->vector->statement;
        if (pair->scalar->statement && node_contains(vector_loop->tail, pair->scalar->statement))
            pair->scalar_part = pair->scalar->statement;
    }
}

static PathPairVec pair_results(Arena *arena, const VectorLoop *vector_loop,
                                const StepResults *body, const StepResults *tail)
{
    const Slot *stray = stray_result(body, tail);
    bool is_stray_explained = false;
    PathPairVec pairs = {0};
    FOR_EACH(result, body->results) {
        PathPair pair = pair_result(arena, result, tail, vector_loop->tail);
        // One pass may hand its result to the next in a local array, which the tail does not need.
        if (!pair.scalar && result->address.is_local && vector_loop->earlier_passes.count)
            continue;
        if (!pair.scalar && may_stand_in(stray, result)) {
            pair = tail_only(vector_loop, stray, FORMULAS_UNSURE);
            is_stray_explained = true;
        } else if (pair.scalar && pair.likeness != FORMULAS_SAME) {
            narrow_to_difference(&pair, vector_loop);
            if (may_be_arranged_otherwise(vector_loop, body, tail, pair.likeness)
                || is_one_of_several_parts(arena, result, body, tail))
                pair.likeness = FORMULAS_UNSURE;
        } else if (!pair.scalar && vector_loop->tail_rows) {
            return (PathPairVec){0};
        }
        VEC_PUSH(arena, &pairs, pair);
    }
    if (pairs.count && stray && !is_stray_explained && vector_loop->is_alone
        && !body->has_other_effects && (stray->var || is_distinct_buffer(stray))
        && stray->value->has_load)
        VEC_PUSH(arena, &pairs, tail_only(vector_loop, stray, FORMULAS_DIFFER));
    return pairs;
}

PathPairVec pair_loop_with_tail(Arena *arena, const TranslationUnit *unit,
                                const VectorLoop *vector_loop)
{
    StepResults body = step_results(arena, unit, vector_loop, vector_loop->loop);
    StepResults tail = step_results(arena, unit, vector_loop, vector_loop->tail);
    if (body.float_type.len) {
        assume_float(arena, &body, body.float_type);
        assume_float(arena, &tail, body.float_type);
    }
    const Node *obstacle = body.obstacle ? body.obstacle : tail.obstacle;
    PathPairVec pairs = {0};
    if (!obstacle)
        pairs = pair_results(arena, vector_loop, &body, &tail);
    if (pairs.count == 0)
        VEC_PUSH(arena, &pairs,
                 (PathPair){FORMULAS_UNSURE, .vector_node = vector_loop->loop,
                            .scalar_node = obstacle ? obstacle : vector_loop->tail});
    return pairs;
}

bool vector_loop_owns_tail(Arena *arena, const TranslationUnit *unit, const VectorLoop *vector_loop)
{
    StepResults body = step_results(arena, unit, vector_loop, vector_loop->loop);
    StepResults tail = step_results(arena, unit, vector_loop, vector_loop->tail);
    FOR_EACH(scalar, tail.results) {
        StepResults only = {.results = {.items = scalar, .count = 1}};
        bool is_matched = false;
        FOR_EACH(vector, body.results)
            is_matched |= pair_result(arena, vector, &only, NULL).likeness == FORMULAS_SAME;
        if (!is_matched)
            return false;
    }
    return true;
}

bool vector_loop_share_tail(VectorLoop *found, Arena *arena, const TranslationUnit *unit)
{
    NodeVec passes = vector_passes(arena, unit, found->loop);
    VectorLoop last;
    if (passes.count < 2 || !vector_loop_find(&last, arena, unit, VEC_LAST(passes)) || !last.tail
        || vector_loop_owns_tail(arena, unit, &last))
        return true;
    found->earlier_passes = passes;
    found->earlier_passes.count--;
    return found->loop == last.loop;
}

static const Formula *plain_arithmetic_of(Arena *arena, const TranslationUnit *unit,
                                          const Node *lambda)
{
    Machine machine = machine_new(arena, unit);
    const Formula *result = machine_apply_to_inputs(&machine, lambda);
    return result && result->has_index && !result->is_compound ? result : NULL;
}

PathPairVec pair_lambdas(Arena *arena, const TranslationUnit *unit, const Node *call)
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
            Likeness likeness =
                formulas_proven_likeness(formulas_compare(formula, scalar), formula, scalar);
            VEC_PUSH(arena, &pairs,
                     (PathPair){likeness, .vector = formula, .scalar = scalar,
                                .vector_node = lambda, .scalar_node = scalar_lambda});
        }
    }
    return pairs;
}
