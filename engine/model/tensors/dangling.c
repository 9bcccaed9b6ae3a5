#include "engine/model/tensors/dangling.h"

#include "engine/model/cpp/aten_calls.h"
#include "engine/model/cpp/value_type.h"
#include "engine/model/flow/definitions.h"
#include "engine/model/flow/shapes.h"
#include "engine/model/tensors/contiguity.h"
#include "engine/model/tensors/values.h"

enum {
    MOST_EXPRESSIONS = 64, // looked at for one answer
};

static bool may_own_memory(Codebase *codebase, const Node *temporary, size_t *fuel);

// A function of this file that returns, by value, a tensor that it has made.
static bool returns_new_tensor(Codebase *codebase, const Node *function, size_t *fuel)
{
    if (!type_is_plain_value(type_resolve(node_child(function, ROLE_TYPE))))
        return false;
    FOR_CHILD(statement, node_child(function, ROLE_BODY)) {
        if (statement->kind != NODE_RETURN)
            continue;
        const Node *value = node_child(statement, ROLE_VALUE);
        if (var_owner(node_var(value)) && value->var->mentions.count == 1)
            value = resolved_value(codebase, value);
        return may_own_memory(codebase, value, fuel);
    }
    return false;
}

static bool call_may_own_memory(Codebase *codebase, const Node *call, size_t *fuel)
{
    const Var *callee = node_var(node_child(call, ROLE_CALLEE));
    if (callee && node_is(callee->declaration, NODE_FUNCTION))
        return returns_new_tensor(codebase, callee->declaration, fuel);
    if (str_is(call_name(call), "std::get"))
        return may_own_memory(codebase, call_argument(call, 0), fuel);
    if (call_allocates_tensor(codebase, call))
        return true;
    const Node *receiver = call_receiver(call);
    if (!receiver && !calls_listed(codebase, call, "tensors.computing"))
        return false;
    Str name = name_last_part(call_name(call));
    if (flow_lists(codebase, "tensors.copying", name) && !earlier_contiguous_call(codebase, call))
        return true;
    AtenResult result = !receiver || expression_is_tensor(codebase, receiver)
                            ? aten_call_result(codebase, call)
                            : ATEN_GIVES_OTHER;
    if (result == ATEN_GIVES_VIEW || flow_lists(codebase, "tensors.viewing", name))
        return may_own_memory(codebase, call_subject(codebase, call), fuel);
    if (flow_lists(codebase, "tensors.borrowing", name))
        return false;
    return !receiver || result != ATEN_GIVES_OTHER;
}

static bool may_own_memory(Codebase *codebase, const Node *temporary, size_t *fuel)
{
    if (*fuel == 0)
        return false;
    --*fuel;
    if (node_is(temporary, NODE_BINARY) || node_is_named(temporary, NODE_UNARY, "-"))
        return true;
    if (node_is(temporary, NODE_CONDITIONAL))
        return may_own_memory(codebase, node_child(temporary, ROLE_VALUE), fuel)
               || may_own_memory(codebase, node_child(temporary, ROLE_ELSE), fuel);
    return node_is(temporary, NODE_CALL) && call_may_own_memory(codebase, temporary, fuel);
}

static bool is_offset_or_cast(const Node *pointer)
{
    const Node *parent = pointer->parent;
    return outermost_same_value(pointer) != pointer || node_is_named(parent, NODE_BINARY, "+")
           || (node_is_named(parent, NODE_BINARY, "-") && pointer->role == ROLE_LEFT);
}

static bool is_kept(Codebase *codebase, const Node *pointer)
{
    while (is_offset_or_cast(pointer)) {
        pointer = pointer->parent;
        if (pointer->kind == NODE_CAST
            && !(type_resolve(node_child(pointer, ROLE_TYPE)).flags & FLAG_POINTER))
            return false;
    }
    bool is_field = false;
    while (node_is(pointer->parent, NODE_LIST) || node_is(pointer->parent, NODE_KEYWORD)) {
        pointer = pointer->parent;
        is_field = true;
    }
    const Node *parent = pointer->parent;
    if (parent->kind == NODE_CAPTURE)
        return lambda_timing(codebase, parent->parent) == RUNS_LATER
               && !call_taking(parent->parent);
    if (parent->kind == NODE_VARIABLE) {
        Type type = type_resolve(node_child(parent, ROLE_TYPE));
        // A container that is given two pointers copies what lies between them.
        bool is_aggregate =
            is_field
            || (node_has(parent, FLAG_BRACED) && !type_is_heavy(codebase->rules, type)
                && !flow_lists(codebase, "plain_types", type.name));
        return is_aggregate || (type.flags & (FLAG_POINTER | FLAG_ARRAY))
               || str_is(type.name, "auto");
    }
    if (parent->kind == NODE_CALL)
        return parent->role == ROLE_INITIALIZER
               || (call_receiver(parent) && calls_listed(codebase, parent, "storing_methods"));
    return parent->kind == NODE_RETURN
           || (node_is_named(parent, NODE_ASSIGN, "=") && pointer->role == ROLE_VALUE);
}

bool keeps_pointer_into_temporary(Codebase *codebase, const Node *call)
{
    const Node *temporary = call_receiver(call);
    size_t fuel = MOST_EXPRESSIONS;
    return temporary && !node_is(temporary, NODE_NAME)
           && calls_listed(codebase, call, "tensors.pointing") && is_kept(codebase, call)
           && may_own_memory(codebase, temporary, &fuel);
}
