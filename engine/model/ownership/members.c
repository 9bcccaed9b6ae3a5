// Whether a class ever lets go of what one of its data members holds.
#include "engine/base/path.h"
#include "engine/model/flow/callees.h"
#include "engine/model/flow/shapes.h"
#include "engine/model/ownership/disposal.h"
#include "engine/syntax/type.h"

static void *new_name_cache(Codebase *codebase)
{
    return NEW(codebase->arena, Map);
}

// The names, members and variables of a file that are called `name`.
static NodeVec nodes_named(Codebase *codebase, const Tree *tree, Str name)
{
    Arena *arena = codebase->arena;
    Map *cache = codebase_model(codebase, new_name_cache);
    Map *index = map_get_pointer(cache, tree);
    if (!index) {
        index = NEW(arena, Map);
        map_put_pointer(arena, cache, tree, index);
        FOR_DESCENDANT(node, tree->root) {
            if (node->kind != NODE_NAME && node->kind != NODE_MEMBER && node->kind != NODE_VARIABLE)
                continue;
            if (!map_has(index, node->name))
                map_put(arena, index, node->name, NEW(arena, NodeVec));
            NodeVec *nodes = map_get(index, node->name);
            VEC_PUSH(arena, nodes, node);
        }
    }
    const NodeVec *found = map_get(index, name);
    return found ? *found : (NodeVec){0};
}

// Another class may have a member of the same name.
static bool is_namesake(const Node *node, const Node *member)
{
    return node->tree == member->tree && node->var && member->var && node->var != member->var;
}

// The class in which the member is declared as a raw pointer or handle.
static const Node *class_with_raw_member(Codebase *codebase, const Tree *tree, const Node *member)
{
    NodeVec nodes = nodes_named(codebase, tree, member->name);
    FOR_EACH(node, nodes) {
        const Var *var = (*node)->var;
        if ((*node)->kind != NODE_VARIABLE || !var || !node_is(var->scope, NODE_CLASS)
            || node_has(*node, FLAG_STATIC) || is_namesake(*node, member))
            continue;
        Type type = var_type(var);
        if ((type.flags & FLAG_POINTER)
            || flow_lists(codebase, "resources.handle_types", type.name))
            return var->scope;
    }
    return NULL;
}

static bool file_disposes_of(Codebase *codebase, Site file, const Node *member)
{
    NodeVec nodes = nodes_named(codebase, file.node->tree, member->name);
    FOR_EACH(node, nodes) {
        if (is_namesake(*node, member))
            continue;
        bool is_read = (*node)->kind != NODE_VARIABLE && (*node)->role != ROLE_CALLEE;
        if (is_read && disposal_of(codebase, (Site){file.path, *node}) != DISPOSAL_NONE)
            return true;
    }
    return false;
}

// Empty if one of them cannot be read.
static SiteVec files_with_same_stem(Codebase *codebase, Site file)
{
    SiteVec files = {0};
    VEC_PUSH(codebase->arena, &files, file);
    StrVec paths = snapshot_list(codebase->arena, codebase->snapshot, path_folder(file.path));
    FOR_EACH(path, paths) {
        if (!str_eq(path_stem(*path), path_stem(file.path)) || str_eq(*path, file.path)
            || path_language(codebase->rules, *path) != LANG_CPP)
            continue;
        const Tree *tree = codebase_tree(codebase, *path);
        if (!tree)
            return (SiteVec){0};
        VEC_PUSH(codebase->arena, &files, (Site){*path, tree->root});
    }
    return files;
}

static bool destructor_is_elsewhere(Codebase *codebase, SiteVec files, const Node *owner)
{
    Str name = str_concat(codebase->arena, S("~"), owner->name);
    bool is_declared = false;
    FOR_EACH(file, files) {
        NodeVec destructors = functions_named(codebase, file->node->tree, name);
        FOR_EACH(destructor, destructors) {
            if (node_child(*destructor, ROLE_BODY))
                return false;
            is_declared |= !str_contains_word(node_text(*destructor), S("default"));
        }
    }
    return is_declared;
}

// A class that hands out its own instance by reference lives as long as the process.
static bool is_singleton(const Node *class)
{
    FOR_CHILD(member, node_child(class, ROLE_BODY)) {
        Type returned = type_resolve(node_child(member, ROLE_TYPE));
        if (member->kind == NODE_FUNCTION && node_has(member, FLAG_STATIC)
            && !node_child(member, ROLE_PARAMETER) && !type_is_plain_value(returned)
            && str_eq(returned.name, class->name))
            return true;
    }
    return false;
}

static bool find_disposal(Codebase *codebase, Site member)
{
    const Node *owner = NULL;
    SiteVec files = files_with_same_stem(codebase, member);
    FOR_EACH(file, files) {
        if (file_disposes_of(codebase, *file, member.node))
            return true;
        if (!owner)
            owner = class_with_raw_member(codebase, file->node->tree, member.node);
    }
    return !owner || is_singleton(owner) || destructor_is_elsewhere(codebase, files, owner);
}

static void *new_disposal_cache(Codebase *codebase)
{
    return NEW(codebase->arena, Map);
}

bool member_is_disposed_of(Codebase *codebase, Site member)
{
    Map *cache = codebase_model(codebase, new_disposal_cache);
    Str key = str_format(codebase->arena, "%p %.*s %.*s", (const void *)member.node->var,
                         STR_ARG(member.node->name), STR_ARG(member.path));
    bool *is_disposed_of = map_get(cache, key);
    if (!is_disposed_of) {
        is_disposed_of = NEW(codebase->arena, bool);
        *is_disposed_of = find_disposal(codebase, member);
        map_put(codebase->arena, cache, key, is_disposed_of);
    }
    return *is_disposed_of;
}
