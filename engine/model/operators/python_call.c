#include "engine/model/operators/python_call.h"

#include "engine/model/python/names.h"

static const Yaml *python_settings(Codebase *codebase)
{
    return setting(layout_of(codebase)->settings, "python");
}

static bool is_library_function(Codebase *codebase, const Node *call)
{
    Str name = python_qualified_name(codebase->arena, node_child(call, ROLE_CALLEE));
    return setting_lists(python_settings(codebase), "impl_functions", name)
           || setting_lists(python_settings(codebase), "define_functions", name);
}

bool python_call_registers(Codebase *codebase, const Node *call)
{
    const Yaml *settings = python_settings(codebase);
    if (!node_is(call, NODE_CALL) || !node_child(call, ROLE_ARGUMENT)
        || !setting_lists(settings, "markers", call_name(call)))
        return false;
    return is_library_function(codebase, call)
           || (call_receiver(call) && setting_lists(settings, "methods", call_name(call)));
}

// By position, or by any of the keywords that a setting lists.
static Constant argument(Codebase *codebase, Constant call, size_t position, const char *keywords)
{
    const Node *node = call_argument(call.site.node, position);
    StrVec names = setting_texts(python_settings(codebase), keywords);
    FOR_EACH(name, names)
        node = node ? node : call_keyword(call.site.node, *name);
    return constant_beside(call, node);
}

// The call `Library(namespace, kind, key)` that made the object; no node if it is unknown.
static Constant library_creation(Codebase *codebase, Constant library)
{
    Constant made = constant_resolve(codebase, library);
    const Node *declaration = node_var(made.site.node) ? made.site.node->var->declaration : NULL;
    if (node_is(declaration, NODE_PARAMETER))
        made =
            constant_resolve(codebase, constant_beside(made, node_child(declaration, ROLE_VALUE)));
    bool is_library =
        setting_lists(python_settings(codebase), "library_classes", call_name(made.site.node));
    return is_library ? made : (Constant){0};
}

// Also `torch.ops.aten.add.Tensor`, whose `default` overload has no name.
static Str schema_text(Codebase *codebase, Constant name)
{
    Str text;
    if (constant_string(&text, codebase, name))
        return text;
    const Node *node = constant_substitute(codebase, name).site.node;
    Str qualified = python_qualified_name(codebase->arena, node);
    Str prefix = setting_text(python_settings(codebase), "operator_prefix");
    Str library;
    if (!str_starts_with(qualified, prefix)
        || !str_cut(&library, &text, str_without_prefix(qualified, prefix), S(".")))
        return S("");
    text = str_without_suffix(text, S(".default"));
    return str_format(codebase->arena, "%.*s::%.*s", STR_ARG(library), STR_ARG(text));
}

static Str key_text(Codebase *codebase, Constant key, Constant library, bool is_function)
{
    const Yaml *settings = python_settings(codebase);
    if (!key.site.node && !library.site.node)
        return S("");
    if (!key.site.node)
        key = argument(codebase, library, 2, "key_keywords");
    Str text = {0};
    if (key.site.node && !constant_string(&text, codebase, key))
        return S("");
    if (!text.len)
        return setting_text(settings, "key_if_none");
    const Yaml *device = is_function ? yaml_get(setting(settings, "device_keys"), text) : NULL;
    return device ? yaml_text(device) : text;
}

// `getattr(ops, "cos")` and `globals()["cos"]` name a function too.
static Str function_name(Codebase *codebase, Constant function)
{
    const Node *node = function.site.node;
    Str name = {0};
    if (node_is(node, NODE_NAME) || node_is(node, NODE_MEMBER) || node_is(node, NODE_FUNCTION))
        return node->name;
    if (str_is(call_name(node), "getattr"))
        constant_string(&name, codebase, constant_beside(function, call_argument(node, 1)));
    else if (node_is(node, NODE_INDEX))
        constant_string(&name, codebase, constant_beside(function, node_child(node, ROLE_VALUE)));
    return name;
}

// A finding sits where the author wrote this name: the call, or its row in a table.
static Site place_of(Codebase *codebase, Constant call, Constant name)
{
    Site written = constant_substitute(codebase, name).site;
    if (!written.node || node_contains(call.site.node, written.node))
        return call.site;
    const Node *holder = written.node->parent;
    if (holder->kind == NODE_CALL || holder->kind == NODE_PAIR
        || (holder->kind == NODE_TUPLE && holder->role == ROLE_ITEM))
        written.node = holder;
    return written;
}

// lib.impl(name, function, key), impl(lib, name, key), impl(qualified name, key, function)
Registration *python_call_registration(Codebase *codebase, Registration draft, Constant call,
                                       Site decorated)
{
    const Node *node = call.site.node;
    bool is_function = is_library_function(codebase, node);
    const Node *owner = is_function ? call_argument(node, 0) : call_receiver(node);
    Constant library = library_creation(codebase, constant_beside(call, owner));
    size_t first = is_function && library.site.node ? 1 : 0;
    Constant name = argument(codebase, call, first, "name_keywords");
    Constant key = argument(codebase, call, first + (is_function ? 1 : 2), "key_keywords");
    Constant function =
        argument(codebase, call, first + (is_function ? 2 : 1), "function_keywords");
    function = decorated.node ? (Constant){decorated} : constant_substitute(codebase, function);

    Site place = place_of(codebase, call, name);
    draft.path = place.path;
    draft.node = place.node;
    draft.callable = function.site;
    draft.function_name = function_name(codebase, function);
    constant_string(&draft.library, codebase, argument(codebase, library, 0, "namespace_keywords"));
    Registration *registration = registration_new(codebase, draft, schema_text(codebase, name));
    if (!setting_lists(python_settings(codebase), "defining", call_name(node))) {
        registration_set_key(codebase, registration, key_text(codebase, key, library, is_function));
        return registration;
    }
    registration->purpose = decorated.node ? PURPOSE_KERNEL : PURPOSE_DECLARATION;
    if (!registration->declared)
        registration->declared = schema_inferred(codebase->arena, registration->schema);
    return registration;
}

Registration *python_row_registration(Codebase *codebase, Registration draft, Site row)
{
    const Node *name = node_first_child(row.node);
    const Node *function = name ? name->next : NULL;
    const Node *table = node_parent(row.node);
    if (!node_is(row.node, NODE_TUPLE) || !node_is(name, NODE_STRING)
        || !(node_is(function, NODE_NAME) || node_is(function, NODE_MEMBER))
        || !(node_is(table, NODE_TUPLE) || node_is(table, NODE_LIST)))
        return NULL;
    draft.path = row.path;
    draft.node = row.node;
    draft.callable = (Site){row.path, function};
    draft.function_name = function->name;
    VEC_PUSH(codebase->arena, &draft.route, row.node);
    Registration *registration = registration_new(codebase, draft, name->name);
    Str mark = node_dotted_name(codebase->arena, function->next);
    bool is_autograd = setting_lists(python_settings(codebase), "autograd_marks", mark);
    StrVec keys =
        setting_texts(layout_of(codebase)->settings, is_autograd ? "autograd_keys" : "keys");
    registration_set_key(codebase, registration, keys.count ? keys.items[0] : S(""));
    return registration;
}
