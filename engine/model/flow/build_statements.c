// Adds statements to a flow graph.
#include "engine/model/flow/builder.h"
#include "engine/model/flow/shapes.h"

static void add_if(Builder *builder, const Node *node)
{
    Step *taken = builder_new_join(builder);
    Step *otherwise = builder_new_join(builder);
    Step *end = builder_new_join(builder);
    builder_add_role(builder, node, ROLE_INITIALIZER);
    builder_add_condition(builder, node_child(node, ROLE_CONDITION), taken, otherwise);
    builder_place(builder, taken);
    builder_add_role(builder, node, ROLE_BODY);
    builder_jump(builder, end);
    builder_place(builder, otherwise);
    builder_add_role(builder, node, ROLE_ELSE);
    builder_place(builder, end);
}

// Decides between another turn and the end of the loop.
static void add_loop_test(Builder *builder, const Node *loop, Step *turn, Step *exhausted)
{
    const Node *condition = node_child(loop, ROLE_CONDITION);
    if (condition) {
        builder_add_condition(builder, condition, turn, exhausted);
        return;
    }
    if (loop->kind == NODE_FOR_EACH)
        builder_link(builder, exhausted);
    builder_jump(builder, turn);
}

static void add_loop(Builder *builder, const Node *loop)
{
    Surroundings outer = builder->around;
    Step *turn = builder_new_join(builder);
    Step *next = builder_new_join(builder);
    Step *exhausted = builder_new_join(builder);
    Step *end = builder_new_join(builder);
    builder_add_role(builder, loop, ROLE_INITIALIZER);
    builder_add_role(builder, loop, ROLE_VALUE);
    if (loop->kind == NODE_DO_WHILE)
        builder_jump(builder, turn);
    Step *head = builder_begin_loop(builder);
    add_loop_test(builder, loop, turn, exhausted);

    builder->around.on_break = end;
    builder->around.on_continue = next;
    builder_place(builder, turn);
    builder_add_role(builder, loop, ROLE_TARGET);
    builder_add_role(builder, loop, ROLE_BODY);
    builder_place(builder, next);
    builder_add_role(builder, loop, ROLE_STEP);
    builder_jump(builder, head);

    builder->around = outer;
    builder_place(builder, exhausted);
    builder_add_role(builder, loop, ROLE_ELSE);
    builder_place(builder, end);
}

// `M(a) { ... }` is a loop only if the rules say so; otherwise its block may run or not.
static void add_macro_block(Builder *builder, const Node *node)
{
    if (calls_listed(builder->codebase, node_child(node, ROLE_VALUE), "loop_macros")) {
        add_loop(builder, node);
        return;
    }
    Surroundings outer = builder->around;
    Step *end = builder_new_join(builder);
    builder_add_role(builder, node, ROLE_VALUE);
    builder_link(builder, end);
    builder->around.on_break = end;
    builder->around.on_continue = end;
    builder_add_role(builder, node, ROLE_BODY);
    builder->around = outer;
    builder_place(builder, end);
}

static void add_switch(Builder *builder, const Node *node)
{
    Surroundings outer = builder->around;
    Step *end = builder_new_join(builder);
    builder_add_role(builder, node, ROLE_INITIALIZER);
    builder_add_role(builder, node, ROLE_VALUE);
    Step *choice = builder_add(builder, STEP_JOIN, NULL);
    if (!node_is_python(node))
        builder->around.on_break = end;
    bool has_default = false;
    builder->current = NULL;
    FOR_CHILD(arm, node_child(node, ROLE_BODY)) {
        Step *start = builder_add(builder, STEP_JOIN, NULL);
        builder->current = choice;
        builder_link(builder, start);
        builder->current = start;
        has_default |= arm->kind == NODE_CASE && !node_child(arm, ROLE_VALUE);
        builder_add_node(builder, arm);
        // A macro that stands for whole cases ends with its own break.
        if (node_is_python(node) || arm->kind != NODE_CASE)
            builder_jump(builder, end);
    }
    builder_jump(builder, end);
    builder->current = has_default ? NULL : choice;
    builder->around = outer;
    builder_place(builder, end);
}

static void add_try(Builder *builder, const Node *node)
{
    Step *outer_handler = builder->around.on_throw;
    Step *thrown = builder_new_join(builder);
    Step *end = builder_new_join(builder);
    builder_link(builder, thrown);
    builder->around.on_throw = thrown;
    builder_add_role(builder, node, ROLE_BODY);
    builder->around.on_throw = outer_handler;
    builder_add_role(builder, node, ROLE_ELSE);
    builder_jump(builder, end);

    builder_place(builder, thrown);
    FOR_ROLE(handler, node, ROLE_HANDLER) {
        builder->current = thrown;
        builder_add_node(builder, handler);
        builder_jump(builder, end);
    }
    builder_place(builder, end);
    builder_add_role(builder, node, ROLE_FINALLY);
}

