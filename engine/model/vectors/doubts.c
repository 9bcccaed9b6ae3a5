#include "engine/model/vectors/doubts.h"

#include "engine/model/flow/definitions.h"
#include "engine/model/flow/shapes.h"
#include "engine/model/vectors/callables.h"
#include "engine/model/vectors/loop_search.h"
#include "engine/model/vectors/pairs.h"

enum {
    MAX_CALLER_DEPTH = 3,
    MAX_CALLERS = 16,
    // With more loops than this in one function, they are not told apart.
    MAX_OTHER_LOOPS = 24,
};

// A search for other code that works on the buffers of the vector loop.
typedef struct {
    const LoopSearch *search;
    const VectorLoop *found;
    Claim claim;
    bool accumulates;  // so reading a buffer may be enough to finish the work
    const Node *place; // the loop, or a call that leads to it
    StrVec buffers;    // their bases, as they are known there
    NodeVec explained; // loops whose purpose is known
    size_t loop_count;
} Survey;

static bool is_buffer(const Survey *survey, const Node *pointer)
{
    const Formula *value = search_value(survey->search, pointer);
    Address address = machine_address(&survey->search->body, value);
    if (!value->is_pointer)
        return false;
    bool may_be_any = address.base.len == 0 || address.is_unplaced;
    return may_be_any || strvec_has(survey->buffers, address.base);
}

static bool is_tensor_of_buffer(const Survey *survey, const Node *node)
{
    return node_is(node, NODE_NAME)
           && strvec_has(survey->buffers, data_pointer_key(survey->search->arena, node->name));
}

static bool is_explained(const Survey *survey, const Node *node)
{
    FOR_EACH(each, survey->explained) {
        if (*each == node)
            return true;
    }
    return false;
}

static void explain_tails(Survey *survey, const VectorLoop *vector_loop)
{
    VEC_PUSH(survey->search->arena, &survey->explained, vector_loop->tail);
    FOR_EACH(tail, vector_loop->later_tails)
        VEC_PUSH(survey->search->arena, &survey->explained, *tail);
}

// It goes over all elements, and knows nothing of vectors.
static bool is_whole_scalar_pass(const Survey *survey, const Node *loop)
{
    const LoopSearch *search = survey->search;
    const Node *start = loop_start(loop);
    const Node *own_start = loop_start(search->loop);
    double first = 0;
    if (!node_number(&first, start) && !(start && own_start && same_tokens(start, own_start)))
        return false;
    FOR_DESCENDANT(part, loop) {
        if (part->kind == NODE_NAME && search_value(search, part)->has_width)
            return false;
    }
    const Formula *condition = search_value(search, node_child(loop, ROLE_CONDITION));
    const Formula *end = condition->operand_count == 2 ? condition->operands[0] : NULL;
    return end && end->kind == FORMULA_SYMBOL && end->origin == ORIGIN_GIVEN;
}

// Whether a loop does work of its own, rather than a part of the vector loop's.
static bool explain_loop(Survey *survey, const Node *loop)
{
    const LoopSearch *search = survey->search;
    VectorLoop other;
    if (!vector_loop_find(&other, search->arena, search->unit, loop))
        return is_whole_scalar_pass(survey, loop);
    if (other.tail
        && (survey->claim != CLAIM_NO_TAIL
            || vector_loop_owns_tail(search->arena, search->unit, &other)))
        explain_tails(survey, &other);
    // The tail may stand in for a pass that has none.
    return survey->claim != CLAIM_PATHS_DIFFER || other.tail
           || other.remainder == REMAINDER_HANDLED;
}

static bool runs_vector_loop(const LoopSearch *search, const Node *call)
{
    NodeVec bodies = callable_bodies(search->arena, search->unit, call->first_child);
    FOR_EACH(body, bodies) {
        FOR_DESCENDANT(part, *body) {
            LoopSearch inner;
            if (search_start(&inner, search->arena, search->unit, part))
                return true;
        }
    }
    return false;
}

