#include "engine/model/flow/search.h"

#include "engine/model/flow/conditions.h"

// The steps that all searches of one function may visit. The largest real functions use a
// hundredth.
enum {
    WORK_FOR_ANY_FUNCTION = 2000000,
    WORK_PER_STEP = 128,
};

static void *new_flow_cache(Codebase *codebase)
{
    return NEW(codebase->arena, Map);
}

Flow *flow_around(Codebase *codebase, const Node *node)
{
    const Node *function = NULL;
    for (; node; node = node->parent) {
        if (node->kind == NODE_FUNCTION || node->kind == NODE_LAMBDA)
            function = node;
    }
    if (!function)
        return NULL;
    Map *flows = codebase_model(codebase, new_flow_cache);
    Flow *flow = map_get_pointer(flows, function);
    if (!flow) {
        flow = flow_build(codebase, function);
        map_put_pointer(codebase->arena, flows, function, flow);
    }
    return flow;
}

Step *flow_step(const Flow *flow, const Node *node)
{
    return flow ? map_get_pointer(&flow->steps, node) : NULL;
}

bool flow_gave_up(Codebase *codebase, const Node *function)
{
    const Flow *flow = map_get_pointer(codebase_model(codebase, new_flow_cache), function);
    return flow && flow->gave_up;
}

// The steps that are still to be visited, linked through the steps themselves.
typedef struct {
    Direction direction;
    size_t search;
    Step *first;
    Step *last;
} Queue;

static void enqueue_neighbours(Queue *queue, Flow *flow, const Step *from)
{
    for (const Edge *edge = from->edges[queue->direction]; edge; edge = edge->more) {
        Step *step = edge->step;
        flow->work++;
        if (step->seen_by[queue->direction] == queue->search)
            continue;
        step->seen_by[queue->direction] = queue->search;
        step->queued[queue->direction] = NULL;
        if (queue->last)
            queue->last->queued[queue->direction] = step;
        else
            queue->first = step;
        queue->last = step;
    }
}

static size_t horizon_of(const Flow *flow, const Search *search)
{
    if (!search->only_for || search->direction != FORWARD || flow->has_goto)
        return SIZE_MAX;
    const Step *last = map_get_pointer(&flow->last_mentions, search->only_for);
    return last ? last->index : 0;
}

bool flow_search(Codebase *codebase, const Search *search)
{
    Flow *flow = flow_around(codebase, search->from);
    const Step *start = flow_step(flow, search->from);
    if (!start || flow->gave_up)
        return false;
    FactVec facts = {0};
    if (search->keeps_conditions)
        facts = lasting_facts_around(codebase, search->from);
    size_t horizon = horizon_of(flow, search);

    Queue queue = {.direction = search->direction, .search = ++flow->search_count};
    enqueue_neighbours(&queue, flow, start);
    for (const Step *step = queue.first; step; step = step->queued[queue.direction]) {
        if (flow->work > WORK_FOR_ANY_FUNCTION + WORK_PER_STEP * flow->step_count) {
            flow->gave_up = true;
            return false;
        }
        if (step->earliest > horizon || step_contradicts(step, facts))
            continue;
        Visit visit = search->visit(step, search->state);
        if (visit == VISIT_DONE)
            break;
        if (visit == VISIT_ON)
            enqueue_neighbours(&queue, flow, step);
    }
    return true;
}
