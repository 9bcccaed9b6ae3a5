#include "engine/model/operators/python_call.h"

#include "engine/model/python/names.h"

static const Yaml *python_settings(Codebase *codebase)
{
    return setting(layout_of(codebase)->settings, "python");
}

static bool is_listed_function(Codebase *codebase, const Node *callee, const char *list)
{
    Str name = python_qualified_name(codebase->arena, callee);
    return setting_lists(python_settings(codebase), list, name);
}

static bool is_library_function(Codebase *codebase, const Node *callee)
{
    return is_listed_function(codebase, callee, "impl_functions")
           || is_listed_function(codebase, callee, "define_functions");
}

// `impl` for `from torch.library import impl as register`.
static Str original_name(const Node *name)
{
    const Node *declaration = node_var(name) ? name->var->declaration : NULL;
    return node_is(declaration, NODE_IMPORT_NAME) ? declaration->name : name->name;
}

// By position, or by any of the keywords that a setting lists.
static Constant argument(Codebase *codebase, const PythonArguments *arguments, size_t position,
                         const char *keywords)
{
    return python_argument(arguments, position, setting_texts(python_settings(codebase), keywords));
}

static Constant library_argument(Codebase *codebase, Constant library, size_t position,
                                 const char *keywords)
{
    if (!library.site.node)
        return library;
    PythonArguments arguments = python_arguments(codebase, library);
    return argument(codebase, &arguments, position, keywords);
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

bool python_is_registrar(Codebase *codebase, Site name)
{
    const Yaml *settings = python_settings(codebase);
    const Node *node = name.node;
    if (!(node_is(node, NODE_NAME) || node_is(node, NODE_MEMBER)) || node->role == ROLE_TARGET
        || !setting_lists(settings, "markers", original_name(node)))
        return false;
    bool is_called = node->role == ROLE_CALLEE;
    if (is_called && !node_child(node->parent, ROLE_ARGUMENT))
        return false;
    if (is_library_function(codebase, node))
        return true;
    if (node->kind != NODE_MEMBER || !setting_lists(settings, "methods", node->name))
        return false;
    // A member that is only read may be any object's field.
    const Node *object = node_child(node, ROLE_OBJECT);
    bool is_bound_early =
        node == call_argument(node->parent, 0) && python_is_partial(codebase, node->parent);
    return is_called || is_bound_early
           || library_creation(codebase, (Constant){{name.path, object}}).site.node;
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

// Also `DispatchKey.CPU` and `DispatchKey.CPU.name`.
static bool read_key(Str *text, Codebase *codebase, Constant key)
{
    if (constant_string(text, codebase, key))
        return true;
    Str name = python_qualified_name(codebase->arena, constant_resolve(codebase, key).site.node);
    Str prefix = setting_text(python_settings(codebase), "key_prefix");
    *text = str_without_suffix(str_without_prefix(name, prefix), S(".name"));
    return str_starts_with(name, prefix);
}

static Str key_text(Codebase *codebase, Constant key, Constant library, bool is_function)
{
    const Yaml *settings = python_settings(codebase);
    if (!key.site.node && !library.site.node)
        return S("");
    if (!key.site.node)
        key = library_argument(codebase, library, 2, "key_keywords");
    Str text = {0};
    if (key.site.node && !read_key(&text, codebase, key))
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

static Site wrapped_function(Codebase *codebase, Constant function)
{
    FOR_DESCENDANT(node, function.bindings ? function.site.node : NULL) {
        if (node->kind != NODE_NAME || (node->role != ROLE_ARGUMENT && node->role != ROLE_CALLEE))
            continue;
        Site held = constant_substitute(codebase, constant_beside(function, node)).site;
        bool is_function = node_is(held.node, NODE_NAME) || node_is(held.node, NODE_MEMBER)
                           || node_is(held.node, NODE_FUNCTION);
        if (held.node != node && is_function)
            return held;
    }
    return (Site){0};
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
Registration *python_call_registration(Codebase *codebase, Registration draft,
                                       const PythonArguments *call, Site decorated)
{
    const Node *callee = call->callee.site.node;
    bool is_function = is_library_function(codebase, callee);
    Constant owner = is_function ? python_argument(call, 0, (StrVec){0})
                                 : constant_beside(call->callee, node_child(callee, ROLE_OBJECT));
    Constant library = library_creation(codebase, owner);
    size_t first = is_function && library.site.node ? 1 : 0;
    Constant name = argument(codebase, call, first, "name_keywords");
    Constant key = argument(codebase, call, first + (is_function ? 1 : 2), "key_keywords");
    Constant function =
        argument(codebase, call, first + (is_function ? 2 : 1), "function_keywords");
    function = decorated.node ? (Constant){decorated} : constant_substitute(codebase, function);

    Site place = place_of(codebase, call->call, name);
    draft.path = place.path;
    draft.node = place.node;
    draft.callable = function.site;
    draft.function_name = function_name(codebase, function);
    draft.wrapped = draft.function_name.len ? (Site){0} : wrapped_function(codebase, function);
    Constant key_set = argument(codebase, call, SIZE_MAX, "key_set_keywords");
    draft.passes_key_set = constant_truth(codebase, key_set) == TRUTH_YES;
    constant_string(&draft.library, codebase,
                    library_argument(codebase, library, 0, "namespace_keywords"));
    Registration *registration = registration_new(codebase, draft, schema_text(codebase, name));
    if (!setting_lists(python_settings(codebase), "defining", original_name(callee))) {
        bool is_key_hidden = !key.site.node && call->unspread.site.node;
        registration_set_key(codebase, registration,
                             is_key_hidden ? S("") : key_text(codebase, key, library, is_function));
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
