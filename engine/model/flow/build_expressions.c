// Adds expressions and declarations to a flow graph, in the order in which they are evaluated.
#include "engine/model/flow/builder.h"
#include "engine/model/flow/conditions.h"
#include "engine/model/flow/definitions.h"
#include "engine/model/flow/exits.h"
#include "engine/model/flow/shapes.h"

static void add_children(Builder *builder, const Node *node)
{
    FOR_CHILD(child, node)
        builder_add_node(builder, child);
}

static void add_assumption(Builder *builder, const Node *condition, bool holds, Step *target)
{
    builder_add(builder, STEP_ASSUME, condition)->holds = holds;
    builder_jump(builder, target);
}

void builder_add_condition(Builder *builder, const Node *condition, Step *if_true, Step *if_false)
{
    condition = condition_without_hints(builder->codebase, condition);
    if (condition_is_negation(condition)) {
        builder_add_condition(builder, node_child(condition, ROLE_VALUE), if_false, if_true);
        return;
    }
    bool is_and = condition_is_and(condition);
    if (is_and || condition_is_or(condition)) {
        Step *right = builder_new_join(builder);
        builder_add_condition(builder, node_child(condition, ROLE_LEFT), is_and ? right : if_true,
                              is_and ? if_false : right);
        builder_place(builder, right);
        builder_add_condition(builder, node_child(condition, ROLE_RIGHT), if_true, if_false);
        return;
    }
    bool value = false;
    if (condition_is_constant(&value, condition)) {
        builder_jump(builder, value ? if_true : if_false);
        return;
    }
    builder_add_node(builder, condition);
    Step *choice = builder->current;
    add_assumption(builder, condition, true, if_true);
    builder->current = choice;
    add_assumption(builder, condition, false, if_false);
}

static void add_choice(Builder *builder, const Node *condition, const Node *when_true,
                       const Node *when_false)
{
    Step *taken = builder_new_join(builder);
    Step *otherwise = builder_new_join(builder);
    Step *end = builder_new_join(builder);
    builder_add_condition(builder, condition, taken, otherwise);
    builder_place(builder, taken);
    builder_add_node(builder, when_true);
    builder_jump(builder, end);
    builder_place(builder, otherwise);
    builder_add_node(builder, when_false);
    builder_place(builder, end);
}

// `CHECK(condition, message...)` evaluates its message only on the way out.
static void add_assertion(Builder *builder, const Node *node, const Node *condition)
{
    Step *passed = builder_new_join(builder);
    Step *failed = builder_new_join(builder);
    builder_add_condition(builder, condition, passed, failed);
    builder_place(builder, failed);
    for (const Node *message = condition->next; message; message = message->next)
        builder_add_node(builder, message);
    builder_throw(builder, node);
    builder_place(builder, passed);
}

static void add_effect(Builder *builder, const Node *node)
{
    builder_add(builder, STEP_EFFECT, node);
    builder_link(builder, builder->around.on_throw);
}

// Exactly one of a dispatch macro's lambdas runs, after its other arguments.
static void add_dispatch(Builder *builder, const Node *call)
{
    NodeVec lambdas = {0};
    builder->around.alternatives = &lambdas;
    add_children(builder, call);
    builder->around.alternatives = NULL;
    Step *choice = builder->current;
    Step *end = builder_new_join(builder);
    FOR_EACH(lambda, lambdas) {
        builder->current = choice;
        builder_add_body(builder, *lambda);
        builder_jump(builder, end);
    }
    builder_place(builder, end);
}

static void add_call(Builder *builder, const Node *call)
{
    Codebase *codebase = builder->codebase;
    bool may_be_macro = !node_is_python(call) && !call_receiver(call);
    const Node *first = call_argument(call, 0);
    if (may_be_macro && first && calls_listed(codebase, call, "assertions")) {
        add_assertion(builder, call, first);
        return;
    }
    if (may_be_macro && !builder->around.alternatives && calls_listed(codebase, call, "runs_once"))
        add_dispatch(builder, call);
    else
        add_children(builder, call);
    add_effect(builder, call);
    if (!may_be_macro)
        return;

    if (calls_listed(codebase, call, "ends_process")) {
        builder->current = NULL;
    } else if (calls_listed(codebase, call, "always_throws")
               || call_never_returns(codebase, call)) {
        builder_throw(builder, call);
    } else if (calls_listed(codebase, call, "may_throw") || macro_may_leave(codebase, call)) {
        // `CHECK_WITH(Error, false, ...)` is a way to throw.
        bool always_fails = node_is_named(call_argument(call, 1), NODE_CONSTANT, "false");
        Step *passed = always_fails && calls_listed(codebase, call, "typed_assertions")
                           ? NULL
                           : builder->current;
        builder_throw(builder, call);
        builder->current = passed;
    }
}

