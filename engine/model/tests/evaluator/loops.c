// Loops. Long ones are sampled.
#include "engine/model/tests/evaluator/evaluator.h"

enum {
    // Nested loops over ranges share this many rounds, but each gets at least the fewest.
    RANGE_ROUNDS = 32,
    FEWEST_ROUNDS = 2,
    // Past so many steps in one row, as a reference written in loops takes, ranges shrink further.
    LONG_ROW = 30000,
    ENDLESS_ROW = 100000,
    STALE_ROUNDS = 16,
    WHILE_ROUNDS = 8,
};

ValueVec loop_items(Evaluator *ev, Value *iterable)
{
    ValueVec items;
    value_items(&items, ev, iterable);
    size_t rounds = ev->loop_weight ? RANGE_ROUNDS / ev->loop_weight : 0;
    if (rounds < FEWEST_ROUNDS)
        rounds = FEWEST_ROUNDS;
    size_t spent = ev->steps_before_row - ev->steps_left;
    if (spent > LONG_ROW)
        rounds = FEWEST_ROUNDS;
    if (spent > ENDLESS_ROW || ev->budget - ev->steps_left > ev->budget / 4)
        rounds = 1;
    if (!iterable->is_range || items.count <= rounds)
        return items;
    // The first rounds and the last: ends are where tests put their special cases.
    ValueVec sample = {0};
    for (size_t i = 0; i < rounds; i++)
        VEC_PUSH(ev->arena, &sample, i > 0 && i + 1 == rounds ? VEC_LAST(items) : items.items[i]);
    return sample;
}

// False if the loop is over.
static bool run_round(Evaluator *ev, const Node *loop)
{
    execute(ev, node_child(loop, ROLE_BODY));
    bool goes_on = ev->flow == FLOW_NEXT || ev->flow == FLOW_CONTINUE;
    if (goes_on || ev->flow == FLOW_BREAK)
        ev->flow = FLOW_NEXT;
    return goes_on;
}

// How many rounds in a row may teach nothing new before a loop is left.
static size_t patience(const Evaluator *ev)
{
    size_t spent = ev->budget - ev->steps_left;
    if (spent > ev->budget / 2)
        return 1;
    return spent > ENDLESS_ROW ? STALE_ROUNDS : SIZE_MAX;
}

void execute_for(Evaluator *ev, const Node *loop)
{
    ValueVec items = loop_items(ev, evaluate(ev, node_child(loop, ROLE_VALUE)));
    size_t weight = ev->loop_weight;
    ev->loop_weight = items.count ? weight * items.count : weight;
    bool goes_on = true;
    size_t stale = 0;
    // Neighbours in a long product differ in its last factor only.
    size_t stride = items.count > RANGE_ROUNDS && !ev->scope->bindings ? SCATTERING_STRIDE : 1;
    for (size_t i = 0; i < items.count && goes_on && stale < patience(ev); i++) {
        size_t novelty = recorded_novelty(ev->recorder);
        assign(ev, node_child(loop, ROLE_TARGET), items.items[i * stride % items.count]);
        goes_on = run_round(ev, loop);
        stale = novelty == recorded_novelty(ev->recorder) ? stale + 1 : 0;
    }
    ev->loop_weight = weight;
    if (goes_on)
        execute(ev, node_child(loop, ROLE_ELSE));
}

void execute_while(Evaluator *ev, const Node *loop)
{
    for (unsigned round = 0; round < WHILE_ROUNDS; round++) {
        Truth truth = value_truth(evaluate(ev, node_child(loop, ROLE_CONDITION)));
        if (truth == TRUTH_NO || !run_round(ev, loop) || truth == TRUTH_UNKNOWN)
            return;
    }
}
