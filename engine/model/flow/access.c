// A "place" is an expression that denotes the variable or a part of it. A "handle" is a pointer or
// iterator to such a part.
#include "engine/model/flow/access.h"

#include "engine/model/cpp/aten_calls.h"
#include "engine/model/cpp/value_type.h"
#include "engine/model/flow/callees.h"
#include "engine/model/flow/definitions.h"
#include "engine/model/flow/shapes.h"

enum {
    MOST_ALIAS_MENTIONS = 200,
};

typedef struct {
    Codebase *codebase;
    Str path;
    size_t alias_mentions;
} Question;

static Access place_access(Question *question, const Node *place);
static Access handle_access(Question *question, const Node *handle);

static Access stronger(Access a, Access b)
{
    return a > b ? a : b;
}

// What is done through a reference or handle is done to a part of the variable behind it.
static Access alias_access(Question *question, const Node *variable,
                           Access (*access)(Question *, const Node *))
{
    Access strongest = ACCESS_READ;
    FOR_ROLE(binding, variable, ROLE_ITEM)
        strongest = stronger(strongest, alias_access(question, binding, access));
    if (!variable->var)
        return strongest;
    NodeVec mentions = variable->var->mentions;
    FOR_EACH(mention, mentions) {
        if (++question->alias_mentions > MOST_ALIAS_MENTIONS)
            return stronger(strongest, ACCESS_ESCAPE);
        strongest = stronger(strongest, access(question, *mention));
    }
    return strongest > ACCESS_MODIFY ? ACCESS_MODIFY : strongest;
}

static Access binding_access(Question *question, const Node *variable)
{
    Type type = type_resolve(node_child(variable, ROLE_TYPE));
    if (!(type.flags & (FLAG_REFERENCE | FLAG_RVALUE_REFERENCE)) || (type.flags & FLAG_CONST))
        return ACCESS_READ;
    Access least = str_is(type.name, "auto") ? ACCESS_READ : ACCESS_PASS;
    return stronger(least, alias_access(question, variable, place_access));
}

static bool library_writes(Codebase *codebase, const Node *argument)
{
    const Node *call = argument->parent;
    if (call->kind != NODE_CALL)
        return false;
    if (calls_listed(codebase, call, "writes_every_argument"))
        return true;
    if (call_receiver(call) && !node_is_python(call))
        return false;
    if (is_aten_output(codebase, argument))
        return true;
    size_t position = argument_position(argument);
    if (position > 0
        && flow_lists(codebase, "execution_policies", node_name(call_argument(call, 0))))
        position--;
    return (position == 0 && calls_listed(codebase, call, "writes_first_argument"))
           || (position >= 1 && calls_listed(codebase, call, "writes_after_first_argument"))
           || (position >= 2 && calls_listed(codebase, call, "writes_after_second_argument"));
}

static Access parameter_access(const Node *parameter, bool is_handle)
{
    Type type = type_resolve(node_child(parameter, ROLE_TYPE));
    if (is_handle)
        return type.flags & FLAG_POINTEE_CONST ? ACCESS_READ
               : type.flags & FLAG_POINTER     ? ACCESS_ESCAPE
                                               : ACCESS_PASS;
    if (type.flags & FLAG_CONST)
        return ACCESS_READ;
    if (type.flags & FLAG_REFERENCE)
        return ACCESS_ESCAPE;
    return type.flags & FLAG_RVALUE_REFERENCE ? ACCESS_PASS : ACCESS_READ;
}

static bool library_reads(Codebase *codebase, const Node *call)
{
    if (call->kind != NODE_CALL)
        return type_is_heavy(codebase->rules, type_resolve(node_child(call, ROLE_TYPE)));
    if (calls_listed(codebase, call, "writes_first_argument")
        || calls_listed(codebase, call, "library_internals"))
        return false;
    if (!call_receiver(call))
        return call->role == ROLE_INITIALIZER || calls_listed(codebase, call, "reads_arguments");
    return calls_listed(codebase, call, "storing_methods")
           || calls_listed(codebase, call, "iterator_methods")
           || calls_listed(codebase, call, "searching_methods")
           || type_is_heavy(codebase->rules, expression_type(codebase, call_receiver(call)));
}

