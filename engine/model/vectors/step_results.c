// What one step of a loop stores or accumulates.
#include "engine/model/flow/conditions.h"
#include "engine/model/flow/shapes.h"
#include "engine/model/vectors/loops.h"

enum {
    // How deep in its new value an accumulator is looked for.
    ACCUMULATOR_DEPTH = 8,
};

// Keeping the old value on some path is not accumulating.
static bool accumulates(const Formula *value, Str name, unsigned depth)
{
    for (size_t i = 0; value->has_carried && depth < ACCUMULATOR_DEPTH && i < value->operand_count;
         i++) {
        const Formula *operand = value->operands[i];
        bool is_itself = operand->kind == FORMULA_CARRIED && str_eq(operand->key, name);
        if ((is_itself && !formula_is(value, "?:")) || accumulates(operand, name, depth + 1))
            return true;
    }
    return false;
}

bool result_is_accumulator(const Slot *result)
{
    return result->var
           || (result->value->has_index && accumulates(result->value, result->address.base, 0));
}

StepResults machine_results(const Machine *machine)
{
    StepResults step = {.obstacle = machine->returned ? machine->loop : machine->obstacle};
    FOR_EACH(slot, machine->slots) {
        bool is_accumulator = slot->var && accumulates(slot->value, slot->var->name, 0)
                              && slot->value->has_index
                              && !node_contains(machine->loop, slot->var->declaration)
                              && node_contains(machine->loop, slot->node);
        if (is_accumulator
            || (!slot->var && (!slot->address.is_scratch || result_is_accumulator(slot))))
            VEC_PUSH(machine->arena, &step.results, *slot);
        else if (!slot->var
                 || (node_contains(machine->loop, slot->node)
                     && !node_contains(machine->loop, slot->var->declaration)))
            step.has_other_effects = true;
    }
    return step;
}

// Memory holds what the last of the loops left there, and each loop has its own accumulators.
static StepResults run_in_turn(Machine *machine, NodeVec steps)
{
    StepResults all = {0};
    FOR_EACH(step, steps) {
        machine->loop = *step;
        machine_execute(machine, node_is_loop(*step) ? node_child(*step, ROLE_BODY) : *step);
        StepResults own = machine_results(machine);
        all.obstacle = own.obstacle;
        all.has_other_effects |= own.has_other_effects;
        FOR_EACH(result, own.results) {
            if (result->var || step == &VEC_LAST(steps))
                VEC_PUSH(machine->arena, &all.results, *result);
        }
    }
    return all;
}

// A vector loop for one case only, such as `if (bias)`, is compared with the tail in that case.
static void assume_branches_around(const Machine *machine, const VectorLoop *vector_loop,
                                   StepResults *step)
{
    Machine outside = machine_new(machine->arena, machine->unit);
    FactVec facts = facts_around(machine->codebase, vector_loop->loop);
    FOR_EACH(fact, facts) {
        const Formula *condition = machine_evaluate(&outside, fact->condition);
        FOR_EACH(result, step->results)
            result->value = formula_assuming(machine->arena, result->value, condition, fact->holds);
    }
}

// The rows around a tail are those around the vector loop, or else those inside it.
static void match_rows(Machine *machine, const VectorLoop *vector_loop)
{
    const Node *around = loop_around(vector_loop->loop);
    StepperVec outer = around && !node_contains(around, vector_loop->tail)
                           ? loop_steppers(machine->arena, around)
                           : (StepperVec){0};
    Str key = outer.count ? outer.items[0].var->name : S(INNER_POSITION_KEY);
    StepperVec rows = loop_steppers(machine->arena, vector_loop->tail_rows);
    if (rows.count == 0)
        return;
    Formula row = {FORMULA_SYMBOL, rows.items[0].var->name, key, .type = S("int"),
                   .is_known = true};
    machine_set(machine, (Slot){rows.items[0].var, .value = formula_new(machine->arena, row)});
}

static bool only_declares(const Node *first, const Node *end)
{
    const Node *statement = first;
    while (statement != end && node_is(statement, NODE_DECLARATION))
        statement = statement->next;
    return statement == end;
}

// `k = i`, or `k = whole` after `i < whole`
static bool starts_where_it_stopped(const Node *tail, const Node *loop, const Var *counter)
{
    const Node *start = loop_start(tail);
    const Node *condition = node_child(loop, ROLE_CONDITION);
    bool stops_at_start = start && node_is_named(condition, NODE_BINARY, "<")
                          && node_var(node_child(condition, ROLE_LEFT)) == counter
                          && same_tokens(start, node_child(condition, ROLE_RIGHT));
    return stops_at_start || (start && start->var == counter && start->role == ROLE_VALUE);
}

// Then both find their elements from one position, and every other term of an address counts.
static bool goes_on_counting(Arena *arena, const VectorLoop *vector_loop)
{
    const Node *tail = vector_loop->tail;
    if (!node_is(tail, NODE_FOR) || vector_loop->earlier_passes.count
        || vector_loop->later_tails.count || !only_declares(vector_loop->loop->next, tail))
        return false;
    StepperVec first = loop_steppers(arena, vector_loop->loop);
    StepperVec second = loop_steppers(arena, tail);
    if (first.count != 1 || second.count != 1 || !first.items[0].amount)
        return false;
    if (node_child(tail, ROLE_INITIALIZER))
        return starts_where_it_stopped(tail, vector_loop->loop, first.items[0].var);
    return first.items[0].var == second.items[0].var;
}

static double literal_step(Arena *arena, const Node *loop)
{
    double step = 1;
    StepperVec steppers = loop_steppers(arena, loop);
    return steppers.count == 1 && node_number(&step, steppers.items[0].amount) ? step : 1;
}

StepResults step_results(Arena *arena, const TranslationUnit *unit, const VectorLoop *vector_loop,
                         const Node *step)
{
    NodeVec passes = {0};
    FOR_EACH(pass, vector_loop->earlier_passes)
        VEC_PUSH(arena, &passes, *pass);
    VEC_PUSH(arena, &passes, vector_loop->loop);
    NodeVec tails = {0};
    VEC_PUSH(arena, &tails, vector_loop->tail);
    FOR_EACH(tail, vector_loop->later_tails)
        VEC_PUSH(arena, &tails, *tail);

    // Both sides must leave the same terms out of their addresses.
    Machine machine = machine_new(arena, unit);
    FOR_EACH(pass, passes)
        machine_enter_loop(&machine, *pass);
    FOR_EACH(tail, tails) {
        if (node_is_loop(*tail))
            machine_enter_loop(&machine, *tail);
    }
    if (vector_loop->remainder == REMAINDER_IN_TAIL)
        machine.tail_step = literal_step(arena, vector_loop->tail);
    if (goes_on_counting(arena, vector_loop))
        machine.bounds = (StrVec){0};
    if (vector_loop->tail_rows && step != vector_loop->loop)
        match_rows(&machine, vector_loop);
    machine.left_out = step == vector_loop->loop ? vector_loop->tail : NULL;
    StepResults results = run_in_turn(&machine, step == vector_loop->loop ? passes : tails);
    results.float_type = machine.float_type;
    results.inner_start = machine.inner_start;
    FOR_EACH(result, results.results) {
        if (result_is_accumulator(result))
            result->value = formula_for_one_element(arena, result->value);
    }
    assume_branches_around(&machine, vector_loop, &results);
    return results;
}
