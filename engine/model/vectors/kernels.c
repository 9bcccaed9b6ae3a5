#include "engine/model/vectors/kernels.h"

#include "engine/base/map.h"

enum {
    MAX_HEADERS = 64,
    MAX_PARTS = 200,
};

// The functions, classes and macros that a file can name: its own, then its headers'.
typedef struct {
    Codebase *codebase;
    Map by_name; // SiteVec
    StrVec files;
} Definitions;

static bool is_definition(const Node *node)
{
    bool can_have_body = node->kind == NODE_FUNCTION || node->kind == NODE_CLASS;
    return node->kind == NODE_MACRO || node->kind == NODE_ALIAS || node->kind == NODE_VARIABLE
           || (can_have_body && node_child(node, ROLE_BODY));
}

static const Node *next_outside_definitions(const Node *node, const Node *root)
{
    bool holds_others =
        node == root || node->kind == NODE_NAMESPACE || node->kind == NODE_DECLARATION;
    return holds_others ? node_walk(node, root) : node_walk_past(node, root);
}

// A method defined outside its class goes with the class.
static Str name_to_use(const Node *definition)
{
    Str name = definition->name;
    size_t separator = str_find_last(name, S("::"));
    return separator == STR_NOT_FOUND ? name : name_last_part(str_slice(name, 0, separator));
}

static void add_definition(Definitions *definitions, Site site)
{
    Arena *arena = definitions->codebase->arena;
    SiteVec *sites = map_get(&definitions->by_name, name_to_use(site.node));
    if (!sites) {
        sites = NEW(arena, SiteVec);
        map_put(arena, &definitions->by_name, name_to_use(site.node), sites);
    }
    VEC_PUSH(arena, sites, site);
}

static void add_file(Definitions *definitions, Str path)
{
    if (path.len == 0 || strvec_has(definitions->files, path)
        || definitions->files.count > MAX_HEADERS)
        return;
    VEC_PUSH(definitions->codebase->arena, &definitions->files, path);
    const Tree *tree = codebase_tree(definitions->codebase, path);
    for (const Node *node = tree ? tree->root : NULL; node;
         node = next_outside_definitions(node, tree->root)) {
        if (node->kind == NODE_INCLUDE)
            add_file(definitions, codebase_included_path(definitions->codebase, path, node));
        else if (is_definition(node) && !node_child(node, ROLE_MACRO))
            add_definition(definitions, (Site){path, node});
    }
}

// The library's own loops and vector types say nothing about the kernel that uses them.
static bool is_library_name(const Codebase *codebase, Str name)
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

static void add_parts_named(const Definitions *definitions, Kernel *kernel, Map *seen, Str name)
{
    Arena *arena = definitions->codebase->arena;
    const SiteVec *sites = map_get(&definitions->by_name, name);
    for (size_t i = 0; sites && i < sites->count && kernel->parts.count < MAX_PARTS; i++) {
        Site site = sites->items[i];
        if (!map_get_pointer(seen, site.node)) {
            map_put_pointer(arena, seen, site.node, site.node);
            VEC_PUSH(arena, &kernel->parts, site);
        }
    }
}

static Kernel gather_kernel(const Definitions *definitions, Site entry)
{
    Arena *arena = definitions->codebase->arena;
    const Node *macro_argument = call_argument(node_child(entry.node, ROLE_MACRO), 0);
    Kernel kernel = {macro_argument ? node_text(macro_argument) : entry.node->name, entry};
    VEC_PUSH(arena, &kernel.parts, entry);
    Map seen = {0};
    map_put_pointer(arena, &seen, entry.node, entry.node);
    for (size_t i = 0; i < kernel.parts.count; i++) {
        const Node *part = kernel.parts.items[i].node;
        FOR_DESCENDANT(node, part) {
            bool is_local = node->var && node_contains(part, node->var->declaration);
            if ((node->kind != NODE_NAME && node->kind != NODE_TYPE) || is_local
                || is_library_name(definitions->codebase, node->name))
                continue;
            add_parts_named(definitions, &kernel, &seen, name_last_part(node->name));
            if (name_last_part(node->name).len < node->name.len)
                add_parts_named(definitions, &kernel, &seen, name_to_use(node));
        }
    }
    return kernel;
}

static KernelVec find_kernels(Codebase *codebase, Str path)
{
    Definitions definitions = {codebase};
    add_file(&definitions, path);
    const Tree *tree = codebase_tree(codebase, path);
    KernelVec candidates = {0};
    Map used = {0};
    for (const Node *node = tree ? tree->root : NULL; node;
         node = next_outside_definitions(node, tree->root)) {
        bool is_code = node->kind == NODE_FUNCTION || node->kind == NODE_CLASS;
        if (!is_code || !is_definition(node) || is_library_name(codebase, node->name))
            continue;
        Kernel kernel = gather_kernel(&definitions, (Site){path, node});
        VEC_PUSH(codebase->arena, &candidates, kernel);
        // Functions that call each other in a ring must not all count as helpers.
        for (size_t i = 1; i < kernel.parts.count && !map_get_pointer(&used, node); i++)
            map_put_pointer(codebase->arena, &used, kernel.parts.items[i].node, node);
    }
    KernelVec kernels = {0};
    FOR_EACH(candidate, candidates) {
        if (!map_get_pointer(&used, candidate->entry.node))
            VEC_PUSH(codebase->arena, &kernels, *candidate);
    }
    return kernels;
}

static void *new_kernel_index(Codebase *codebase)
{
    return NEW(codebase->arena, Map);
}

KernelVec file_kernels(Codebase *codebase, Str path)
{
    Map *index = codebase_model(codebase, new_kernel_index);
    KernelVec *kernels = map_get(index, path);
    if (!kernels) {
        path = str_copy(codebase->arena, path);
        kernels = NEW(codebase->arena, KernelVec);
        *kernels = find_kernels(codebase, path);
        map_put(codebase->arena, index, path, kernels);
    }
    return *kernels;
}