// Such as a macro from a header that is not in the tree, which may use any variable.
static bool is_unknown_statement(const Survey *survey, const Node *call)
{
    const LoopSearch *search = survey->search;
    return call->parent->kind == NODE_EXPRESSION && !call_receiver(call)
           && callable_bodies(search->arena, search->unit, call->first_child).count == 0;
}

static bool call_may_take_part(const Survey *survey, const Node *call)
{
    const LoopSearch *search = survey->search;
    if (search_calls(search, "plain_calls", call) || search_calls(search, "data_pointers", call))
        return false;
    bool has_buffer = is_tensor_of_buffer(survey, call_receiver(call));
    bool is_told_where = false;
    FOR_ROLE(argument, call, ROLE_ARGUMENT) {
        has_buffer |= is_buffer(survey, argument) || is_tensor_of_buffer(survey, argument);
        is_told_where |= search_speaks_of_remainder(search, argument);
    }
    if (survey->claim == CLAIM_PATHS_DIFFER)
        return has_buffer && (is_told_where || is_unknown_statement(survey, call));
    if (has_buffer)
        return is_told_where || !runs_vector_loop(search, call);
    return survey->claim == CLAIM_NO_TAIL && is_unknown_statement(survey, call);
}

static bool access_may_take_part(const Survey *survey, const Node *element)
{
    const Node *loop = loop_around(element);
    bool is_repeated = loop && !node_contains(loop, survey->place);
    bool is_at_remainder =
        search_speaks_of_remainder(survey->search, node_child(element, ROLE_VALUE));
    return (is_repeated || is_at_remainder) && is_buffer(survey, element->first_child);
}

static bool may_take_part(const Survey *survey, const Node *node)
{
    if (node->kind == NODE_CALL)
        return call_may_take_part(survey, node);
    if (node->kind == NODE_INDEX || node_is_named(node, NODE_UNARY, "*"))
        return access_may_take_part(survey, node);
    return node->kind == NODE_UNKNOWN || node->kind == NODE_GOTO;
}

static bool is_beside_the_point(Survey *survey, const Node *node)
{
    if (node == survey->place || is_explained(survey, node)
        || search_calls(survey->search, "without_effect", node))
        return true;
    if (node_contains(node, survey->place))
        return false;
    if (node->role != ROLE_ITEM && node->role != ROLE_BODY && node->role != ROLE_ELSE)
        return false;
    return nodes_exclude_each_other(survey->place, node)
           || (node_is_loop(node) && ++survey->loop_count <= MAX_OTHER_LOOPS
               && explain_loop(survey, node));
}

static const Node *taker_in_function(Survey *survey)
{
    const Node *function = outermost_function(survey->place);
    for (const Node *node = function; node;) {
        bool is_passed = is_beside_the_point(survey, node);
        if (!is_passed && !node_contains(node, survey->place) && may_take_part(survey, node))
            return node;
        node = is_passed ? node_walk_past(node, function) : node_walk(node, function);
    }
    return NULL;
}

static const Node *taker_in_callers(const Survey *callee, unsigned depth)
{
    const LoopSearch *search = callee->search;
    NodeVec uses = function_uses(search->arena, search->unit, node_function(callee->place));
    for (size_t i = 0; i < uses.count && depth < MAX_CALLER_DEPTH; i++) {
        const Node *use = uses.items[i];
        if (i == MAX_CALLERS)
            return use;
        if (use->role != ROLE_CALLEE)
            continue;
        Survey caller = {search, callee->found, callee->claim, callee->accumulates, use->parent};
        VEC_PUSH(search->arena, &caller.explained, search->loop);
        FOR_ROLE(argument, caller.place, ROLE_ARGUMENT) {
            Address address = machine_address(&search->body, search_value(search, argument));
            if (address.base.len && (address.is_writable || caller.accumulates))
                VEC_PUSH(search->arena, &caller.buffers, address.base);
        }
        const Node *taker = taker_in_function(&caller);
        taker = taker ? taker : taker_in_callers(&caller, depth + 1);
        if (taker)
            return taker;
    }
    return NULL;
}

