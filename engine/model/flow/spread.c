#include "engine/model/flow/spread.h"

#include "engine/model/flow/definitions.h"
#include "engine/model/flow/search.h"
#include "engine/model/flow/shapes.h"

enum {
    LONGEST_PATTERN = 256, // in tokens
};

static void add_targets(Arena *arena, NodeVec *targets, const Node *pattern, const Node *value)
{
    if (pattern->end_token - pattern->first_token > LONGEST_PATTERN)
        return;
    FOR_DESCENDANT(part, pattern) {
        bool is_variable = part->kind == NODE_NAME || part->kind == NODE_VARIABLE;
        if (is_variable && part->var && node_defines(part) && definition_at(part).value == value)
            VEC_PUSH(arena, targets, part);
    }
}

NodeVec assigned_targets(Arena *arena, const Node *value)
{
    NodeVec targets = {0};
    const Node *whole = node_is(value->parent, NODE_TUPLE) ? value->parent : value;
    const Node *binder = whole->parent;
    if (!binder || (whole->role != ROLE_VALUE && whole->role != ROLE_ARGUMENT))
        return targets;
    if (binder->kind == NODE_VARIABLE || binder->kind == NODE_CAPTURE) {
        if (binder->var)
            VEC_PUSH(arena, &targets, binder);
        FOR_ROLE(binding, binder, ROLE_ITEM)
            VEC_PUSH(arena, &targets, binding);
    } else if (whole->role == ROLE_VALUE) {
        FOR_ROLE(pattern, binder, ROLE_TARGET)
            add_targets(arena, &targets, pattern, value);
    }
    return targets;
}

const Node *spread_origin(const Spread *spread, const Node *expression)
{
    return expression ? map_get_pointer(&spread->origins, expression) : NULL;
}

static void reach(Spread *spread, const Node *value, const Node *origin)
{
    if (!value || spread_origin(spread, value))
        return;
    map_put_pointer(spread->arena, &spread->origins, value, origin);
    VEC_PUSH(spread->arena, &spread->values, value);
}

// One value on its way from where it is put to where it is read.
typedef struct {
    Spread *spread;
    const Node *origin;
    const Node *place; // a variable, or a chain of members on one
    const Var *var;
} Passage;

// `x.name` or `x["name"]`: a part that is told from its siblings.
static bool is_link(const Node *place)
{
    return (node_is(place, NODE_MEMBER) && !place->var)
           || (node_is(place, NODE_INDEX) && node_is(node_child(place, ROLE_VALUE), NODE_STRING));
}

// The same chain of members as the place, on another mention of its variable.
static const Node *same_place(const Passage *passage, const Node *mention)
{
    const Node *chain = mention;
    for (const Node *link = passage->place; is_link(link); link = node_child(link, ROLE_OBJECT))
        chain = node_parent(chain);
    return chain == mention || same_tokens(chain, passage->place) ? chain : NULL;
}

static bool is_update(const Node *target)
{
    return node_is(target->parent, NODE_ASSIGN) && !definition_at(target).is_exact;
}

static Visit reach_reader(const Step *step, void *state)
{
    Passage *passage = state;
    if ((step->kind != STEP_USE && step->kind != STEP_DEFINE) || step->node->var != passage->var)
        return VISIT_ON;
    if (step->kind == STEP_DEFINE)
        return is_update(step->node) ? VISIT_ON : VISIT_PRUNE;
    const Node *reader = same_place(passage, step->node);
    // An earlier search went on from there.
    if (spread_origin(passage->spread, reader))
        return VISIT_PRUNE;
    reach(passage->spread, reader, passage->origin);
    return VISIT_ON;
}

static void reach_readers(Spread *spread, const Node *from, const Node *place, const Node *origin)
{
    Passage passage = {spread, origin, place,
                       node_var(node_defines(place) ? place : place_root(place))};
    if (!passage.var)
        return;
    Search search = {
        .from = from, .only_for = passage.var, .visit = reach_reader, .state = &passage};
    flow_search(spread->codebase, &search);
}

void spread_store(Spread *spread, const Node *place, const Node *value)
{
    while ((node_is(place, NODE_INDEX) && !is_link(place)) || node_is(place, NODE_UNARY))
        place = node_child(place, place->kind == NODE_INDEX ? ROLE_OBJECT : ROLE_VALUE);
    const Node *origin = spread_origin(spread, value);
    const Node *store = origin && !node_contains(value, place) ? value->parent : value;
    while (store && store->kind != NODE_CALL && store->kind != NODE_ASSIGN)
        store = store->parent;
    if (place && store)
        reach_readers(spread, store, place, origin ? origin : value);
}

void spread_finish(Spread *spread)
{
    while (spread->followed < spread->values.count) {
        const Node *value = spread->values.items[spread->followed++];
        const Node *origin = spread_origin(spread, value);
        NodeVec targets = assigned_targets(spread->arena, value);
        FOR_EACH(target, targets) {
            if (spread->skips_updates && is_update(*target))
                continue;
            VEC_PUSH(spread->arena, &spread->holders, *target);
            reach_readers(spread, *target, *target, origin);
        }
        if (value->parent)
            reach(spread, spread->carrier(spread, value), origin);
    }
}

void spread_from(Spread *spread, const Node *origin)
{
    reach(spread, origin, origin);
    spread_finish(spread);
}
