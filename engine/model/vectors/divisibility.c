// Whether the length of a vector loop is checked to fill whole vectors.
#include "engine/model/vectors/callables.h"
#include "engine/model/vectors/loop_search.h"
#include "engine/model/vectors/samples.h"

enum {
    SAMPLE_LANES = 8,
    ODD_LENGTH = 1003,
    LONGEST_STEP = 256,
};

static const Node *outermost_function(const Node *node)
{
    const Node *function = node;
    for (const Node *outer = node_function(node); outer; outer = node_function(outer))
        function = outer;
    return function;
}

// `rows % 2` and a test of an address's alignment say nothing about the length.
static bool may_divide_length(const LoopSearch *search, const Node *remainder)
{
    const Formula *length = search_value(search, node_child(remainder, ROLE_LEFT));
    const Formula *divisor = search_value(search, node_child(remainder, ROLE_RIGHT));
    if (length->is_pointer)
        return false;
    return divisor->kind != FORMULA_CONSTANT || divisor->value >= FEWEST_LANES;
}

// `n % width` anywhere but in the making of the loop's own bound: a check, a branch or a prologue.
static bool asks_about_divisibility(const LoopSearch *search, const Node *function)
{
    FOR_DESCENDANT(part, function) {
        bool is_mask =
            node_is_named(part, NODE_BINARY, "&") && search_value(search, part)->has_width;
        if ((!node_is_named(part, NODE_BINARY, "%") && !is_mask)
            || node_contains(search->loop, part) || !may_divide_length(search, part))
            continue;
        const Node *user = part->parent;
        bool is_tested = node_is_named(user, NODE_BINARY, "==")
                         || node_is_named(user, NODE_BINARY, "!=")
                         || node_is_named(user, NODE_UNARY, "!") || part->role == ROLE_CONDITION;
        if (is_tested
            || (node_is(user, NODE_VARIABLE) && node_offset(part) < node_offset(search->loop)
                && search_speaks_of_remainder(search, loop_start(search->loop))))
            return true;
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
static bool checks_divisibility(const LoopSearch *search, const Node *function)
{
    if (asks_about_divisibility(search, function))
        return true;
    FOR_DESCENDANT(call, function) {
        if (call->kind != NODE_CALL || call_receiver(call))
            continue;
        NodeVec helpers = callable_bodies(search->arena, search->unit, call->first_child);
        FOR_EACH(helper, helpers) {
            if (!holds_loop(*helper) && asks_about_divisibility(search, *helper))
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

bool search_length_is_checked(const LoopSearch *search)
{
    const Node *function = outermost_function(search->loop);
    if (checks_divisibility(search, function) || every_caller_sees_to_it(search, function))
        return true;
    const Node *holder = node_enclosing(function, NODE_CLASS);
    const Var *var = node_var(holder ? holder : function);
    for (size_t i = 0; var && i < var->mentions.count; i++) {
        if (checks_divisibility(search, outermost_function(var->mentions.items[i])))
            return true;
    }
    return false;
}