static Access argument_access(Question *question, const Node *argument, bool is_handle)
{
    Codebase *codebase = question->codebase;
    if (node_is_python(argument))
        return ACCESS_READ;
    if (moved_operand(argument->parent))
        return is_handle ? ACCESS_PASS : ACCESS_MOVE;
    if (!is_handle && calls_listed(codebase, argument->parent, "range_functions"))
        return handle_access(question, argument->parent);
    if (!is_handle && calls_listed(codebase, argument->parent, "part_functions"))
        return place_access(question, argument->parent);
    if (library_writes(codebase, argument))
        return ACCESS_MODIFY;
    if (library_reads(codebase, argument->parent))
        return ACCESS_READ;
    NodeVec parameters = receiving_parameters(codebase, (Site){question->path, argument});
    Access strongest = parameters.count ? ACCESS_READ : ACCESS_PASS;
    FOR_EACH(parameter, parameters)
        strongest = stronger(strongest, parameter_access(*parameter, is_handle));
    return strongest;
}

static Access member_access(Question *question, const Node *member)
{
    Codebase *codebase = question->codebase;
    if (member->role != ROLE_CALLEE)
        return place_access(question, member);
    if (flow_lists(codebase, "modifying_methods", member->name)
        || flow_lists(codebase, "storing_methods", member->name))
        return ACCESS_MODIFY;
    if (node_is_python(member))
        return ACCESS_READ;
    if (flow_lists(codebase, "part_methods", member->name))
        return place_access(question, member->parent);
    if (flow_lists(codebase, "pointer_methods", member->name))
        return stronger(ACCESS_PASS, handle_access(question, member->parent));
    if (flow_lists(codebase, "iterator_methods", member->name))
        return handle_access(question, member->parent);
    if (flow_lists(codebase, "tensors.describing", member->name))
        return ACCESS_READ;
    Type type = expression_type(codebase, node_child(member, ROLE_OBJECT));
    return type_is_heavy(codebase->rules, type) ? ACCESS_READ : ACCESS_PASS;
}

static Access handle_access(Question *question, const Node *handle)
{
    const Node *parent = handle->parent;
    if (handle->role == ROLE_TARGET && handle->kind == NODE_CALL)
        return ACCESS_MODIFY;
    if (handle->role == ROLE_ARGUMENT
        && calls_listed(question->codebase, parent, "iterator_functions"))
        return handle_access(question, parent);
    if (handle->role == ROLE_ARGUMENT)
        return argument_access(question, handle, true);
    switch (parent->kind) {
    case NODE_MEMBER:
        return member_access(question, parent);
    case NODE_INDEX:
        return handle->role == ROLE_OBJECT ? place_access(question, parent) : ACCESS_READ;
    case NODE_UNARY:
        return str_is(parent->name, "*") ? place_access(question, parent) : ACCESS_READ;
    case NODE_BINARY:
        if (!str_is(parent->name, "+") && !str_is(parent->name, "-"))
            return ACCESS_READ;
        return handle_access(question, parent);
    case NODE_CAST:
    case NODE_CONDITIONAL:
        return stronger(ACCESS_PASS, handle_access(question, parent));
    case NODE_VARIABLE:
        if (type_resolve(node_child(parent, ROLE_TYPE)).flags & FLAG_POINTEE_CONST)
            return ACCESS_READ;
        return stronger(ACCESS_PASS, alias_access(question, parent, handle_access));
    default:
        return ACCESS_PASS;
    }
}

// Whether `*place`, `place[i]` and `place->x` lie outside the variable.
static bool points_elsewhere(const Question *question, const Node *place)
{
    if (node_is_python(place))
        return false;
    Type type = expression_type(question->codebase, place);
    return ((type.flags & FLAG_POINTER) && !(type.flags & FLAG_ARRAY))
           || type_is_smart_pointer(question->codebase->rules, type);
}

static Access index_access(Question *question, const Node *place)
{
    if (place->role != ROLE_OBJECT || points_elsewhere(question, place))
        return ACCESS_READ;
    Codebase *codebase = question->codebase;
    if (!node_is_python(place)
        && flow_lists(codebase, "growing_when_indexed", expression_type(codebase, place).name))
        return ACCESS_MODIFY;
    return place_access(question, place->parent);
}

static Access unary_access(Question *question, const Node *place)
{
    Str operation = place->parent->name;
    if (str_is(operation, "++") || str_is(operation, "--"))
        return ACCESS_MODIFY;
    if (str_is(operation, "&"))
        return ACCESS_ESCAPE;
    if (str_is(operation, "sizeof"))
        return ACCESS_NONE;
    if (str_is(operation, "*") && !points_elsewhere(question, place))
        return place_access(question, place->parent);
    return ACCESS_READ;
}

