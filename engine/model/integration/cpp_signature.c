// A C++ kernel takes the schema's arguments in order, outputs last, each as a type of its kind.
#include "engine/model/cpp/expanded_tree.h"
#include "engine/model/integration/signature.h"
#include "engine/model/operators/entries.h"
#include "engine/syntax/type.h"

enum {
    DEEPEST_TYPE = 4,
};

typedef struct {
    Str element; // a key of `argument_types`; empty if the type is not known
    bool is_list;
    bool is_optional;
} Kind;

// From the schema's own spelling: `Tensor`, `int[2]?`.
static Kind schema_kind(const Yaml *cpp, Str type)
{
    Kind kind = {.is_list = str_contains(type, S("[")), .is_optional = str_ends_with(type, S("?"))};
    Str element;
    str_cut(&element, NULL, type, S("["));
    element = str_without_suffix(element, S("?"));
    const Yaml *same = yaml_get(setting(cpp, "equal_schema_types"), element);
    kind.element = same ? yaml_text(same) : element;
    return kind;
}

static Kind parameter_kind(const Yaml *cpp, Type type, unsigned depth)
{
    Str name = name_last_part(type.name);
    const Yaml *spelling = yaml_get(setting(cpp, "argument_types"), name);
    if (spelling)
        return schema_kind(cpp, yaml_text(spelling));
    bool is_optional = setting_lists(cpp, "optional_templates", name);
    bool is_list = setting_lists(cpp, "list_templates", name);
    if ((!is_optional && !is_list) || depth >= DEEPEST_TYPE)
        return (Kind){0};
    Kind kind = parameter_kind(cpp, type_argument(type, 0), depth + 1);
    kind.is_list |= is_list;
    kind.is_optional = is_optional;
    return kind;
}

static bool holds(const Yaml *cpp, const Node *parameter, const SchemaArgument *argument)
{
    Kind given = schema_kind(cpp, argument->type);
    Kind taken = parameter_kind(cpp, type_resolve(node_child(parameter, ROLE_TYPE)), 0);
    if (!taken.element.len)
        return true;
    return str_eq(given.element, taken.element) && given.is_list == taken.is_list
           && given.is_optional == taken.is_optional;
}

static SignatureFit fit_arguments(const Yaml *cpp, const Node *function,
                                  SchemaArgumentVec arguments)
{
    const Node *parameter = node_child(function, ROLE_PARAMETER);
    size_t count = node_count(function, ROLE_PARAMETER);
    // The dispatcher hands its keys to a kernel that asks for them first.
    if (setting_lists(cpp, "key_set_types",
                      name_last_part(node_name(node_child(parameter, ROLE_TYPE))))) {
        parameter = node_next_in_role(parameter);
        count--;
    }
    if (count != arguments.count)
        return (SignatureFit){SIGNATURE_COUNT, .arguments = arguments};
    FOR_EACH(argument, arguments) {
        if (!holds(cpp, parameter, argument))
            return (SignatureFit){SIGNATURE_KIND, argument, parameter, arguments};
        parameter = node_next_in_role(parameter);
    }
    return (SignatureFit){.arguments = arguments};
}

static bool returns_nothing(const Node *function)
{
    Type result = type_resolve(node_child(function, ROLE_TYPE));
    return str_is(result.name, "void") && type_is_plain_value(result);
}

const Node *cpp_adapter(Codebase *codebase, const Registration *registration)
{
    for (const Node *node = node_parent(registration->callable.node);
         node && node != registration->route.items[0]; node = node->parent) {
        if (node->kind == NODE_CALL
            && !setting_lists(layout_of(codebase)->cpp, "transparent_wrappers",
                              name_last_part(call_name(node))))
            return node;
    }
    return NULL;
}

const Node *cpp_hidden_parameter(const Node *function)
{
    const Tree *tree = function->tree;
    const Branch *outer = tree_branch_at(tree, node_line(function));
    FOR_ROLE(parameter, function, ROLE_PARAMETER) {
        bool is_macro =
            !parameter->name.len && name_is_macro(token_text(tree, parameter->first_token));
        if (is_macro || node_has(parameter, FLAG_VARIADIC)
            || tree_branch_at(tree, node_line(parameter)) != outer)
            return parameter;
    }
    return NULL;
}

// The same function with the project's macros expanded, if one stands among its parameters.
static Site with_parameters_spelled_out(Codebase *codebase, Site function)
{
    if (!cpp_hidden_parameter(function.node))
        return function;
    const Node *root = expanded_tree(codebase, function.path)->root;
    FOR_DESCENDANT(node, root) {
        if (node->kind == NODE_FUNCTION && str_eq(node->name, function.node->name)
            && node_line(node) == node_line(function.node))
            return (Site){function.path, node};
    }
    return function;
}

SignatureFit cpp_signature_fit(Codebase *codebase, const Node *function, const Schema *schema)
{
    const Yaml *cpp = layout_of(codebase)->cpp;
    SignatureFit fit = fit_arguments(cpp, function, schema->arguments);
    if (cpp_is_structured_kernel(codebase, function)) {
        // A project's own generator may or may not pass the precomputed values.
        SchemaArgumentVec precomputed = schema_kernel_arguments(codebase->arena, schema);
        return fit.fault ? fit_arguments(cpp, function, precomputed) : fit;
    }
    if (!fit.fault && returns_nothing(function) && schema->returns.len
        && !str_is(schema->returns, "()"))
        fit.fault = SIGNATURE_NO_RESULT;
    return fit;
}

// An entry that names no function takes the operator's structured kernel, whatever it is called.
static UnitVec unclaimed_structured_kernels(Codebase *codebase, const Registration *registration)
{
    UnitVec found = {0};
    const Schema *schema = registration_schema(codebase, registration);
    if (registration->function_name.len || registration->is_native || !schema->is_structured)
        return found;
    size_t structured_count = 0;
    SchemaVec family = aten_family(codebase_aten(codebase), registration->family);
    FOR_EACH(other, family)
        structured_count += (*other)->is_structured;
    UnitVec entries = operator_entry_units(codebase, registration->family);
    FOR_EACH(entry, entries) {
        if (structured_count == 1 && cpp_is_structured_kernel(codebase, (*entry)->node))
            VEC_PUSH(codebase->arena, &found, *entry);
    }
    return found;
}

SiteVec cpp_kernels_of(Codebase *codebase, Registration *registration)
{
    SiteVec functions = {0};
    UnitVec units = registration_units(codebase, registration);
    if (!units.count && registration->form == REGISTERED_IN_LIST)
        units = unclaimed_structured_kernels(codebase, registration);
    FOR_EACH(unit, units) {
        if ((*unit)->node->kind == NODE_FUNCTION)
            VEC_PUSH(codebase->arena, &functions,
                     with_parameters_spelled_out(codebase, (Site){(*unit)->path, (*unit)->node}));
    }
    if (node_is(registration->callable.node, NODE_LAMBDA))
        VEC_PUSH(codebase->arena, &functions, registration->callable);
    return functions;
}
