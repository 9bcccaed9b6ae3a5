#include "engine/model/tensors/values.h"

#include "engine/model/cpp/value_type.h"
#include "engine/model/flow/definitions.h"
#include "engine/model/flow/shapes.h"
#include "engine/model/python/names.h"

enum {
    MOST_EXPRESSIONS = 64, // looked at for one answer
};

static bool python_is_tensor(Codebase *codebase, const Node *expression, size_t *fuel);

static bool shows_tensor(Codebase *codebase, const Node *mention)
{
    if (node_is(mention->parent, NODE_MEMBER))
        return flow_lists(codebase, "tensors.telltale", mention->parent->name);
    const Node *call = call_taking(mention);
    return calls_listed(codebase, call, "tensors.imitating")
           && call_subject(codebase, call) == mention;
}

bool annotation_names_tensor(Codebase *codebase, const Node *annotation)
{
    FOR_DESCENDANT(part, annotation) {
        if (flow_lists(codebase, "tensors.annotations", part->name))
            return true;
    }
    return false;
}

// `torch.empty(n)` makes a tensor, although `x.empty()` only asks about one.
bool call_describes(Codebase *codebase, const Node *call)
{
    return calls_listed(codebase, call, "tensors.describing")
           && !call_allocates_tensor(codebase, call);
}

static bool is_annotated_as_tensor(Codebase *codebase, const Node *target)
{
    const Node *annotated = target->kind == NODE_PARAMETER ? target : target->parent;
    return annotation_names_tensor(codebase, node_child(annotated, ROLE_TYPE));
}

// A module has members such as `cuda` too, and so may the object of a method.
static bool is_module_or_self(const Var *var)
{
    const Node *declaration = var->declaration;
    const Node *method = declaration->parent;
    return declaration->kind == NODE_IMPORT_NAME
           || (node_is(node_parent(node_parent(method)), NODE_CLASS)
               && str_is(declaration->name, "self"));
}

static bool name_holds_tensor(Codebase *codebase, const Node *name, size_t *fuel)
{
    if (!name->var || is_module_or_self(name->var))
        return false;
    if (any_mention(codebase, name->var, shows_tensor))
        return true;
    DefinitionVec definitions = reaching_definitions(codebase, name);
    FOR_EACH(definition, definitions) {
        const Node *target = definition->target;
        bool is_named_so = target->kind == NODE_PARAMETER
                           && flow_lists(codebase, "tensors.parameter_names", target->name);
        if (is_named_so || is_annotated_as_tensor(codebase, target)
            || python_is_tensor(codebase, definition->value, fuel))
            return true;
    }
    return false;
}

static bool function_gives_tensor(Codebase *codebase, const Node *function, size_t *fuel)
{
    if (node_child(function, ROLE_TYPE))
        return annotation_names_tensor(codebase, node_child(function, ROLE_TYPE));
    FOR_CHILD(statement, node_child(function, ROLE_BODY)) {
        if (statement->kind == NODE_RETURN)
            return python_is_tensor(codebase, node_child(statement, ROLE_VALUE), fuel);
    }
    return false;
}

static bool call_gives_tensor(Codebase *codebase, const Node *call, size_t *fuel)
{
    const Var *callee = node_var(node_child(call, ROLE_CALLEE));
    if (callee && node_is(callee->declaration, NODE_FUNCTION))
        return function_gives_tensor(codebase, callee->declaration, fuel);
    if (call_describes(codebase, call) || calls_listed(codebase, call, "tensors.extracting")
        || calls_listed(codebase, call, "tensors.pointing")
        || calls_listed(codebase, call, "devices.leaving_torch"))
        return false;
    if (calls_listed(codebase, call, "tensors.producing_modules"))
        return true;
    if (calls_listed(codebase, call, "tensors.producing"))
        return !calls_listed(codebase, call, "tensors.not_producing");
    return call_receiver(call)
           && (shows_tensor(codebase, call_receiver(call)) || call_allocates_tensor(codebase, call)
               || python_is_tensor(codebase, call_receiver(call), fuel));
}

static bool python_is_tensor(Codebase *codebase, const Node *expression, size_t *fuel)
{
    if (!expression || *fuel == 0)
        return false;
    --*fuel;
    switch (expression->kind) {
    case NODE_NAME:
        return name_holds_tensor(codebase, expression, fuel);
    case NODE_CALL:
        return call_gives_tensor(codebase, expression, fuel);
    case NODE_MEMBER:
        return flow_lists(codebase, "tensors.viewing", expression->name)
               && python_is_tensor(codebase, node_child(expression, ROLE_OBJECT), fuel);
    case NODE_INDEX:
        return python_is_tensor(codebase, node_child(expression, ROLE_OBJECT), fuel);
    case NODE_BINARY:
    case NODE_UNARY:
    case NODE_CONDITIONAL:
        if (str_starts_with(expression->name, S("is")) || str_is(expression->name, "not"))
            return false;
        FOR_CHILD(operand, expression) {
            if (operand->role != ROLE_CONDITION && python_is_tensor(codebase, operand, fuel))
                return true;
        }
        return false;
    default:
        return false;
    }
}

bool expression_is_tensor(Codebase *codebase, const Node *expression)
{
    size_t fuel = MOST_EXPRESSIONS;
    if (node_is_python(expression))
        return python_is_tensor(codebase, expression, &fuel);
    return expression && type_is_tensor(codebase->rules, expression_type(codebase, expression));
}

bool call_allocates_tensor(Codebase *codebase, const Node *call)
{
    return calls_listed(codebase, call, "tensors.allocating");
}

const Node *call_subject(Codebase *codebase, const Node *call)
{
    const Node *receiver = call_receiver(call);
    bool is_module = node_is_python(receiver) && calls_listed(codebase, call, "tensors.computing");
    return receiver && !is_module ? receiver : call_argument(call, 0);
}

bool is_only_described(Codebase *codebase, const Node *value)
{
    const Node *parent = value->parent;
    if (node_is(parent, NODE_MEMBER))
        return flow_lists(codebase, "tensors.describing", parent->name)
               || flow_lists(codebase, "tensors.imitating", parent->name);
    const Node *call = call_taking(value);
    return calls_listed(codebase, call, "tensors.imitating") || call_describes(codebase, call);
}

static const Node *view_of_argument(Codebase *codebase, const Node *value)
{
    const Node *call = call_taking(value);
    if (!call)
        return NULL;
    bool is_view = call_subject(codebase, call) == value
                   && flow_lists(codebase, "tensors.viewing", name_last_part(call_name(call)));
    bool is_output = node_is(value->parent, NODE_KEYWORD)
                     && flow_lists(codebase, "output_keywords", value->parent->name);
    return is_view || is_output || calls_listed(codebase, call, "wrapping_calls") ? call : NULL;
}

const Node *carry_alias(Spread *spread, const Node *value)
{
    const Node *parent = value->parent;
    switch (parent->kind) {
    case NODE_MEMBER:
        if (!flow_lists(spread->codebase, "tensors.viewing", parent->name))
            return NULL;
        return parent->role == ROLE_CALLEE ? parent->parent : parent;
    case NODE_INDEX:
        return value->role == ROLE_OBJECT ? parent : NULL;
    case NODE_CONDITIONAL:
        return value->role == ROLE_CONDITION ? NULL : parent;
    case NODE_TUPLE:
    case NODE_LIST:
    case NODE_PAIR:
    case NODE_DICT:
    case NODE_CAST:
        return parent;
    default:
        return view_of_argument(spread->codebase, value);
    }
}
