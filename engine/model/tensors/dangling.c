#include "engine/model/tensors/dangling.h"

#include "engine/model/flow/shapes.h"
#include "engine/model/tensors/contiguity.h"
#include "engine/model/tensors/values.h"
#include "engine/syntax/type.h"

static bool may_own_memory(Codebase *codebase, const Node *temporary)
{
    if (node_is(temporary, NODE_BINARY) || node_is_named(temporary, NODE_UNARY, "-"))
        return true;
    if (node_is(temporary, NODE_CONDITIONAL))
        return may_own_memory(codebase, node_child(temporary, ROLE_VALUE))
               || may_own_memory(codebase, node_child(temporary, ROLE_ELSE));
    if (!node_is(temporary, NODE_CALL))
        return false;
    Str name = name_last_part(call_name(temporary));
    bool is_library =
        call_receiver(temporary) || calls_listed(codebase, temporary, "tensors.computing");
    if (call_allocates_tensor(codebase, temporary))
        return true;
    if (!is_library)
        return false;
    if (flow_lists(codebase, "tensors.copying", name)
        && !earlier_contiguous_call(codebase, temporary))
        return true;
    if (flow_lists(codebase, "tensors.viewing", name))
        return may_own_memory(codebase, call_subject(codebase, temporary));
    return !call_receiver(temporary) && !flow_lists(codebase, "tensors.borrowing", name);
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
    if (node_is(pointer->parent, NODE_LIST))
        pointer = pointer->parent;
    const Node *parent = pointer->parent;
    if (parent->kind == NODE_VARIABLE) {
        Type type = type_resolve(node_child(parent, ROLE_TYPE));
        return (type.flags & (FLAG_POINTER | FLAG_ARRAY)) || str_is(type.name, "auto");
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
    return temporary && !node_is(temporary, NODE_NAME)
           && calls_listed(codebase, call, "tensors.pointing") && is_kept(codebase, call)
           && may_own_memory(codebase, temporary);
}
