// Runs statements. Both arms of an undecided branch are run, and their states merged.
#include "engine/model/triton/machine.h"

enum {
    LONGEST_UNROLLED_LOOP = 8,
    MOST_EXCLUSIONS = 16,
};

static void unpack(Machine *m, const Node *targets, const Value *value)
{
    size_t count = node_count(targets, ROLE_ITEM);
    size_t index = 0;
    bool is_aligned = value->kind != VALUE_TUPLE || value->items.count == count;
    FOR_CHILD(target, targets) {
        is_aligned &= target->kind != NODE_STARRED;
        if (target->kind == NODE_STARRED)
            tm_assign(m, target->first_child,
                      value->kind == VALUE_SHAPE ? value : tv_new(m, VALUE_UNKNOWN));
        else if (is_aligned)
            tm_assign(m, target, tm_item(m, value, tv_constant(m, (double)index++)));
        else
            tm_assign(m, target, tv_any_item(m, value));
    }
}

// A list or dict that is written to no longer holds what its display said.
static void forget_contents(Machine *m, const Node *object)
{
    const Value *old = node_is(object, NODE_NAME) && object->var ? tm_get(m, object->var) : NULL;
    if (value_is(old, VALUE_TUPLE) || value_is(old, VALUE_DICT))
        tm_set(m, object->var, tv_new(m, VALUE_UNKNOWN));
}

void tm_assign(Machine *m, const Node *target, const Value *value)
{
    if (target->kind == NODE_NAME)
        tm_set(m, target->var, value);
    else if (target->kind == NODE_TUPLE || target->kind == NODE_LIST)
        unpack(m, target, value);
    else if (target->kind == NODE_MEMBER)
        map_put(m->arena, &m->attributes, target->name,
                tv_join(m, map_get(&m->attributes, target->name), value));
    else if (target->kind == NODE_INDEX)
        forget_contents(m, target->first_child);
}

// A wrapper that refuses one input in half precision may still take the others so: that input is
// excluded, and the run goes on.
static const Value *insist(Machine *m, const Node *condition, Truth refused)
{
    const Value *outcome = tm_condition(m, tm_evaluate(m, condition));
    for (int i = 0; i < MOST_EXCLUSIONS; i++) {
        if (tv_truth_of(outcome) != refused || !(outcome->inputs & ~m->excluded))
            break;
        m->excluded |= outcome->inputs;
        outcome = tm_condition(m, tm_evaluate(m, condition));
    }
    return outcome;
}

static bool ends_in_raise(const Node *block)
{
    const Node *last = node_is(block, NODE_BLOCK) ? block->first_child : NULL;
    while (last && last->next)
        last = last->next;
    return node_is(last, NODE_THROW);
}

static void run_if(Machine *m, const Node *statement)
{
    const Node *test = node_child(statement, ROLE_CONDITION);
    const Node *body = node_child(statement, ROLE_BODY);
    const Node *otherwise = node_child(statement, ROLE_ELSE);
    Truth refused = ends_in_raise(body) ? TRUTH_TRUE : TRUTH_FALSE;
    bool may_refuse = refused == TRUTH_TRUE || ends_in_raise(otherwise);
    const Value *outcome =
        may_refuse ? insist(m, test, refused) : tm_condition(m, tm_evaluate(m, test));
    Truth truth = tv_truth_of(outcome);
    if (truth != TRUTH_UNKNOWN) {
        tm_run(m, truth == TRUTH_TRUE ? body : otherwise);
        return;
    }
    State untaken = tm_fork(m);
    m->state.filled |= outcome->filled_if_true;
    tm_run(m, body);
    State taken = m->state;
    m->state = untaken;
    m->state.filled |= outcome->filled_if_false;
    tm_run(m, otherwise);
    tm_merge(m, &m->state, &taken);
}

static void run_round(Machine *m, const Node *loop, const Value *item)
{
    State exit = {.has_ended = true};
    State *outer_exit = m->frame->loop_exit;
    m->frame->loop_exit = &exit;
    if (loop->kind == NODE_FOR_EACH)
        tm_assign(m, node_child(loop, ROLE_TARGET), item);
    else
        m->state.filled |=
            tm_condition(m, tm_evaluate(m, node_child(loop, ROLE_CONDITION)))->filled_if_true;
    tm_run(m, node_child(loop, ROLE_BODY));
    tm_merge(m, &m->state, &exit);
    m->frame->loop_exit = outer_exit;
}