static const Node *other_taker(const LoopSearch *search, const VectorLoop *found, Claim claim)
{
    Survey survey = {search, found, claim, .place = search->loop};
    StepResults step = machine_results(&search->body);
    FOR_EACH(result, step.results)
        survey.accumulates |= result_is_accumulator(result);
    FOR_EACH(address, search->body.accesses) {
        if (address->varies && (address->is_writable || survey.accumulates))
            strvec_add_once(search->arena, &survey.buffers, address->base);
    }
    explain_tails(&survey, found);
    VEC_PUSH(search->arena, &survey.explained, found->single_step);
    VEC_PUSH(search->arena, &survey.explained, found->futile_tail);
    FOR_EACH(pass, found->earlier_passes)
        VEC_PUSH(search->arena, &survey.explained, *pass);
    const Node *taker = taker_in_function(&survey);
    return taker || claim != CLAIM_NO_TAIL ? taker : taker_in_callers(&survey, 0);
}

// A step that asks how far it has come may treat the last elements in a way of its own.
static const Node *question_about_position(const LoopSearch *search)
{
    FOR_DESCENDANT(part, node_child(search->loop, ROLE_BODY)) {
        if (part->kind != NODE_BINARY)
            continue;
        const Formula *value = search_value(search, part);
        bool asks = formula_is(value, ">") || formula_is(value, ">=") || formula_is(value, "==")
                    || formula_is(value, "!=") || formula_is(value, "-");
        if (asks && value->has_index && !value->has_load && !value->is_pointer)
            return part;
    }
    return NULL;
}

// What may make the length a whole number of vectors, or make the last step harmless.
static const Node *doubt_about_length(const LoopSearch *search, const VectorLoop *found)
{
    bool stops_early = found->remainder == REMAINDER_DROPPED;
    const Node *doubt = search->body.obstacle;
    doubt = doubt ? doubt : question_about_position(search);
    doubt = doubt ? doubt : search_length_sources(search, stops_early).unknown;
    return doubt || stops_early ? doubt : search_buffer_sources(search).unknown;
}

// An assignment after `from`, and before the tail, to a variable that the tail reads.
static const Node *change_before_tail(const LoopSearch *search, const Node *from, const Node *tail)
{
    FOR_DESCENDANT(read, from) {
        if (read->kind != NODE_NAME || !read->var || machine_steps(&search->body, read->var)
            || machine_slot(&search->body, &(Slot){.var = read->var})
            || !node_mentions(tail, read->var) || search_value(search, read)->is_pointer)
            continue;
        DefinitionVec definitions = var_definitions(search->body.codebase, read->var);
        FOR_EACH(definition, definitions) {
            const Node *target = definition->target;
            if (target->first_token >= from->end_token && target->first_token < tail->first_token)
                return target->parent;
        }
    }
    return NULL;
}

// Then one name stands for two values: in the loop or in what it broadcasts, and in the tail.
static const Node *change_between_paths(const LoopSearch *search, const Node *tail)
{
    const Node *change = change_before_tail(search, search->loop, tail);
    FOR_DESCENDANT(part, node_child(search->loop, ROLE_BODY)) {
        bool is_hoisted = part->var && node_is(part->var->declaration, NODE_VARIABLE)
                          && !machine_slot(&search->body, &(Slot){.var = part->var});
        if (!change && is_hoisted)
            change = change_before_tail(search, part->var->declaration, tail);
    }
    return change;
}

const Node *vector_loop_doubt(Arena *arena, const TranslationUnit *unit, const VectorLoop *found,
                              Claim claim)
{
    LoopSearch search;
    if (!search_start(&search, arena, unit, found->loop))
        return found->loop;
    const Node *doubt = found->doubt;
    if (!doubt && claim == CLAIM_NO_TAIL)
        doubt = doubt_about_length(&search, found);
    if (!doubt && claim == CLAIM_PATHS_DIFFER)
        doubt = change_between_paths(&search, found->tail);
    return doubt ? doubt : other_taker(&search, found, claim);
}
