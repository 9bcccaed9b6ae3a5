#include "engine/model/flow/builder.h"

Step *builder_new_join(Builder *builder)
{
    return NEW(builder->codebase->arena, Step);
}

static void add_edge(Arena *arena, Edge **edges, Step *step)
{
    Edge *edge = NEW(arena, Edge);
    *edge = (Edge){step, *edges};
    *edges = edge;
}

void builder_link(Builder *builder, Step *target)
{
    if (!builder->current || !target)
        return;
    add_edge(builder->codebase->arena, &builder->current->edges[FORWARD], target);
    add_edge(builder->codebase->arena, &target->edges[BACKWARD], builder->current);
}

void builder_jump(Builder *builder, Step *target)
{
    builder_link(builder, target);
    builder->current = NULL;
}

void builder_place(Builder *builder, Step *step)
{
    const Surroundings *around = &builder->around;
    builder_link(builder, step);
    step->index = builder->flow->step_count++;
    step->earliest = around->outermost_loop ? around->outermost_loop->index : step->index;
    step->body = around->body;
    step->side_road = around->side_road;
    builder->current = step;
}

Step *builder_add(Builder *builder, StepKind kind, const Node *node)
{
    Arena *arena = builder->codebase->arena;
    Step *step = builder_new_join(builder);
    step->kind = kind;
    step->node = node;
    builder_place(builder, step);
    bool is_mention = kind == STEP_USE || kind == STEP_DEFINE;
    if (is_mention || kind == STEP_EFFECT)
        map_put_pointer(arena, &builder->flow->steps, node, step);
    if (is_mention && node_var(node))
        map_put_pointer(arena, &builder->flow->last_mentions, node->var, step);
    return step;
}

void builder_throw(Builder *builder, const Node *node)
{
    if (!builder->around.on_throw)
        builder_add(builder, STEP_THROW, node);
    builder_jump(builder, builder->around.on_throw);
}

Step *builder_begin_loop(Builder *builder)
{
    Step *head = builder_add(builder, STEP_JOIN, NULL);
    if (!builder->around.outermost_loop)
        builder->around.outermost_loop = head;
    return head;
}

void builder_add_role(Builder *builder, const Node *node, Role role)
{
    FOR_ROLE(child, node, role)
        builder_add_node(builder, child);
}

void builder_add_body(Builder *builder, const Node *function)
{
    Surroundings outer = builder->around;
    Step *end = builder_new_join(builder);
    builder->around.on_break = NULL;
    builder->around.on_continue = NULL;
    builder->around.alternatives = NULL;
    builder->around.on_return = end;
    builder->around.body = function;
    FOR_ROLE(parameter, function, ROLE_PARAMETER)
        builder_add(builder, STEP_DEFINE, parameter);
    builder_add_role(builder, function, ROLE_INITIALIZER);
    builder_add_role(builder, function, ROLE_BODY);
    builder_add(builder, STEP_LEAVE, function);
    builder->around = outer;
    builder_place(builder, end);
}

void builder_add_side_road(Builder *builder, const Node *function)
{
    Surroundings outer = builder->around;
    Step *fork = builder->current;
    builder->around.side_road = function;
    builder->around.on_throw = NULL;
    builder_add_body(builder, function);
    builder->around = outer;
    builder->current = fork;
}

Flow *flow_build(Codebase *codebase, const Node *function)
{
    Builder builder = {.codebase = codebase, .flow = NEW(codebase->arena, Flow)};
    builder.flow->function = function;
    builder_add_side_road(&builder, function);
    return builder.flow;
}
