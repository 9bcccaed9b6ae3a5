#include "engine/model/flow/definitions.h"

#include "engine/model/flow/search.h"
#include "engine/model/flow/shapes.h"

enum {
    MOST_REACHING = 64,
    LONGEST_CHAIN_OF_NAMES = 16,
};

typedef struct {
    Map by_variable;
    Map by_use;
} DefinitionCache;

static void *new_definition_cache(Codebase *codebase)
{
    return NEW(codebase->arena, DefinitionCache);
}

// What unpacks a value into `part`: a Python tuple or list, `std::tie`, a structured binding.
static const Node *pattern_around(const Node *part)
{
    const Node *parent = part->parent;
    if (!parent)
        return NULL;
    if (node_is_python(part)) {
        bool unpacks =
            parent->kind == NODE_TUPLE || parent->kind == NODE_LIST || parent->kind == NODE_STARRED;
        return unpacks ? parent : NULL;
    }
    if (parent->kind == NODE_VARIABLE && part->role == ROLE_ITEM)
        return parent;
    return part->role == ROLE_ARGUMENT && str_is(call_name(parent), "std::tie") ? parent : NULL;
}

static const Node *outermost_pattern(const Node *part)
{
    while (pattern_around(part))
        part = part->parent;
    return part;
}

static bool is_declaration(const Node *node)
{
    return node_is(node, NODE_VARIABLE) || node_is(node, NODE_PARAMETER)
           || node_is(node, NODE_FUNCTION) || node_is(node, NODE_CLASS)
           || node_is(node, NODE_IMPORT_NAME) || node_is(node, NODE_ALIAS);
}

bool node_defines(const Node *node)
{
    if (node_is(node, NODE_CAPTURE))
        return node_child(node, ROLE_VALUE);
    if (!node_is(node, NODE_NAME) && !(node_is(node, NODE_MEMBER) && node->var))
        return is_declaration(node);
    if (node_is_named(node->parent, NODE_UNARY, "++")
        || node_is_named(node->parent, NODE_UNARY, "--"))
        return true;
    const Node *target = outermost_pattern(node);
    bool is_only_annotated =
        node_is(target->parent, NODE_ASSIGN) && !node_child(target->parent, ROLE_VALUE);
    return target->role == ROLE_TARGET && !is_only_annotated;
}

// In `a, b = x, y`, what stands opposite `part`.
static const Node *opposite_item(const Node *part, const Node *value)
{
    if (!node_is(value, NODE_TUPLE) || !node_is_python(part))
        return NULL;
    const Node *found = NULL;
    const Node *item = value->first_child;
    size_t count = 0;
    FOR_CHILD(each, part->parent) {
        if (!item || item->kind == NODE_STARRED || each->kind == NODE_STARRED
            || ++count > MOST_REACHING)
            return NULL;
        if (each == part)
            found = item;
        item = item->next;
    }
    return found;
}

static Definition declared_value(const Node *target)
{
    const Node *value = node_child(target, ROLE_VALUE);
    if (value)
        return (Definition){target, value, true};
    value = node_child(target, ROLE_ARGUMENT);
    return (Definition){target, value, value && !node_next_in_role(value)};
}

Definition definition_at(const Node *target)
{
    if (pattern_around(target)) {
        Definition whole = definition_at(target->parent);
        const Node *item = whole.is_exact ? opposite_item(target, whole.value) : NULL;
        return (Definition){target, item ? item : whole.value, item != NULL};
    }
    if (target->role == ROLE_TARGET) {
        const Node *parent = target->parent;
        bool is_exact =
            node_is_named(parent, NODE_ASSIGN, "=") || node_is_named(parent, NODE_ASSIGN, ":=");
        return (Definition){target, node_child(parent, ROLE_VALUE), is_exact};
    }
    if (target->kind == NODE_VARIABLE || target->kind == NODE_CAPTURE)
        return declared_value(target);
    return (Definition){.target = target};
}

DefinitionVec var_definitions(Codebase *codebase, const Var *var)
{
    if (!var)
        return (DefinitionVec){0};
    DefinitionCache *cache = codebase_model(codebase, new_definition_cache);
    DefinitionVec *all = map_get_pointer(&cache->by_variable, var);
    if (all)
        return *all;
    all = NEW(codebase->arena, DefinitionVec);
    if (node_defines(var->declaration))
        VEC_PUSH(codebase->arena, all, definition_at(var->declaration));
    NodeVec mentions = var->mentions;
    FOR_EACH(mention, mentions) {
        if (node_defines(*mention))
            VEC_PUSH(codebase->arena, all, definition_at(*mention));
    }
    map_put_pointer(codebase->arena, &cache->by_variable, var, all);
    return *all;
}

