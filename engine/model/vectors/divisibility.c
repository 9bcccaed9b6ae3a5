// Whether the length of a vector loop is checked to fill whole vectors.
#include "engine/model/vectors/loop_search.h"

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

bool search_length_is_checked(const LoopSearch *search)
{
    const Node *function = outermost_function(search->loop);
    if (asks_about_divisibility(search, function))
        return true;
    const Node *holder = node_enclosing(function, NODE_CLASS);
    const Var *var = node_var(holder ? holder : function);
    for (size_t i = 0; var && i < var->mentions.count; i++) {
        if (asks_about_divisibility(search, outermost_function(var->mentions.items[i])))
            return true;
    }
    return false;
}
