// Follows the length and the buffers of a vector loop back to where they are made.
#include "engine/model/flow/definitions.h"
#include "engine/model/flow/shapes.h"
#include "engine/model/vectors/callables.h"
#include "engine/model/vectors/loop_search.h"

enum {
    MAX_PARTS = 400,
    // A launch is given its first and last position first.
    RANGE_ARGUMENTS = 2,
};

typedef struct {
    const LoopSearch *search;
    NodeVec seen; // the declarations of variables
    Sources sources;
} Trace;

static void follow(Trace *trace, const Node *expression, bool may_round);

static void note_unknown(Trace *trace, const Node *node)
{
    if (!trace->sources.unknown)
        trace->sources.unknown = node;
}

static bool is_seen(const Trace *trace, const Node *declaration)
{
    FOR_EACH(each, trace->seen) {
        if (*each == declaration)
            return true;
    }
    return false;
}

static bool may_be_whole_vectors(const LoopSearch *search, const Node *expression)
{
    const Formula *value = search_value(search, expression);
    return value->is_fixed || (value->kind == FORMULA_CONSTANT && value->value >= FEWEST_LANES);
}

static bool has_such_operand(const LoopSearch *search, const Node *binary)
{
    return may_be_whole_vectors(search, node_child(binary, ROLE_LEFT))
           || may_be_whole_vectors(search, node_child(binary, ROLE_RIGHT));
}

static bool rounds(const LoopSearch *search, const Node *node)
{
    if (node_is_named(node, NODE_BINARY, "*"))
        return has_such_operand(search, node);
    return node_is_named(node, NODE_BINARY, "%") || node_is_named(node, NODE_BINARY, "&")
           || node_is_named(node, NODE_BINARY, "<<");
}

static void follow_arguments(Trace *trace, const Node *call, size_t count)
{
    for (size_t i = 0; i < count && call_argument(call, i); i++)
        follow(trace, call_argument(call, i), false);
}

// Whatever an object of the class is made from may end up in a member, or in a call of it.
static void follow_objects(Trace *trace, const Node *class)
{
    NodeVec mentions = node_var(class) ? class->var->mentions : (NodeVec){0};
    FOR_EACH(mention, mentions) {
        const Node *maker = (*mention)->parent;
        if (node_contains(class, maker))
            continue;
        if (node_is(maker, NODE_VARIABLE) && !node_child(maker, ROLE_ARGUMENT)
            && !node_child(maker, ROLE_VALUE))
            note_unknown(trace, maker);
        FOR_ROLE(argument, maker, ROLE_ARGUMENT)
            follow(trace, argument, false);
        follow(trace, node_child(maker, ROLE_VALUE), false);
    }
}

static void follow_use(Trace *trace, const Node *callable, size_t position)
{
    const Node *call = callable->parent;
    if (callable->role == ROLE_CALLEE)
        follow(trace, call_argument(call, position), false);
    else if (callable->role == ROLE_ARGUMENT && search_calls(trace->search, "range_loops", call))
        follow_arguments(trace, call, RANGE_ARGUMENTS);
    else if (node_function(callable))
        note_unknown(trace, call);
}

static void follow_parameter(Trace *trace, const Node *parameter)
{
    const Node *function = parameter->parent;
    size_t position = 0;
    for (const Node *each = node_child(function, ROLE_PARAMETER); each && each != parameter;
         each = node_next_in_role(each))
        position++;
    NodeVec uses = function_uses(trace->search->arena, trace->search->unit, function);
    const Node *unknown_before = trace->sources.unknown;
    size_t seen_before = trace->seen.count;
    // One caller that is understood is enough to show a fault.
    bool is_one_understood = false;
    FOR_EACH(use, uses) {
        trace->sources.unknown = NULL;
        trace->seen.count = seen_before;
        follow_use(trace, *use, position);
        is_one_understood |= !trace->sources.unknown;
    }
    if (unknown_before || is_one_understood)
        trace->sources.unknown = unknown_before;
}

static void follow_definitions(Trace *trace, const Var *var, bool may_round)
{
    DefinitionVec definitions = var_definitions(trace->search->body.codebase, var);
    FOR_EACH(definition, definitions) {
        const Node *target = definition->target;
        if (target->kind == NODE_PARAMETER
            || (stepper_in(target->parent).var && loop_around(target)))
            continue;
        follow(trace, definition->value, may_round);
        FOR_ROLE(argument, target, ROLE_ARGUMENT)
            follow(trace, argument, may_round);
        bool is_filled_otherwise =
            !definition->value && !node_child(target, ROLE_ARGUMENT) && definitions.count == 1;
        if (is_filled_otherwise || node_child(target, ROLE_SIZE))
            note_unknown(trace, target);
    }
}