// The outermost #if arm around a statement among those that open after line `floor`.
static const Branch *arm_after(const Node *statement, uint32_t floor)
{
    const Branch *found = NULL;
    if (!statement)
        return NULL;
    for (const Branch *arm = tree_branch_at(statement->tree, node_line(statement));
         arm && arm->first->line > floor; arm = arm->outer)
        found = arm;
    return found;
}

static void add_arm_step(Builder *builder, const Branch *arm, bool holds)
{
    Step *step = builder_add(builder, STEP_ARM, NULL);
    step->arm = arm;
    step->holds = holds;
}

static const Node *add_statements(Builder *builder, const Node *statement, uint32_t floor,
                                  uint32_t last_line, unsigned depth);

// Adds the arms of one #if as alternatives, and returns the statement after them.
static const Node *add_arms(Builder *builder, const Node *statement, uint32_t floor, unsigned depth)
{
    Step *end = builder_new_join(builder);
    const Branch *arm = arm_after(statement, floor);
    const Branch *first = arm->first;
    if (arm != first)
        add_arm_step(builder, first, false);
    for (; arm && arm->first == first; arm = arm_after(statement, floor)) {
        Step *choice = builder->current;
        add_arm_step(builder, arm, true);
        uint32_t last_line =
            arm->last_line > node_line(statement) ? arm->last_line : node_line(statement);
        statement = add_statements(builder, statement, arm->line, last_line, depth + 1);
        builder_jump(builder, end);
        if (!str_is(arm->directive, "else") && !str_is(arm->condition, "1")) {
            builder->current = choice;
            add_arm_step(builder, arm, false);
        }
    }
    builder_place(builder, end);
    return statement;
}

// Adds statements up to `last_line`, and returns the one after them.
static const Node *add_statements(Builder *builder, const Node *statement, uint32_t floor,
                                  uint32_t last_line, unsigned depth)
{
    enum {
        DEEPEST_CONDITIONAL = 16,
    };
    while (statement && node_line(statement) <= last_line) {
        if (depth < DEEPEST_CONDITIONAL && arm_after(statement, floor)) {
            statement = add_arms(builder, statement, floor, depth);
        } else {
            builder_add_node(builder, statement);
            statement = statement->next;
        }
    }
    return statement;
}

static void add_block(Builder *builder, const Node *block)
{
    // The block of a case has no brace, and starts at its first statement.
    const Node *opening = node_is(block->parent, NODE_CASE) ? block->parent : block;
    add_statements(builder, block->first_child, node_line(opening), UINT32_MAX, 0);
}

static Step *label_step(Builder *builder, Str name)
{
    Step *step = map_get(&builder->labels, name);
    if (!step) {
        step = builder_new_join(builder);
        map_put(builder->codebase->arena, &builder->labels, name, step);
    }
    return step;
}

static void add_return(Builder *builder, const Node *node)
{
    builder_add_role(builder, node, ROLE_VALUE);
    builder_add(builder, STEP_LEAVE, node);
    builder_jump(builder, builder->around.on_return);
}

static bool add_jump(Builder *builder, const Node *node)
{
    switch (node->kind) {
    case NODE_RETURN:
        add_return(builder, node);
        return true;
    case NODE_BREAK:
        builder_jump(builder, builder->around.on_break);
        return true;
    case NODE_CONTINUE:
        builder_jump(builder, builder->around.on_continue);
        return true;
    case NODE_GOTO:
        builder->flow->has_goto = true;
        builder_jump(builder, label_step(builder, node->name));
        return true;
    case NODE_LABEL:
        builder_place(builder, label_step(builder, node->name));
        return true;
    default:
        return false;
    }
}

void builder_add_node(Builder *builder, const Node *node)
{
    if (!node || add_jump(builder, node))
        return;
    if (node->kind == NODE_BLOCK)
        add_block(builder, node);
    else if (node->kind == NODE_IF)
        add_if(builder, node);
    else if (node->kind == NODE_FOR_EACH && node_has(node, FLAG_MACRO))
        add_macro_block(builder, node);
    else if (node_is_loop(node))
        add_loop(builder, node);
    else if (node->kind == NODE_SWITCH)
        add_switch(builder, node);
    else if (node->kind == NODE_TRY)
        add_try(builder, node);
    else
        builder_add_expression(builder, node);
}
