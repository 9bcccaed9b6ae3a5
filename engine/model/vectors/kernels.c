#include "engine/model/vectors/kernels.h"

#include "engine/model/flow/callees.h"

enum {
    MAX_PARTS = 200,
};

static void add_name(StrVec *names, Map *seen, const TranslationUnit *unit, Str name)
{
    if (map_has(seen, name))
        return;
    map_put(unit->codebase->arena, seen, name, NULL);
    if (unit_definitions(unit, name).count)
        VEC_PUSH(unit->codebase->arena, names, name);
}

// The names in `part` that the unit defines. Kept in `known`, as many kernels may share a part.
static StrVec names_used_by(Map *known, const TranslationUnit *unit, const Node *part)
{
    StrVec *names = map_get_pointer(known, part);
    if (names)
        return *names;
    names = NEW(unit->codebase->arena, StrVec);
    map_put_pointer(unit->codebase->arena, known, part, names);
    Map seen = {0};
    FOR_DESCENDANT(node, part) {
        bool is_local = node->var && node_contains(part, node->var->declaration);
        if ((node->kind != NODE_NAME && node->kind != NODE_TYPE) || is_local
            || is_library_name(unit->codebase, node->name))
            continue;
        add_name(names, &seen, unit, name_last_part(node->name));
        if (!is_library_name(unit->codebase, name_qualifier(node->name)))
            add_name(names, &seen, unit, name_qualifier(node->name));
    }
    return *names;
}

static void add_parts_named(DeviceKernel *kernel, Arena *scratch, Map *seen, Str name)
{
    SiteVec sites = unit_definitions(&kernel->unit, name);
    for (size_t i = 0; i < sites.count && kernel->parts.count < MAX_PARTS; i++) {
        const Node *node = sites.items[i].node;
        if (!map_get_pointer(seen, node)) {
            map_put_pointer(scratch, seen, node, node);
            VEC_PUSH(kernel->unit.codebase->arena, &kernel->parts, sites.items[i]);
        }
    }
}

static DeviceKernel gather_kernel(Map *known, const TranslationUnit *unit, const Node *entry)
{
    Arena *arena = unit->codebase->arena;
    const Node *macro_argument = call_argument(node_child(entry, ROLE_MACRO), 0);
    DeviceKernel kernel = {macro_argument ? node_text(macro_argument) : entry->name,
                           {unit->path, entry},
                           .unit = *unit};
    VEC_PUSH(arena, &kernel.parts, kernel.entry);
    Arena *scratch = arena_new();
    Map seen = {0};
    map_put_pointer(scratch, &seen, entry, entry);
    for (size_t i = 0; i < kernel.parts.count; i++) {
        StrVec names = names_used_by(known, unit, kernel.parts.items[i].node);
        FOR_EACH(name, names)
            add_parts_named(&kernel, scratch, &seen, *name);
    }
    arena_free(scratch);
    kernel.unit.callers = kernel.parts;
    return kernel;
}

// As in `REGISTER(stub, &kernel)`: it is a kernel, whatever else calls it.
static bool is_registered(const Node *function)
{
    NodeVec mentions =
        function->kind == NODE_FUNCTION && function->var ? function->var->mentions : (NodeVec){0};
    FOR_EACH(mention, mentions) {
        if ((*mention)->kind == NODE_NAME && !node_function(*mention)
            && !node_enclosing(*mention, NODE_MACRO) && !node_enclosing(*mention, NODE_VARIABLE))
            return true;
    }
    return false;
}

static DeviceKernelVec find_kernels(Codebase *codebase, Str path)
{
    TranslationUnit unit = translation_unit_of(codebase, path);
    NodeVec definitions = tree_definitions(codebase->arena, unit.tree);
    DeviceKernelVec candidates = {0};
    Map used = {0};
    Map known = {0};
    FOR_EACH(definition, definitions) {
        const Node *node = *definition;
        bool is_code = node->kind == NODE_FUNCTION || node->kind == NODE_CLASS;
        if (!is_code || is_library_name(codebase, node->name))
            continue;
        DeviceKernel kernel = gather_kernel(&known, &unit, node);
        VEC_PUSH(codebase->arena, &candidates, kernel);
        // Functions that call each other in a ring must not all count as helpers.
        for (size_t i = 1; i < kernel.parts.count && !map_get_pointer(&used, node); i++)
            map_put_pointer(codebase->arena, &used, kernel.parts.items[i].node, node);
    }
    DeviceKernelVec kernels = {0};
    FOR_EACH(candidate, candidates) {
        if (!map_get_pointer(&used, candidate->entry.node) || is_registered(candidate->entry.node))
            VEC_PUSH(codebase->arena, &kernels, *candidate);
    }
    return kernels;
}

static void *new_kernel_index(Codebase *codebase)
{
    return NEW(codebase->arena, Map);
}

DeviceKernelVec file_kernels(Codebase *codebase, Str path)
{
    Map *index = codebase_model(codebase, new_kernel_index);
    DeviceKernelVec *kernels = map_get(index, path);
    if (!kernels) {
        path = str_copy(codebase->arena, path);
        kernels = NEW(codebase->arena, DeviceKernelVec);
        *kernels = find_kernels(codebase, path);
        map_put(codebase->arena, index, path, kernels);
    }
    return *kernels;
}
