#include "engine/model/ownership/acquisitions.h"

#include "engine/model/flow/callees.h"
#include "engine/model/flow/definitions.h"
#include "engine/model/flow/shapes.h"
#include "engine/model/ownership/disposal.h"
#include "engine/syntax/type.h"

enum {
    MOST_MENTIONS = 256,
    DEEPEST_FACTORY = 8,
};

typedef struct {
    Map kinds; // by function
    unsigned depth;
} Factories;

static bool is_placement(const Node *node)
{
    const Node *place = node_child(node, ROLE_LAUNCH);
    return place && !str_is(name_last_part(place->name), "nothrow");
}

bool fills_argument(Codebase *codebase, const Node *call)
{
    return calls_listed(codebase, call, "resources.allocating_into")
           || calls_listed(codebase, call, "resources.creating_into");
}

const Node *filled_holder(const Node *call)
{
    const Node *address = without_casts(call_argument(call, 0));
    return node_is_named(address, NODE_UNARY, "&") ? node_child(address, ROLE_VALUE) : NULL;
}

static ResourceKind acquired_directly(Codebase *codebase, const Node *node)
{
    if (node_is(node, NODE_NEW)) {
        Str type = node_name(node_child(node, ROLE_TYPE));
        bool frees_itself = flow_lists(codebase, "resources.self_deleting_types", type);
        return frees_itself || is_placement(node) ? RESOURCE_NONE : RESOURCE_MEMORY;
    }
    if (!call_argument(node, 0))
        return RESOURCE_NONE;
    if (call_receiver(node))
        return calls_listed(codebase, node, "resources.allocating_methods") ? RESOURCE_MEMORY
                                                                            : RESOURCE_NONE;
    if (calls_listed(codebase, node, "resources.creating_into"))
        return RESOURCE_HANDLE;
    // A class may have a `malloc` of its own.
    const Var *callee = node_var(node_child(node, ROLE_CALLEE));
    if (callee && node_is(callee->scope, NODE_CLASS))
        return RESOURCE_NONE;
    bool allocates = calls_listed(codebase, node, "resources.allocating")
                     || calls_listed(codebase, node, "resources.allocating_into");
    return allocates ? RESOURCE_MEMORY : RESOURCE_NONE;
}

// What a local is given, if nothing but a `return` ever takes it over.
static ResourceKind acquired_into(Codebase *codebase, const Var *local)
{
    if (!var_owner(local) || !node_is(local->declaration, NODE_VARIABLE)
        || local->mentions.count > MOST_MENTIONS)
        return RESOURCE_NONE;
    const Node *first = without_casts(node_child(local->declaration, ROLE_VALUE));
    ResourceKind kind = first && !fills_argument(codebase, first)
                            ? resource_acquired_by(codebase, first)
                            : RESOURCE_NONE;
    FOR_EACH(mention, local->mentions) {
        const Node *value = outermost_same_value(*mention);
        const Node *call = call_taking(outermost_same_value(value->parent));
        if (fills_argument(codebase, call) && filled_holder(call) == *mention)
            kind = acquired_directly(codebase, call);
        else if (node_defines(*mention))
            kind = resource_acquired_by(codebase, without_casts(definition_at(*mention).value));
        else if (!node_is(value->parent, NODE_RETURN)) {
            Disposal disposal = disposal_of(codebase, (Site){.node = *mention});
            if (disposal == DISPOSAL_HANDED || disposal == DISPOSAL_COPIED)
                return RESOURCE_NONE;
        }
    }
    return kind;
}

// A factory returns a raw pointer or handle that it has just acquired, or else null.
static ResourceKind made_by_factory(Codebase *codebase, const Node *function)
{
    Type type = type_resolve(node_child(function, ROLE_TYPE));
    if (!(type.flags & FLAG_POINTER) && !flow_lists(codebase, "resources.handle_types", type.name))
        return RESOURCE_NONE;
    ResourceKind kind = RESOURCE_NONE;
    FOR_DESCENDANT(part, function) {
        const Node *value = part->kind == NODE_RETURN ? without_casts(part->first_child) : NULL;
        if (!value || node_is_null(value) || node_function(part) != function)
            continue;
        kind = value->kind == NODE_NAME ? acquired_into(codebase, value->var)
                                        : resource_acquired_by(codebase, value);
        if (kind == RESOURCE_NONE)
            break;
    }
    return kind;
}

static void *new_factory_cache(Codebase *codebase)
{
    return NEW(codebase->arena, Factories);
}

ResourceKind resource_acquired_by(Codebase *codebase, const Node *node)
{
    ResourceKind direct = acquired_directly(codebase, node);
    const Node *function = direct == RESOURCE_NONE ? helper_called_by(codebase, node) : NULL;
    if (!function)
        return direct;
    Factories *factories = codebase_model(codebase, new_factory_cache);
    ResourceKind *kind = map_get_pointer(&factories->kinds, function);
    if (!kind && factories->depth < DEEPEST_FACTORY) {
        kind = NEW(codebase->arena, ResourceKind);
        map_put_pointer(codebase->arena, &factories->kinds, function, kind);
        factories->depth++;
        *kind = made_by_factory(codebase, function);
        factories->depth--;
    }
    return kind ? *kind : RESOURCE_NONE;
}