static void add_repeated_body(Builder *builder, const Node *lambda)
{
    Step *outer_loop = builder->around.outermost_loop;
    Step *head = builder_begin_loop(builder);
    builder_add_body(builder, lambda);
    builder_jump(builder, head);
    builder->around.outermost_loop = outer_loop;
    builder->current = head;
}

static void add_lambda(Builder *builder, const Node *lambda)
{
    builder_add_role(builder, lambda, ROLE_CAPTURE);
    LambdaTiming timing = lambda_timing(builder->codebase, lambda);
    if (timing == RUNS_LATER)
        builder_add_side_road(builder, lambda);
    else if (timing == RUNS_REPEATEDLY)
        add_repeated_body(builder, lambda);
    else if (builder->around.alternatives && lambda->role != ROLE_CALLEE)
        VEC_PUSH(builder->codebase->arena, builder->around.alternatives, lambda);
    else
        builder_add_body(builder, lambda);
}

static void add_comprehension(Builder *builder, const Node *node)
{
    Step *outer_loop = builder->around.outermost_loop;
    Step *head = builder_begin_loop(builder);
    FOR_ROLE(clause, node, ROLE_ITEM) {
        builder_add_role(builder, clause, ROLE_VALUE);
        builder_add_role(builder, clause, ROLE_TARGET);
        builder_add_role(builder, clause, ROLE_CONDITION);
    }
    builder_add_role(builder, node, ROLE_VALUE);
    builder_jump(builder, head);
    builder->around.outermost_loop = outer_loop;
    builder->current = head;
}

static void add_mention(Builder *builder, const Node *node)
{
    bool defines = node_defines(node);
    const Node *parent = node->parent;
    bool is_update = (node->kind == NODE_NAME || node->kind == NODE_MEMBER)
                     && (parent->kind == NODE_UNARY
                         || (parent->kind == NODE_ASSIGN && !str_is(parent->name, "=")
                             && !str_is(parent->name, ":=")));
    if (!defines || is_update)
        builder_add(builder, STEP_USE, node);
    if (defines)
        builder_add(builder, STEP_DEFINE, node);
}

static void add_variable(Builder *builder, const Node *variable)
{
    FOR_CHILD(child, variable) {
        if (child->role != ROLE_ITEM)
            builder_add_node(builder, child);
    }
    builder_add_role(builder, variable, ROLE_ITEM);
    builder_add(builder, STEP_DEFINE, variable);
}

static bool add_declaration(Builder *builder, const Node *node)
{
    switch (node->kind) {
    case NODE_VARIABLE:
    case NODE_PARAMETER:
        add_variable(builder, node);
        return true;
    case NODE_FUNCTION:
        builder_add(builder, STEP_DEFINE, node);
        builder_add_side_road(builder, node);
        return true;
    case NODE_LAMBDA:
        add_lambda(builder, node);
        return true;
    case NODE_CAPTURE:
        add_children(builder, node);
        add_mention(builder, node);
        return true;
    case NODE_TYPE:
    case NODE_ALIAS:
    case NODE_MACRO:
    case NODE_GLOBAL:
        return true;
    default:
        return false;
    }
}

static bool add_branching(Builder *builder, const Node *node)
{
    const Node *condition = node_child(node, ROLE_CONDITION);
    if (node->kind == NODE_CONDITIONAL)
        add_choice(builder, condition, node_child(node, ROLE_VALUE), node_child(node, ROLE_ELSE));
    else if (condition_is_and(node))
        add_choice(builder, node_child(node, ROLE_LEFT), node_child(node, ROLE_RIGHT), NULL);
    else if (condition_is_or(node))
        add_choice(builder, node_child(node, ROLE_LEFT), NULL, node_child(node, ROLE_RIGHT));
    else if (node->kind == NODE_ASSERT && condition)
        add_assertion(builder, node, condition);
    else if (node->kind == NODE_COMPREHENSION)
        add_comprehension(builder, node);
    else
        return false;
    return true;
}

void builder_add_expression(Builder *builder, const Node *node)
{
    if (add_declaration(builder, node) || add_branching(builder, node))
        return;
    switch (node->kind) {
    case NODE_NAME:
        add_mention(builder, node);
        break;
    case NODE_MEMBER:
        // `this->x` is a mention of `x`.
        if (node->var && !node_is_python(node))
            add_mention(builder, node);
        else
            add_children(builder, node);
        break;
    case NODE_CALL:
        add_call(builder, node);
        break;
    case NODE_ASSIGN:
        builder_add_role(builder, node, ROLE_VALUE);
        builder_add_role(builder, node, ROLE_TARGET);
        add_effect(builder, node);
        break;
    case NODE_NEW:
    case NODE_DELETE:
        add_children(builder, node);
        builder_add(builder, STEP_EFFECT, node);
        break;
    case NODE_THROW:
        add_children(builder, node);
        builder_throw(builder, node);
        break;
    default:
        add_children(builder, node);
    }
}
