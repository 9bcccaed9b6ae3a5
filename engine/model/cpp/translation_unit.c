#include "engine/model/cpp/translation_unit.h"

#include "engine/model/cpp/expanded_tree.h"
#include "engine/model/flow/callees.h"

TranslationUnit translation_unit_of(Codebase *codebase, Str path)
{
    return (TranslationUnit){codebase, str_copy(codebase->arena, path),
                             expanded_tree(codebase, path)};
}

static bool is_definition(const Node *node)
{
    bool can_have_body = node->kind == NODE_FUNCTION || node->kind == NODE_CLASS;
    return node->kind == NODE_MACRO || node->kind == NODE_ALIAS || node->kind == NODE_VARIABLE
           || (can_have_body && node_child(node, ROLE_BODY));
}

NodeVec tree_definitions(Arena *arena, const Tree *tree)
{
    NodeVec definitions = {0};
    const Node *root = tree ? tree->root : NULL;
    for (const Node *node = root; node;) {
        if (is_definition(node))
            VEC_PUSH(arena, &definitions, node);
        bool holds_others =
            node == root || node->kind == NODE_NAMESPACE || node->kind == NODE_DECLARATION;
        node = holds_others ? node_walk(node, root) : node_walk_past(node, root);
    }
    return definitions;
}

static void add_definition(Arena *arena, Map *by_name, Site site)
{
    Str owner = name_qualifier(site.node->name);
    Str name = owner.len ? owner : site.node->name;
    SiteVec *sites = map_get(by_name, name);
    if (!sites) {
        sites = NEW(arena, SiteVec);
        map_put(arena, by_name, name, sites);
    }
    VEC_PUSH(arena, sites, site);
}

static const Map *index_definitions(const TranslationUnit *unit)
{
    Arena *arena = unit->codebase->arena;
    Map *by_name = NEW(arena, Map);
    StrVec files = files_in_sight(unit->codebase, unit->path);
    FOR_EACH(file, files) {
        NodeVec definitions = tree_definitions(arena, expanded_tree(unit->codebase, *file));
        FOR_EACH(definition, definitions) {
            if (!node_child(*definition, ROLE_MACRO))
                add_definition(arena, by_name, (Site){*file, *definition});
        }
    }
    return by_name;
}

static void *new_index_cache(Codebase *codebase)
{
    return NEW(codebase->arena, Map);
}

SiteVec unit_definitions(const TranslationUnit *unit, Str name)
{
    Map *cache = codebase_model(unit->codebase, new_index_cache);
    if (!map_has(cache, unit->path))
        map_put(unit->codebase->arena, cache, unit->path, index_definitions(unit));
    const SiteVec *sites = map_get(map_get(cache, unit->path), name);
    return sites ? *sites : (SiteVec){0};
}

bool is_library_name(const Codebase *codebase, Str name)
{
    static const char *const lists[] = {
        "vectors.types",          "vectors.entries.scalar",    "vectors.entries.vector",
        "vectors.entries.widest", "vectors.entries.reduction", "device.launchers"};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        if (setting_lists_qualified(codebase->rules->settings, lists[i], name))
            return true;
    }
    return false;
}
