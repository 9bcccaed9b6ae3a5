#include "engine/model/integration/python_callable.h"

#include "engine/model/operators/entries.h"
#include "engine/model/python/module.h"
#include "engine/model/python/names.h"

enum {
    DEEPEST_WRAPPING = 8,
};

static const Yaml *python_settings(Codebase *codebase)
{
    return setting(layout_of(codebase)->settings, "python");
}

static Site defined_function(Codebase *codebase, Str path, const Node *expression)
{
    PythonTarget target = python_resolve(codebase, path, expression);
    bool is_function = target.found == PYTHON_DEFINED && node_is(target.site.node, NODE_FUNCTION);
    return is_function ? target.site : (Site){0};
}

static bool is_parameter(const Node *name)
{
    return node_is(name, NODE_NAME) && name->var && node_is(name->var->declaration, NODE_PARAMETER);
}

static bool changes_keywords(const Node *node)
{
    const Node *object = node_child(node, ROLE_OBJECT);
    if (!is_parameter(object) || !node_has(object->var->declaration, FLAG_KEYWORDS))
        return false;
    return node->role == ROLE_TARGET || str_is(node->name, "pop") || str_is(node->name, "update")
           || str_is(node->name, "setdefault");
}

// `args = ...` or `kwargs = ...`
static bool replaces_arguments(const Node *node)
{
    return node->role == ROLE_TARGET && is_parameter(node)
           && (node_has(node->var->declaration, FLAG_VARIADIC)
               || node_has(node->var->declaration, FLAG_KEYWORDS));
}

static bool is_named_keyword(const Node *parameter)
{
    return node_has(parameter, FLAG_KEYWORD_ONLY) && !node_has(parameter, FLAG_KEYWORDS);
}

// Whether `call` hands on what its function gets by position and as `**kwargs`, in the same order.
static bool keeps_positions(const Node *call)
{
    const Node *parameter = node_child(node_function(call), ROLE_PARAMETER);
    FOR_ROLE(argument, call, ROLE_ARGUMENT) {
        if (argument->kind == NODE_KEYWORD)
            continue;
        while (is_named_keyword(parameter))
            parameter = node_next_in_role(parameter);
        const Node *name = argument->kind == NODE_STARRED ? argument->first_child : argument;
        if (!is_parameter(name) || name->var->declaration != parameter
            || node_child(parameter, ROLE_VALUE))
            return false;
        parameter = node_next_in_role(parameter);
    }
    while (is_named_keyword(parameter))
        parameter = node_next_in_role(parameter);
    return !parameter;
}

static void add_keywords_of(PythonCallable *callable, Arena *arena, const Node *call)
{
    FOR_ROLE(argument, call, ROLE_ARGUMENT) {
        if (argument->kind == NODE_KEYWORD)
            VEC_PUSH(arena, &callable->supplied, argument->name);
    }
    FOR_ROLE(parameter, node_function(call), ROLE_PARAMETER) {
        if (is_named_keyword(parameter) && !call_keyword(call, parameter->name))
            VEC_PUSH(arena, &callable->absorbed, parameter->name);
    }
}

// True only if the decorator is seen to return the function, or to call it and do no more to the
// arguments than to add or keep back named ones.
static bool follow_arguments(PythonCallable *callable, Arena *arena, const Node *decorator)
{
    bool is_seen = false;
    FOR_DESCENDANT(node, decorator) {
        if (changes_keywords(node) || replaces_arguments(node))
            return false;
        is_seen |=
            is_parameter(node) && (node->role == ROLE_CALLEE || node->parent->kind == NODE_RETURN);
        if (node->kind != NODE_CALL || !is_parameter(node_child(node, ROLE_CALLEE)))
            continue;
        if (!keeps_positions(node))
            return false;
        add_keywords_of(callable, arena, node);
    }
    return is_seen;
}

static void apply_decorator(PythonCallable *callable, Codebase *codebase, Site decorator)
{
    const Yaml *settings = python_settings(codebase);
    const Node *node = decorator.node;
    const Node *callee = node->kind == NODE_CALL ? node_child(node, ROLE_CALLEE) : node;
    StrVec supplied = setting_texts(yaml_get(setting(settings, "supplied_by"), callee->name), "");
    FOR_EACH(name, supplied)
        VEC_PUSH(codebase->arena, &callable->supplied, *name);
    if (setting_lists(settings, "operator_decorators", callee->name)
        || setting_lists(settings, "markers", callee->name)
        || setting_lists(settings, "transparent_decorators", callee->name))
        return;
    Site definition = defined_function(codebase, decorator.path, callee);
    if (!definition.node || !follow_arguments(callable, codebase->arena, definition.node))
        callable->obstacle = node;
}

// The one function or lambda that a factory returns; NULL if it may return anything else.
static const Node *returned_function(const Node *factory)
{
    const Node *found = NULL;
    FOR_DESCENDANT(node, factory) {
        if (node->kind != NODE_RETURN || node_function(node) != factory)
            continue;
        const Node *value = node_child(node, ROLE_VALUE);
        if (node_is(value, NODE_NAME) && value->var)
            value = value->var->declaration;
        if (found || !(node_is(value, NODE_FUNCTION) || node_is(value, NODE_LAMBDA)))
            return NULL;
        found = value;
    }
    return found;
}

// What a call hands on: the first argument of `partial`, or the function that a factory makes.
static Site unwrap_call(PythonCallable *callable, Codebase *codebase, Site call)
{
    if (!setting_lists(python_settings(codebase), "partial_functions", call_name(call.node))) {
        Site factory = defined_function(codebase, call.path, node_child(call.node, ROLE_CALLEE));
        return (Site){factory.path, returned_function(factory.node)};
    }
    const Node *function = call_argument(call.node, 0);
    FOR_ROLE(argument, call.node, ROLE_ARGUMENT) {
        if (argument->kind == NODE_STARRED)
            return (Site){0};
        if (argument->kind == NODE_KEYWORD)
            VEC_PUSH(codebase->arena, &callable->supplied, argument->name);
        else if (argument != function)
            callable->bound_count++;
    }
    return (Site){call.path, function};
}

static Site unwrap_name(Codebase *codebase, Site name)
{
    PythonTarget target = python_resolve(codebase, name.path, name.node);
    if (target.found != PYTHON_DEFINED)
        return (Site){0};
    if (target.site.node->kind == NODE_FUNCTION)
        return target.site;
    return (Site){target.site.path, python_assigned_value(target.site.node)};
}

PythonCallable python_callable(Codebase *codebase, Registration *registration)
{
    PythonCallable callable = {.bound_count = registration->passes_key_set};
    registration_units(codebase, registration);
    Site site = registration->function.node ? registration->function : registration->callable;
    for (unsigned depth = 0; site.node && depth < DEEPEST_WRAPPING; depth++) {
        if (site.node->kind == NODE_FUNCTION || site.node->kind == NODE_LAMBDA) {
            callable.function = site;
            break;
        }
        bool is_name = site.node->kind == NODE_NAME || site.node->kind == NODE_MEMBER;
        Site inner = {0};
        if (site.node->kind == NODE_CALL)
            inner = unwrap_call(&callable, codebase, site);
        else if (is_name)
            inner = unwrap_name(codebase, site);
        if (!inner.node && !is_name)
            callable.obstacle = site.node;
        site = inner;
    }
    FOR_ROLE(decorator, callable.function.node, ROLE_DECORATOR)
        apply_decorator(&callable, codebase, (Site){site.path, decorator});
    return callable;
}
