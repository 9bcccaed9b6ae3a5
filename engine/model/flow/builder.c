#include "engine/model/flow/builder.h"

#include <stdlib.h>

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

// Zero for a base class, and for a member that is declared out of sight.
static uint32_t member_rank(const Node *initializer)
{
    const Var *member = node_var(node_child(initializer, ROLE_CALLEE));
    bool is_field =
        member && node_is(member->declaration, NODE_VARIABLE) && node_is(member->scope, NODE_CLASS);
    return is_field ? member->declaration->first_token : 0;
}

static int compare_initializers(const void *left, const void *right)
{
    const Node *a = *(const Node *const *)left;
    const Node *b = *(const Node *const *)right;
    if (member_rank(a) != member_rank(b))
        return member_rank(a) < member_rank(b) ? -1 : 1;
    return a->first_token < b->first_token ? -1 : 1;
}

// Members are initialised in the order of their declarations, whatever the order of the list.
static void add_initializers(Builder *builder, const Node *function)
{
    NodeVec initializers = {0};
    FOR_ROLE(initializer, function, ROLE_INITIALIZER)
        VEC_PUSH(builder->codebase->arena, &initializers, initializer);
    if (initializers.count > 1)
        qsort((void *)initializers.items, initializers.count, sizeof(const Node *),
              compare_initializers);
    FOR_EACH(initializer, initializers)
        builder_add_node(builder, *initializer);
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
    add_initializers(builder, function);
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
