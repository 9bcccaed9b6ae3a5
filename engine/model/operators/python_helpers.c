#include "engine/model/operators/python_helpers.h"

#include "engine/model/python/names.h"

enum {
    MOST_ROUNDS = 8,
};

static bool is_local(const Var *var)
{
    return var && var->scope->kind != NODE_FILE && var->declaration->kind != NODE_IMPORT_NAME;
}

// The function itself, or the variable that a value is assigned to.
static const Node *defining_node(const Node *definition)
{
    if (definition->kind == NODE_FUNCTION)
        return node_is(definition->parent->parent, NODE_CLASS) ? NULL : definition;
    if (definition->role != ROLE_VALUE || !node_is_named(definition->parent, NODE_ASSIGN, "="))
        return NULL;
    const Node *target = node_child(definition->parent, ROLE_TARGET);
    return node_is(target, NODE_NAME) ? target : NULL;
}

static Helper *helper_under(const Walk *walk, const Node *name)
{
    const Var *var = name->var;
    if (is_local(var))
        return map_get_pointer(&walk->local_helpers, var);
    bool is_imported = var && var->declaration->kind == NODE_IMPORT_NAME;
    return map_get(&walk->helpers, is_imported ? var->declaration->name : name->name);
}

Helper *helper_named(const Walk *walk, Site name)
{
    if (!node_is(name.node, NODE_NAME) && !node_is(name.node, NODE_MEMBER))
        return NULL;
    Helper *helper = helper_under(walk, name.node);
    // Outside the back end, an equal name is too likely to be chance.
    if (helper && helper->is_lent
        && python_resolve(walk->codebase, name.path, name.node).site.node
               != defining_node(helper->site.node))
        return NULL;
    return helper;
}

Helper *helper_called(const Walk *walk, Site call_or_decorator)
{
    const Node *node = call_or_decorator.node;
    if (node->kind == NODE_CALL)
        return helper_named(walk, (Site){call_or_decorator.path, node_child(node, ROLE_CALLEE)});
    return node->role == ROLE_DECORATOR ? helper_named(walk, call_or_decorator) : NULL;
}

Helper *helper_defined_by(const Walk *walk, const Node *function_or_value)
{
    const Node *name = defining_node(function_or_value);
    Helper *helper = name ? helper_under(walk, name) : NULL;
    return helper && helper->site.node == function_or_value ? helper : NULL;
}

bool leads_to_goal(const Walk *walk, Site code)
{
    FOR_DESCENDANT(node, code.node) {
        Site site = {code.path, node};
        if (walk->is_goal(walk, site) || helper_called(walk, site))
            return true;
    }
    return false;
}

static bool is_helper(const Walk *walk, Site definition)
{
    const Node *node = definition.node;
    if (node->kind == NODE_FUNCTION || node->kind == NODE_LAMBDA)
        return leads_to_goal(walk, (Site){definition.path, node_child(node, ROLE_BODY)});
    if (python_is_partial(walk->codebase, node))
        definition.node = call_argument(node, 0);
    return definition.node && (walk->is_goal(walk, definition) || helper_named(walk, definition));
}

static void add_helper(Walk *walk, const Node *name, Helper found)
{
    Arena *arena = walk->codebase->arena;
    Helper *helper = NEW(arena, Helper);
    *helper = found;
    if (is_local(name->var)) {
        map_put_pointer(arena, &walk->local_helpers, name->var, helper);
        return;
    }
    map_put(arena, &walk->helpers, name->name, helper);
    FileSet *registries = file_set(walk->codebase, walk->backend->registries, LANG_PYTHON);
    StrVec users = file_set_with_word(registries, name->name);
    FOR_EACH(user, users)
        strvec_add_once(arena, &walk->paths, *user);
}

static const Node *root_of(const Walk *walk, Str path)
{
    const Tree *tree = codebase_tree(walk->codebase, path);
    return tree ? tree->root : NULL;
}

static bool add_helpers_of(Walk *walk, Str path, bool is_lent)
{
    bool has_added = false;
    const Node *root = root_of(walk, path);
    FOR_DESCENDANT(node, root) {
        const Node *name = defining_node(node);
        Site site = {path, node};
        if (!name || helper_under(walk, name) || !is_helper(walk, site))
            continue;
        add_helper(walk, name, (Helper){site, .is_lent = is_lent});
        has_added = true;
    }
    return has_added;
}

static void mark_called_helpers(const Walk *walk, Str path)
{
    const Node *root = root_of(walk, path);
    FOR_DESCENDANT(node, root) {
        Site site = {path, node};
        Helper *helper = helper_called(walk, site);
        const Node *holder = python_is_partial(walk->codebase, node->parent) ? node->parent : node;
        // An alias is used in its place.
        if (!helper && node->kind == NODE_NAME && helper_defined_by(walk, holder))
            helper = helper_named(walk, site);
        if (helper && !node_contains(helper->site.node, node))
            helper->is_called = true;
    }
}

void find_helpers(Walk *walk)
{
    bool has_added = true;
    for (unsigned round = 0; round < MOST_ROUNDS && has_added; round++) {
        has_added = false;
        for (size_t i = 0; i < walk->paths.count; i++)
            has_added |= add_helpers_of(walk, walk->paths.items[i], false);
        FOR_EACH(path, walk->lenders)
            has_added |= add_helpers_of(walk, *path, true);
    }
    FOR_EACH(path, walk->paths)
        mark_called_helpers(walk, *path);
    FOR_EACH(path, walk->lenders)
        mark_called_helpers(walk, *path);
}