// Whether the code around `part` may single out the lengths that fill whole vectors.
static bool may_single_out(const LoopSearch *search, const Node *part)
{
    const Node *user = part->parent;
    if (node_is_named(user, NODE_BINARY, "%") || node_is_named(user, NODE_BINARY, "&"))
        return !search_value(search, part)->is_pointer;
    if (node_is_named(user, NODE_BINARY, "==") || node_is_named(user, NODE_BINARY, "!=")) {
        // A qualified name is more likely a dtype or a layout than a size.
        return has_such_operand(search, user) && !str_contains(node_text(user), S("::"));
    }
    return part->role == ROLE_ARGUMENT && !search_calls(search, "plain_calls", user);
}

// A test or a check that may let only some lengths through; NULL if the mention is in none.
static const Node *guard_around(const LoopSearch *search, const Node *mention)
{
    const Node *statement = node_statement(mention);
    const Node *subject =
        node_is(statement, NODE_SWITCH) ? node_child(statement, ROLE_VALUE) : NULL;
    if (subject && str_is(search_value(search, subject)->type, "int"))
        return subject;
    const Node *guard = NULL;
    for (const Node *part = mention; part && part != statement; part = part->parent) {
        if (part->role == ROLE_CONDITION || search_calls(search, "without_effect", part->parent))
            return guard;
        if (may_single_out(search, part))
            guard = part->parent;
    }
    return NULL;
}

static void follow_variable(Trace *trace, const Var *var, bool may_round)
{
    const Node *declaration = var->declaration;
    bool is_value = declaration->kind == NODE_VARIABLE || declaration->kind == NODE_CAPTURE
                    || declaration->role == ROLE_PARAMETER;
    if (!is_value || is_seen(trace, declaration))
        return;
    VEC_PUSH(trace->search->arena, &trace->seen, declaration);
    const Node *class = node_enclosing(declaration, NODE_CLASS);
    if (class)
        follow_objects(trace, class);
    if (declaration->role == ROLE_PARAMETER)
        follow_parameter(trace, declaration);
    if (!class || node_function(declaration))
        follow_definitions(trace, var, may_round);
    FOR_EACH(mention, var->mentions) {
        if (!node_contains(trace->search->loop, *mention))
            note_unknown(trace, guard_around(trace->search, *mention));
    }
}

static bool is_understood(const LoopSearch *search, const Node *node, bool may_round)
{
    if (node->kind == NODE_BINARY)
        return may_round || !rounds(search, node);
    if (node->kind != NODE_CALL && node->kind != NODE_NAME)
        return node->kind != NODE_UNKNOWN && node->kind != NODE_LAMBDA;
    const Formula *value = search_value(search, node);
    if (value->has_width)
        return may_round && !value->unknowns;
    if (node->kind == NODE_NAME)
        return node->var || !node_is(node->parent, NODE_BINARY);
    return search_calls(search, "plain_calls", node) || search_calls(search, "data_pointers", node)
           || search_calls(search, "element_types", node) || node_is(node->first_child, NODE_TYPE)
           || node_is(node_var(node->first_child) ? node->first_child->var->declaration : NULL,
                      NODE_CLASS);
}

// Only the making of the loop's own bound `may_round`: anywhere else that may be padding.
static void follow(Trace *trace, const Node *expression, bool may_round)
{
    if (!expression)
        return;
    if (trace->sources.parts.count == MAX_PARTS) {
        note_unknown(trace, expression);
        return;
    }
    VEC_PUSH(trace->search->arena, &trace->sources.parts, expression);
    FOR_DESCENDANT(part, expression) {
        if (!is_understood(trace->search, part, may_round))
            note_unknown(trace, part);
        if (part->var)
            follow_variable(trace, part->var, may_round);
    }
}

Sources search_length_sources(const LoopSearch *search, bool may_round)
{
    Trace trace = {search};
    const Node *loop = search->loop;
    const Node *bound =
        node_child(loop, node_is(loop, NODE_FOR_EACH) ? ROLE_VALUE : ROLE_CONDITION);
    if (!bound)
        note_unknown(&trace, loop);
    follow(&trace, bound, may_round);
    return trace.sources;
}

Sources search_buffer_sources(const LoopSearch *search)
{
    Trace trace = {search};
    FOR_DESCENDANT(part, node_child(search->loop, ROLE_BODY)) {
        if (part->var && !node_contains(search->loop, part->var->declaration)
            && search_value(search, part)->is_pointer)
            follow_variable(&trace, part->var, false);
    }
    return trace.sources;
}
