#include "engine/model/ownership/disposal.h"

#include <ctype.h>

#include "engine/model/cpp/value_type.h"
#include "engine/model/flow/callees.h"
#include "engine/model/flow/shapes.h"

enum {
    MOST_CALLEE_MENTIONS = 256, // looked at for one answer
};

typedef struct {
    Codebase *codebase;
    Str path;
    size_t fuel;
} Question;

static Disposal dispose(Question *question, const Node *value);

// The outermost expression that still points into the same block.
static const Node *outermost_pointer(const Node *value)
{
    for (;;) {
        value = outermost_same_value(value);
        const Node *parent = value->parent;
        bool is_placement = node_is(parent, NODE_NEW) && value->role == ROLE_LAUNCH;
        if (!is_placement && !node_is_named(parent, NODE_BINARY, "+")
            && moved_operand(parent) != value)
            return value;
        value = parent;
    }
}

const Node *disposal_holder(const Node *value)
{
    value = outermost_pointer(value);
    const Node *parent = value->parent;
    if (node_is(parent, NODE_VARIABLE) && value->role != ROLE_SIZE)
        return parent;
    if (node_is(parent, NODE_CALL) && parent->role == ROLE_INITIALIZER)
        return node_child(parent, ROLE_CALLEE);
    bool is_assigned = node_is_named(parent, NODE_ASSIGN, "=") && value->role == ROLE_VALUE;
    return is_assigned ? node_child(parent, ROLE_TARGET) : NULL;
}

static bool is_raw_local(Codebase *codebase, const Node *holder)
{
    const Var *var = holder->kind == NODE_MEMBER ? NULL : holder->var;
    if (!var_owner(var))
        return false;
    Type type = var_type(var);
    if (type.flags & (FLAG_REFERENCE | FLAG_ARRAY))
        return false;
    if (str_is(type.name, "auto"))
        return !type_is_smart_pointer(codebase->rules, variable_type(codebase, var));
    return (type.flags & FLAG_POINTER) || flow_lists(codebase, "resources.handle_types", type.name);
}

// `std::string text(p);` and `bool found = p;` take nothing over.
static bool only_looks(Codebase *codebase, const Node *holder)
{
    if (!holder->var)
        return false;
    Type type = var_type(holder->var);
    bool is_container = type_is_heavy(codebase->rules, type)
                        && !type_is_tensor(codebase->rules, type) && !node_has(holder, FLAG_BRACED);
    return type_is_plain_value(type)
           && (is_container || str_is(type.name, "bool")
               || flow_lists(codebase, "view_types", type.name));
}

const Var *local_around(const Node *holder)
{
    bool is_part = node_is(holder, NODE_INDEX)
                   || (node_is(holder, NODE_MEMBER) && !node_has(holder, FLAG_POINTER));
    const Var *var = is_part ? node_var(node_child(holder, ROLE_OBJECT)) : NULL;
    if (!var || !var_owner(var) || !node_is(var->declaration, NODE_VARIABLE))
        return NULL;
    Type type = var_type(var);
    bool has_own_storage =
        holder->kind == NODE_INDEX ? type.flags & FLAG_ARRAY : type_is_plain_value(type);
    return has_own_storage ? var : NULL;
}

bool may_release_by_itself(Codebase *codebase, const Var *local)
{
    Type type = var_type(local);
    const Node *class = type_class(type);
    if (!class)
        return !(type.flags & FLAG_POINTER)
               && !flow_lists(codebase, "resources.handle_types", type.name);
    FOR_CHILD(member, node_child(class, ROLE_BODY)) {
        if (member->kind == NODE_FUNCTION)
            return true;
    }
    return node_child(class, ROLE_BASE) || !node_child(class, ROLE_BODY);
}

// Whether the holder is, or is in, a plain local struct that lets go of nothing and goes nowhere.
static bool is_dead_end(Question *question, const Node *holder)
{
    const Var *local = holder->kind == NODE_VARIABLE ? holder->var : local_around(holder);
    if (!local || !var_owner(local) || !type_is_plain_value(var_type(local))
        || !type_class(var_type(local)) || may_release_by_itself(question->codebase, local))
        return false;
    FOR_EACH(mention, local->mentions) {
        const Node *part = (*mention)->role == ROLE_OBJECT ? (*mention)->parent : *mention;
        if (question->fuel == 0)
            return false;
        question->fuel--;
        if (dispose(question, part) != DISPOSAL_NONE)
            return false;
    }
    return true;
}

static bool is_deleter(Codebase *codebase, const Node *argument)
{
    if (node_is_named(argument, NODE_UNARY, "&"))
        argument = node_child(argument, ROLE_VALUE);
    const Var *var = node_var(argument);
    return node_is(argument, NODE_LAMBDA)
           || (var && node_is(node_child(var->declaration, ROLE_VALUE), NODE_LAMBDA))
           || (node_is(argument, NODE_NAME)
               && flow_lists(codebase, "resources.deleters", name_last_part(argument->name)));
}

static bool comes_with_deleter(Codebase *codebase, const Node *argument)
{
    FOR_ROLE(other, argument->parent, ROLE_ARGUMENT) {
        if (other != argument && is_deleter(codebase, other))
            return true;
    }
    return false;
}

// `from_blob` takes no function or address but a deleter, whatever that is called.
static bool is_given_function(Codebase *codebase, const Node *call)
{
    FOR_ROLE(argument, call, ROLE_ARGUMENT) {
        const Var *var = argument->var;
        bool is_callable = var
                           && (node_is(var->declaration, NODE_FUNCTION)
                               || type_is_of(codebase->rules, var_type(var), "callable"));
        if (is_callable
            || (node_is_named(argument, NODE_UNARY, "&") && argument != call_argument(call, 0)))
            return true;
    }
    return false;
}

