// Whether the length of a vector loop is checked to fill whole vectors.
#include <math.h>

#include "engine/model/flow/definitions.h"
#include "engine/model/flow/shapes.h"
#include "engine/model/vectors/callables.h"
#include "engine/model/vectors/loop_search.h"
#include "engine/model/vectors/samples.h"

enum {
    SAMPLE_LANES = 8,
    ODD_LENGTH = 1003,
    LONGEST_STEP = 256,
    MAX_CALLERS = 32,
};

// `n % width` or `n & (width - 1)`. `rows % 2` and a test of an address's alignment say nothing
// about the length.
static bool is_remainder(const LoopSearch *search, const Node *node)
{
    bool is_mask = node_is_named(node, NODE_BINARY, "&");
    if ((!is_mask && !node_is_named(node, NODE_BINARY, "%"))
        || search_value(search, node_child(node, ROLE_LEFT))->is_pointer)
        return false;
    const Formula *right = search_value(search, node_child(node, ROLE_RIGHT));
    if (right->kind != FORMULA_CONSTANT)
        return !is_mask || search_value(search, node)->has_width;
    return is_mask ? fmod(right->value + 1, FEWEST_LANES) == 0 : right->value >= FEWEST_LANES;
}

static bool is_tested(const Node *value)
{
    const Node *user = value->parent;
    double other = 1;
    bool is_beside_zero = // as in `CHECK_EQ(value, 0)`
        value->role == ROLE_ARGUMENT && node_number(&other, node_next_in_role(value)) && other == 0;
    return node_is_named(user, NODE_BINARY, "==") || node_is_named(user, NODE_BINARY, "!=")
           || node_is_named(user, NODE_UNARY, "!") || value->role == ROLE_CONDITION
           || is_beside_zero;
}

// It is tested, or a prologue takes that many elements.
static bool is_heeded(const LoopSearch *search, const Node *variable)
{
    NodeVec mentions = variable->var ? variable->var->mentions : (NodeVec){0};
    FOR_EACH(mention, mentions) {
        if (is_tested(*mention))
            return true;
    }
    return node_offset(variable) < node_offset(search->loop)
           && search_speaks_of_remainder(search, loop_start(search->loop));
}

// `size == 64`, for a size that bounds the loop or is handed on.
static bool names_a_whole_length(const LoopSearch *search, const Node *test)
{
    double size = 0;
    const Var *var = node_var(node_child(test, ROLE_LEFT));
    if (!node_is_named(test, NODE_BINARY, "==") || !var
        || !node_number(&size, node_child(test, ROLE_RIGHT)) || size == 0
        || fmod(size, 2 * SAMPLE_LANES) != 0)
        return false;
    FOR_EACH(mention, var->mentions) {
        if ((*mention)->role == ROLE_ARGUMENT || node_contains(search->loop, *mention))
            return true;
    }
    return false;
}

// The same variable, or the same question to a tensor: `size(-1)`.
static bool are_one_length(const LoopSearch *search, const Node *checked, const Node *source)
{
    if (checked->kind == NODE_NAME)
        return checked->var && checked->var == source->var && checked->role != ROLE_OBJECT;
    if (!call_receiver(checked) || !call_receiver(source))
        return false;
    const Node *dimension = call_argument(source, 0);
    // The number of all elements is a multiple of each size.
    if (!dimension)
        return str_is(search_value(search, source)->type, "int")
               || str_eq(call_name(checked), call_name(source));
    return call_argument(checked, 0) && same_tokens(call_argument(checked, 0), dimension);
}

static bool is_among(const LoopSearch *search, const Sources *sources, const Node *checked)
{
    FOR_EACH(expression, sources->parts) {
        FOR_DESCENDANT(source, *expression) {
            if (are_one_length(search, checked, source))
                return true;
        }
    }
    return false;
}

static bool is_about_the_length(const LoopSearch *search, const Node *test)
{
    Sources sources = search_length_sources(search, true);
    FOR_DESCENDANT(part, node_child(test, ROLE_LEFT)) {
        if (is_among(search, &sources, part)
            || is_among(search, &sources, resolved_value(search->body.codebase, part)))
            return true;
    }
    return false;
}

// Anywhere but in the making of the loop's own bound: a check, a branch or a prologue.
// Without `other_check`, a question about any length counts.
static bool asks_about_divisibility(const LoopSearch *search, const Node *function,
                                    const Node **other_check)
{
    FOR_DESCENDANT(part, function) {
        if (part->kind != NODE_BINARY || node_contains(search->loop, part))
            continue;
        bool is_asked =
            is_tested(part)
            || (node_is(part->parent, NODE_VARIABLE) && is_heeded(search, part->parent));
        if (!(is_asked && is_remainder(search, part)) && !names_a_whole_length(search, part))
            continue;
        if (!other_check || is_about_the_length(search, part))
            return true;
        *other_check = part;
    }
    return false;
}