static Access cast_access(Question *question, const Node *cast)
{
    Type type = type_resolve(node_child(cast, ROLE_TYPE));
    if (type.flags & FLAG_RVALUE_REFERENCE)
        return ACCESS_MOVE;
    if (type.flags & FLAG_REFERENCE)
        return stronger(ACCESS_PASS, place_access(question, cast));
    return str_is(type.name, "void") && type_is_plain_value(type) ? ACCESS_NONE : ACCESS_READ;
}

// `stream >> text`, as opposed to a shift.
static bool is_extracted_into(const Question *question, const Node *place)
{
    return str_is(place->parent->name, ">>") && place->role == ROLE_RIGHT && !node_is_python(place)
           && type_is_heavy(question->codebase->rules, expression_type(question->codebase, place));
}

static Access place_access(Question *question, const Node *place)
{
    const Node *parent = place->parent;
    if (place->role == ROLE_TARGET)
        return ACCESS_MODIFY;
    if (parent->kind == NODE_VARIABLE && binding_access(question, parent) > ACCESS_READ)
        return ACCESS_ESCAPE;
    if (place->role == ROLE_ARGUMENT)
        return argument_access(question, place, false);
    switch (parent->kind) {
    case NODE_MEMBER:
        if (node_has(parent, FLAG_POINTER) && points_elsewhere(question, place))
            return ACCESS_READ;
        return member_access(question, parent);
    case NODE_INDEX:
        return index_access(question, place);
    case NODE_UNARY:
        return unary_access(question, place);
    case NODE_CAST:
        return cast_access(question, parent);
    case NODE_BINARY:
        return is_extracted_into(question, place) ? ACCESS_MODIFY : ACCESS_READ;
    case NODE_CONDITIONAL:
        return place->role == ROLE_CONDITION ? ACCESS_READ : place_access(question, parent);
    case NODE_FOR_EACH:
        if (node_is_python(place) || !node_child(parent, ROLE_TARGET))
            return ACCESS_READ;
        return binding_access(question, node_child(parent, ROLE_TARGET));
    case NODE_TUPLE:
        return parent->role == ROLE_TARGET ? ACCESS_MODIFY : ACCESS_READ;
    case NODE_KEYWORD:
        return flow_lists(question->codebase, "output_keywords", parent->name) ? ACCESS_MODIFY
                                                                               : ACCESS_READ;
    case NODE_DELETE:
        return node_is_python(place) ? ACCESS_MODIFY : ACCESS_READ;
    case NODE_CAPTURE:
        return node_has(parent, FLAG_REFERENCE) ? ACCESS_ESCAPE : ACCESS_READ;
    case NODE_UNKNOWN:
        return ACCESS_PASS;
    case NODE_TYPE:
    case NODE_GLOBAL:
        return ACCESS_NONE;
    default:
        return ACCESS_READ;
    }
}

Access access_at(Codebase *codebase, Site mention)
{
    const Node *node = mention.node;
    if (!node || !node->parent || node->kind == NODE_TYPE)
        return ACCESS_NONE;
    if (node->kind == NODE_CAPTURE && !node_defines(node))
        return node_has(node, FLAG_REFERENCE) ? ACCESS_NONE : ACCESS_READ;
    if (node_defines(node)) {
        const Node *parent = node->parent;
        bool is_update = parent->kind == NODE_UNARY
                         || (parent->kind == NODE_ASSIGN && !definition_at(node).is_exact);
        return is_update ? ACCESS_MODIFY : ACCESS_WRITE;
    }
    Question question = {.codebase = codebase, .path = mention.path};
    return place_access(&question, node);
}

Access access_of(Codebase *codebase, const Node *mention)
{
    return access_at(codebase, (Site){.node = mention});
}

static void *new_access_cache(Codebase *codebase)
{
    return NEW(codebase->arena, Map);
}

Access var_access(Codebase *codebase, const Var *var)
{
    if (!var)
        return ACCESS_NONE;
    Map *cache = codebase_model(codebase, new_access_cache);
    Access *strongest = map_get_pointer(cache, var);
    if (strongest)
        return *strongest;
    strongest = NEW(codebase->arena, Access);
    NodeVec mentions = var->mentions;
    FOR_EACH(mention, mentions)
        *strongest = stronger(*strongest, access_of(codebase, *mention));
    map_put_pointer(codebase->arena, cache, var, strongest);
    return *strongest;
}

bool var_is_modified(Codebase *codebase, const Var *var)
{
    return var_access(codebase, var) >= ACCESS_ESCAPE;
}