static bool constructs(const Node *call)
{
    const Node *callee = node_child(call, ROLE_CALLEE);
    const Node *declaration = node_var(callee) ? callee->var->declaration : NULL;
    return node_has(call, FLAG_BRACED) || node_is(declaration, NODE_CLASS)
           || node_is(declaration, NODE_ALIAS);
}

// `return wrap(p);` in a function that returns an object.
static bool is_wrapped_and_returned(Codebase *codebase, const Node *call)
{
    Type returned = type_resolve(node_child(node_function(call), ROLE_TYPE));
    bool is_status = type_is_plain_value(returned)
                     && (flow_lists(codebase, "plain_types", returned.name)
                         || flow_lists(codebase, "resources.status_types", returned.name));
    bool is_built_anew =
        type_is_heavy(codebase->rules, returned) && !type_is_tensor(codebase->rules, returned);
    return node_is(call->parent, NODE_RETURN) && !is_status && !is_built_anew;
}

static Disposal parameter_disposal(Question *question, const Node *parameter)
{
    Type type = type_resolve(node_child(parameter, ROLE_TYPE));
    if (type_is_smart_pointer(question->codebase->rules, type))
        return DISPOSAL_HANDED;
    Disposal found = DISPOSAL_NONE;
    NodeVec mentions = parameter->var ? parameter->var->mentions : (NodeVec){0};
    FOR_EACH(mention, mentions) {
        if (question->fuel == 0)
            return DISPOSAL_HANDED;
        question->fuel--;
        Disposal disposal = dispose(question, *mention);
        if (disposal == DISPOSAL_HANDED)
            return disposal;
        found = disposal == DISPOSAL_RELEASED ? disposal : found;
    }
    return found;
}

// By convention a class starts with a capital, and a namespace does not.
static bool calls_method(const Node *call)
{
    Str qualifier = name_qualifier(call_name(call));
    bool may_be_inherited = !qualifier.len && !node_var(node_child(call, ROLE_CALLEE))
                            && node_child(node_enclosing(call, NODE_CLASS), ROLE_BASE);
    return call_receiver(call) || may_be_inherited
           || (qualifier.len && isupper((unsigned char)qualifier.ptr[0]));
}

static Disposal dispose_in_call(Question *question, const Node *argument)
{
    Codebase *codebase = question->codebase;
    const Node *call = argument->parent;
    if (calls_listed(codebase, call, "resources.releasing"))
        return DISPOSAL_RELEASED;
    if (calls_listed(codebase, call, "resources.borrowing") || node_child(call, ROLE_LAUNCH))
        return DISPOSAL_NONE;
    if (calls_listed(codebase, call, "resources.adopting_with_deleter"))
        return comes_with_deleter(codebase, argument) || is_given_function(codebase, call)
                   ? DISPOSAL_HANDED
                   : DISPOSAL_NONE;
    bool is_adopting_method = calls_method(call)
                              && (calls_listed(codebase, call, "container_stores")
                                  || calls_listed(codebase, call, "resources.adopting_methods"));
    if (constructs(call) || is_adopting_method || calls_listed(codebase, call, "resources.adopting")
        || comes_with_deleter(codebase, argument))
        return DISPOSAL_HANDED;

    bool has_body = false;
    NodeVec parameters = receiving_parameters(codebase, (Site){question->path, argument});
    Question inside = {codebase, {0}, question->fuel};
    FOR_EACH(parameter, parameters) {
        has_body |= node_child((*parameter)->parent, ROLE_BODY) != NULL;
        Disposal disposal = parameter_disposal(&inside, *parameter);
        question->fuel = inside.fuel;
        if (disposal != DISPOSAL_NONE)
            return disposal;
    }
    return !has_body && is_wrapped_and_returned(codebase, call) ? DISPOSAL_HANDED : DISPOSAL_NONE;
}

static Disposal dispose(Question *question, const Node *value)
{
    Codebase *codebase = question->codebase;
    const Node *holder = disposal_holder(value);
    if (holder && (only_looks(codebase, holder) || is_dead_end(question, holder)))
        return DISPOSAL_NONE;
    if (holder)
        return is_raw_local(codebase, holder) ? DISPOSAL_COPIED : DISPOSAL_HANDED;
    value = outermost_pointer(value);
    const Node *parent = value->parent;
    switch (parent->kind) {
    case NODE_DELETE:
        return DISPOSAL_RELEASED;
    case NODE_CALL:
        return value->role == ROLE_ARGUMENT ? dispose_in_call(question, value) : DISPOSAL_NONE;
    case NODE_MEMBER:
        return calls_listed(codebase, method_call_on(value), "resources.self_releasing")
                   ? DISPOSAL_HANDED
                   : DISPOSAL_NONE;
    case NODE_UNARY:
        if (str_is(parent->name, "*"))
            return node_is(parent->parent, NODE_RETURN)
                           && !type_is_plain_value(
                               type_resolve(node_child(node_function(parent), ROLE_TYPE)))
                       ? DISPOSAL_HANDED
                       : DISPOSAL_NONE;
        if (!str_is(parent->name, "&"))
            return DISPOSAL_NONE;
        return dispose(question, parent);
    case NODE_RETURN:
    case NODE_THROW:
    case NODE_LIST:
    case NODE_KEYWORD:
    case NODE_NEW:
    case NODE_CAPTURE:
    case NODE_FOR_EACH:
    case NODE_UNKNOWN:
        return DISPOSAL_HANDED;
    default:
        return DISPOSAL_NONE;
    }
}

Disposal disposal_of(Codebase *codebase, Site value)
{
    Question question = {codebase, value.path, MOST_CALLEE_MENTIONS};
    return dispose(&question, value.node);
}
