#include "engine/model/python/module.h"

#include "engine/syntax/python/scopes.h"

static void add_exports(Arena *arena, PythonModule *module, const Node *value)
{
    if (node_is(value, NODE_STRING) && !node_has(value, FLAG_FORMATTED)) {
        map_put(arena, &module->exports, value->name, value);
    } else if (node_is(value, NODE_LIST) || node_is(value, NODE_TUPLE)
               || node_is_named(value, NODE_BINARY, "+")) {
        FOR_CHILD(part, value)
            add_exports(arena, module, part);
    } else {
        module->exports_unknown = true;
    }
}

static void read_export_list(Arena *arena, PythonModule *module, const Node *mention)
{
    const Node *parent = mention->parent;
    if (parent->kind == NODE_ASSIGN && mention->role == ROLE_TARGET) {
        module->has_export_list = true;
        add_exports(arena, module, node_child(parent, ROLE_VALUE));
    } else if (node_is_named(parent, NODE_MEMBER, "append")
               || node_is_named(parent, NODE_MEMBER, "extend")) {
        add_exports(arena, module, call_argument(parent->parent, 0));
    }
}

static PythonModule *read_module(Arena *arena, const Tree *tree)
{
    PythonModule *module = NEW(arena, PythonModule);
    module->tree = tree;
    for (const Node *node = tree->root; node;) {
        if (node->var && node->var->scope == tree->root)
            map_put(arena, &module->vars, node->var->name, node->var);
        if (node_is_named(node, NODE_IMPORT_NAME, "*"))
            VEC_PUSH(arena, &module->star_imports, node);
        if (node_is_named(node, NODE_NAME, "__all__"))
            read_export_list(arena, module, node);
        // A `global` statement lets a function bind a name of the module.
        bool is_closed =
            node->kind == NODE_FUNCTION && !str_contains(node_text(node), S("global "));
        node = is_closed ? node_walk_past(node, tree->root) : node_walk(node, tree->root);
    }
    return module;
}

static void *new_module_cache(Codebase *codebase)
{
    return NEW(codebase->arena, Map);
}

const PythonModule *python_module(Codebase *codebase, Str path)
{
    const Tree *tree = codebase_tree(codebase, path);
    if (!tree)
        return NULL;
    Map *cache = codebase_model(codebase, new_module_cache);
    PythonModule *module = map_get_pointer(cache, tree);
    if (!module) {
        module = read_module(codebase->arena, tree);
        map_put_pointer(codebase->arena, cache, tree, module);
    }
    return module;
}

static bool may_import_star(Str text)
{
    while (str_cut(NULL, &text, text, S("import"))) {
        size_t at = 0;
        while (at < text.len && strchr(" \t\\\r\n", text.ptr[at]))
            at++;
        if (at < text.len && text.ptr[at] == '*')
            return true;
    }
    return false;
}

bool python_module_cannot_supply(Codebase *codebase, Str path, Str name)
{
    Str text = {0};
    return codebase_text(&text, codebase, path) && !codebase_has_word(codebase, path, name)
           && !may_import_star(text);
}

bool python_module_is_dynamic(Codebase *codebase, Str path)
{
    Str text = {0};
    if (!codebase_text(&text, codebase, path))
        return false;
    StrVec markers = setting_texts(codebase->rules->settings, "python.dynamic_markers");
    FOR_EACH(marker, markers) {
        if (str_contains(text, *marker))
            return true;
    }
    return false;
}

static bool gives_value(const Node *node)
{
    if (!python_binds_name(node))
        return false;
    return !node_is(node->parent, NODE_ASSIGN) || node_child(node->parent, ROLE_VALUE);
}

// Whether `later` stands in an `except` or `else` of the statement that holds `earlier`.
static bool is_fallback_for(const Node *later, const Node *earlier)
{
    for (const Node *arm = later; arm->parent; arm = arm->parent) {
        bool is_alternative =
            arm->role == ROLE_HANDLER || (arm->role == ROLE_ELSE && arm->parent->kind == NODE_IF);
        if (is_alternative && earlier->first_token >= arm->parent->first_token
            && earlier->first_token < arm->first_token)
            return true;
    }
    return false;
}

const Node *python_binding_before(const Var *var, uint32_t token)
{
    if (var->declaration->first_token >= token)
        return NULL;
    const Node *binding = gives_value(var->declaration) ? var->declaration : NULL;
    FOR_EACH(mention, var->rebindings) {
        if ((*mention)->first_token >= token)
            break;
        if (gives_value(*mention) && !(binding && is_fallback_for(*mention, binding)))
            binding = *mention;
    }
    return binding;
}

size_t python_binding_count(const Var *var)
{
    size_t count = gives_value(var->declaration);
    FOR_EACH(mention, var->rebindings)
        count += gives_value(*mention);
    return count;
}

static bool is_sequence(const Node *node)
{
    return node_is(node, NODE_TUPLE) || node_is(node, NODE_LIST);
}

const Node *python_assigned_value(const Node *target)
{
    const Node *parent = node_parent(target);
    if (node_is_named(parent, NODE_ASSIGN, "=") || node_is_named(parent, NODE_ASSIGN, ":="))
        return target->role == ROLE_TARGET ? node_child(parent, ROLE_VALUE) : NULL;
    const Node *values = is_sequence(parent) ? python_assigned_value(parent) : NULL;
    if (!is_sequence(values))
        return NULL;
    const Node *value = values->first_child;
    for (const Node *each = parent->first_child; value; each = each->next, value = value->next) {
        if (each->kind == NODE_STARRED || value->kind == NODE_STARRED)
            return NULL;
        if (each == target)
            break;
    }
    return value;
}