typedef struct {
    Codebase *codebase;
    const DefinitionCache *cache;
    const Var *var;
    DefinitionVec found;
} Reach;

static void add_once(Reach *reach, Definition definition)
{
    FOR_EACH(known, reach->found) {
        if (known->target == definition.target)
            return;
    }
    VEC_PUSH(reach->codebase->arena, &reach->found, definition);
}

static Visit collect_definition(const Step *step, void *state)
{
    Reach *reach = state;
    if ((step->kind != STEP_USE && step->kind != STEP_DEFINE) || step->node->var != reach->var)
        return VISIT_ON;
    if (step->kind == STEP_DEFINE) {
        add_once(reach, definition_at(step->node));
    } else {
        // What reaches an earlier use reaches this one, so a run of uses costs one walk.
        const DefinitionVec *earlier = map_get_pointer(&reach->cache->by_use, step->node);
        if (!earlier)
            return VISIT_ON;
        DefinitionVec reaching = *earlier;
        FOR_EACH(definition, reaching)
            add_once(reach, *definition);
    }
    return reach->found.count > MOST_REACHING ? VISIT_DONE : VISIT_PRUNE;
}

// An assignment in a closure may have run at any time.
static void add_side_road_definitions(Reach *reach, const Flow *flow, const Step *use)
{
    DefinitionVec all = var_definitions(reach->codebase, reach->var);
    if (all.count > MOST_REACHING)
        return;
    FOR_EACH(definition, all) {
        const Step *step = flow_step(flow, definition->target);
        if (!step || step->side_road != use->side_road)
            add_once(reach, *definition);
    }
}

static DefinitionVec search_definitions(Codebase *codebase, const DefinitionCache *cache,
                                        const Node *use)
{
    DefinitionVec all = var_definitions(codebase, use->var);
    const Flow *flow = var_owner(use->var) ? flow_around(codebase, use) : NULL;
    const Step *step = flow_step(flow, use);
    const Step *declared = flow_step(flow, use->var->declaration);
    if (!step || (declared && declared->side_road != step->side_road))
        return all;
    Reach reach = {.codebase = codebase, .cache = cache, .var = use->var};
    Search search = {
        .from = use, .direction = BACKWARD, .visit = collect_definition, .state = &reach};
    if (!flow_search(codebase, &search))
        return all;
    add_side_road_definitions(&reach, flow, step);
    return reach.found;
}

DefinitionVec reaching_definitions(Codebase *codebase, const Node *use)
{
    DefinitionVec all = var_definitions(codebase, node_var(use));
    if (all.count <= 1)
        return all;
    DefinitionCache *cache = codebase_model(codebase, new_definition_cache);
    DefinitionVec *found = map_get_pointer(&cache->by_use, use);
    if (found)
        return *found;
    found = NEW(codebase->arena, DefinitionVec);
    *found = search_definitions(codebase, cache, use);
    if (found->count > MOST_REACHING) {
        *found = (DefinitionVec){0};
        VEC_PUSH(codebase->arena, found, (Definition){.target = use});
    }
    map_put_pointer(codebase->arena, &cache->by_use, use, found);
    return *found;
}

const Node *resolved_value(Codebase *codebase, const Node *expression)
{
    for (size_t i = 0; i < LONGEST_CHAIN_OF_NAMES && node_is(expression, NODE_NAME); i++) {
        DefinitionVec definitions = reaching_definitions(codebase, expression);
        if (definitions.count != 1 || !definitions.items[0].is_exact || !definitions.items[0].value)
            break;
        expression = definitions.items[0].value;
    }
    return expression;
}

typedef struct {
    Arena *arena;
    const Var *var;
    NodeVec found;
} Uses;

static Visit collect_use(const Step *step, void *state)
{
    Uses *uses = state;
    if ((step->kind != STEP_USE && step->kind != STEP_DEFINE) || step->node->var != uses->var)
        return VISIT_ON;
    if (step->kind == STEP_DEFINE)
        return VISIT_PRUNE;
    VEC_PUSH(uses->arena, &uses->found, step->node);
    return VISIT_ON;
}

NodeVec later_uses(Codebase *codebase, const Node *from)
{
    if (!node_var(from))
        return (NodeVec){0};
    if (from == from->var->declaration && var_definitions(codebase, from->var).count == 1)
        return from->var->mentions;
    Uses uses = {.arena = codebase->arena, .var = from->var};
    Search search = {.from = from, .only_for = from->var, .visit = collect_use, .state = &uses};
    return flow_search(codebase, &search) ? uses.found : from->var->mentions;
}