// In a kernel, the second round shows what accumulates.
static void run_loop(Machine *m, const Node *loop)
{
    const Value *sequence = tm_evaluate(m, node_child(loop, ROLE_VALUE));
    if (sequence->kind == VALUE_TUPLE && sequence->items.count <= LONGEST_UNROLLED_LOOP
        && sequence->items.count > 0 && !value_is_constant(sequence->items.items[0])) {
        for (size_t i = 0; i < sequence->items.count; i++)
            run_round(m, loop, sequence->items.items[i]);
    } else {
        State skipped = tm_fork(m);
        m->state.filled |= sequence->filled_if_true;
        for (int round = m->launch ? 2 : 1; round > 0; round--)
            run_round(m, loop, tv_any_item(m, sequence));
        // A loop over a shape that returns on a zero is a guard, though it may not run at all.
        if (sequence->kind == VALUE_SHAPE && !m->state.has_ended)
            skipped.filled = m->state.filled;
        tm_merge(m, &m->state, &skipped);
    }
    tm_run(m, node_child(loop, ROLE_ELSE));
}

static void run_match(Machine *m, const Node *statement)
{
    State before = m->state;
    State after = {.has_ended = true};
    bool has_default = false;
    FOR_CHILD(arm, node_child(statement, ROLE_BODY)) {
        m->state = before;
        m->state = tm_fork(m);
        has_default |= !node_child(arm, ROLE_VALUE);
        tm_run(m, node_child(arm, ROLE_BODY));
        tm_merge(m, &after, &m->state);
    }
    if (!has_default)
        tm_merge(m, &after, &before);
    m->state = after;
}

static void run_return(Machine *m, const Node *statement)
{
    const Value *value =
        statement->first_child ? tm_evaluate(m, statement->first_child) : tv_new(m, VALUE_NONE);
    m->frame->result = tv_join(m, m->frame->result, value);
    tm_merge(m, &m->frame->returned, &m->state);
    m->state.has_ended = true;
}

static void run_assert(Machine *m, const Node *condition)
{
    const Value *outcome = insist(m, condition, TRUTH_FALSE);
    m->state.filled |= outcome->filled_if_true;
    m->state.has_ended |= tv_truth_of(outcome) == TRUTH_FALSE && !outcome->inputs;
}

static void run_expression(Machine *m, const Node *expression)
{
    const Node *condition = call_argument(expression, 0);
    if (condition && !m->launch && tm_lists(m, "assertions", call_name(expression)))
        run_assert(m, condition);
    else
        tm_evaluate(m, expression);
}

static void define(Machine *m, const Node *function)
{
    Value *value = tv_new(m, VALUE_FUNCTION);
    value->function = tm_here(m, function);
    tm_set(m, function->var, value);
}

static void run_statement(Machine *m, const Node *statement)
{
    switch (statement->kind) {
    case NODE_BLOCK:
    case NODE_TRY:
    case NODE_WITH:
        FOR_CHILD(part, statement)
            tm_run(m, part);
        break;
    case NODE_EXPRESSION:
        run_expression(m, statement->first_child);
        break;
    case NODE_IF:
        run_if(m, statement);
        break;
    case NODE_FOR_EACH:
    case NODE_WHILE:
        run_loop(m, statement);
        break;
    case NODE_SWITCH:
        run_match(m, statement);
        break;
    case NODE_RETURN:
        run_return(m, statement);
        break;
    case NODE_ASSERT:
        run_assert(m, statement->first_child);
        break;
    case NODE_BREAK:
    case NODE_CONTINUE:
    case NODE_THROW:
        if (statement->kind != NODE_THROW && m->frame->loop_exit)
            tm_merge(m, m->frame->loop_exit, &m->state);
        m->state.has_ended = true;
        break;
    case NODE_FUNCTION:
        define(m, statement);
        break;
    case NODE_UNKNOWN:
        m->session->steps_left = 0;
        break;
    default:
        break;
    }
}

void tm_run(Machine *m, const Node *statement)
{
    if (!statement || m->state.has_ended || !tm_descend(m))
        return;
    run_statement(m, statement);
    m->depth--;
}