static bool holds_loop(const Node *function)
{
    FOR_DESCENDANT(part, function) {
        if (node_is_loop(part))
            return true;
    }
    return false;
}

// In its own code, or in a predicate or a checking helper that it calls.
static bool checks_divisibility(const LoopSearch *search, const Node *function,
                                const Node **other_check)
{
    if (asks_about_divisibility(search, function, other_check))
        return true;
    FOR_DESCENDANT(call, function) {
        if (call->kind != NODE_CALL || call_receiver(call))
            continue;
        NodeVec helpers = callable_bodies(search->arena, search->unit, call->first_child);
        FOR_EACH(helper, helpers) {
            if (!holds_loop(*helper) && asks_about_divisibility(search, *helper, NULL))
                return true;
        }
    }
    return false;
}

// The value of an argument or a bound when one length in it is odd; -1 if that is not known.
static int64_t value_for_odd(const Formula *formula, Str length)
{
    Sample sample = {SAMPLE_LANES, length, ODD_LENGTH, .other_value = 1};
    int64_t value = sample_value(&sample, formula);
    return sample.has_failed ? -1 : value;
}

static bool fills_whole_vectors(const LoopSearch *search, const Node *argument)
{
    const Formula *value = search_value(search, argument);
    StrVec lengths = {0};
    add_lengths(search->arena, &lengths, value);
    FOR_EACH(length, lengths) {
        if (value_for_odd(value, *length) % SAMPLE_LANES != 0)
            return false;
    }
    return value_for_odd(value, (Str){0}) % SAMPLE_LANES == 0;
}

bool search_rounds_length_down(const LoopSearch *search, const Node *expression)
{
    const Formula *value = search_value(search, expression);
    FOR_EACH(length, search->body.bounds) {
        int64_t rounded = value_for_odd(value, *length);
        if (rounded % FEWEST_LANES == 0 && rounded < ODD_LENGTH
            && rounded > ODD_LENGTH - LONGEST_STEP)
            return true;
    }
    return false;
}

// `helper(x, n / width * width)`
static bool passes_whole_vectors(const LoopSearch *search, const Node *function, const Node *call)
{
    size_t lengths = 0;
    const Node *argument = node_child(call, ROLE_ARGUMENT);
    FOR_ROLE(parameter, function, ROLE_PARAMETER) {
        bool is_length = strvec_has(search->body.bounds, parameter->name)
                         && !(var_type(parameter->var).flags & FLAG_POINTER);
        if (is_length && !fills_whole_vectors(search, argument))
            return false;
        lengths += is_length;
        argument = node_next_in_role(argument);
    }
    return lengths > 0;
}

// The caller works out where the helper stops, and has a loop that starts there.
static bool is_followed_by_tail(const LoopSearch *search, const Node *call)
{
    const Node *function = node_function(call);
    for (const Node *node = call; node && function; node = node_walk(node, function)) {
        if (node_is(node, NODE_FOR) && search_value(search, loop_start(node))->has_width)
            return true;
    }
    return false;
}

static bool every_caller_sees_to_it(const LoopSearch *search, const Node *function)
{
    size_t calls = 0;
    NodeVec mentions = function->var ? function->var->mentions : (NodeVec){0};
    FOR_EACH(mention, mentions) {
        if ((*mention)->role != ROLE_CALLEE)
            continue;
        const Node *call = (*mention)->parent;
        bool stops_early = search_bound_has_width(search, search->loop);
        if (!passes_whole_vectors(search, function, call)
            && !(stops_early && is_followed_by_tail(search, call)))
            return false;
        calls++;
    }
    return calls > 0;
}

static void add_users(Arena *arena, NodeVec *functions, const Node *function)
{
    const Node *holder = node_enclosing(function, NODE_CLASS);
    const Var *var = node_var(holder ? holder : function);
    for (size_t i = 0; var && i < var->mentions.count && functions->count < MAX_CALLERS; i++) {
        const Node *user = outermost_function(var->mentions.items[i]);
        bool is_new = true;
        FOR_EACH(known, *functions)
            is_new &= *known != user;
        if (is_new)
            VEC_PUSH(arena, functions, user);
    }
}

bool search_length_is_checked(const LoopSearch *search, const Node **other_check)
{
    NodeVec functions = {0};
    VEC_PUSH(search->arena, &functions, outermost_function(search->loop));
    for (size_t i = 0; i < functions.count; i++) {
        if (checks_divisibility(search, functions.items[i], other_check))
            return true;
        add_users(search->arena, &functions, functions.items[i]);
    }
    return every_caller_sees_to_it(search, functions.items[0]);
}
