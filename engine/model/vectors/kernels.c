#include "engine/model/vectors/kernels.h"

#include "engine/model/flow/callees.h"

enum {
    MAX_PARTS = 200,
};

static void add_parts_named(DeviceKernel *kernel, Map *seen, Str name)
{
    Arena *arena = kernel->unit.codebase->arena;
    SiteVec sites = unit_definitions(&kernel->unit, name);
    FOR_EACH(site, sites) {
        if (kernel->parts.count < MAX_PARTS && !map_get_pointer(seen, site->node)) {
            map_put_pointer(arena, seen, site->node, site->node);
            VEC_PUSH(arena, &kernel->parts, *site);
        }
    }
}

static DeviceKernel gather_kernel(const Unit *unit, const Node *entry)
{
    Arena *arena = unit->codebase->arena;
    const Node *macro_argument = call_argument(node_child(entry, ROLE_MACRO), 0);
    DeviceKernel kernel = {macro_argument ? node_text(macro_argument) : entry->name,
                           {unit->path, entry},
                           .unit = *unit};
    VEC_PUSH(arena, &kernel.parts, kernel.entry);
    Map seen = {0};
    map_put_pointer(arena, &seen, entry, entry);
    for (size_t i = 0; i < kernel.parts.count; i++) {
        const Node *part = kernel.parts.items[i].node;
        FOR_DESCENDANT(node, part) {
            bool is_local = node->var && node_contains(part, node->var->declaration);
            if ((node->kind != NODE_NAME && node->kind != NODE_TYPE) || is_local
                || is_library_name(unit->codebase, node->name))
                continue;
            add_parts_named(&kernel, &seen, name_last_part(node->name));
            if (!is_library_name(unit->codebase, name_qualifier(node->name)))
                add_parts_named(&kernel, &seen, name_qualifier(node->name));
        }
    }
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
    Unit unit = unit_of(codebase, path);
    NodeVec definitions = tree_definitions(codebase->arena, unit.tree);
    DeviceKernelVec candidates = {0};
    Map used = {0};
    FOR_EACH(definition, definitions) {
        const Node *node = *definition;
        bool is_code = node->kind == NODE_FUNCTION || node->kind == NODE_CLASS;
        if (!is_code || is_library_name(codebase, node->name))
            continue;
        DeviceKernel kernel = gather_kernel(&unit, node);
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
