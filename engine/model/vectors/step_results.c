// What one step of a loop stores or accumulates.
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

StepResults machine_results(const Machine *machine)
{
    StepResults step = {.obstacle = machine->returned ? machine->loop : machine->obstacle};
    FOR_EACH(slot, machine->slots) {
        bool is_accumulator = slot->var && accumulates(slot->value, slot->var->name, 0)
                              && slot->value->has_index
                              && !node_contains(machine->loop, slot->var->declaration)
                              && node_contains(machine->loop, slot->node);
        if (is_accumulator || (!slot->var && !slot->address.is_scratch))
            VEC_PUSH(machine->arena, &step.results, *slot);
        else if (!slot->var
                 || (node_contains(machine->loop, slot->node)
                     && !node_contains(machine->loop, slot->var->declaration)))
            step.has_other_effects = true;
    }
    return step;
}

StepResults step_results(Arena *arena, const Unit *unit, const VectorLoop *vector_loop,
                         const Node *step)
{
    // Both sides must leave the same terms out of their addresses.
    Machine machine = machine_new(arena, unit);
    machine_enter_loop(&machine, vector_loop->loop);
    if (node_is_loop(vector_loop->tail))
        machine_enter_loop(&machine, vector_loop->tail);
    machine.loop = step;
    machine.left_out = step == vector_loop->loop ? vector_loop->tail : NULL;
    machine_execute(&machine, node_is_loop(step) ? node_child(step, ROLE_BODY) : step);
    for (size_t i = 0; step == vector_loop->tail && i < vector_loop->later_tails.count; i++) {
        const Node *later = vector_loop->later_tails.items[i];
        machine_enter_loop(&machine, later);
        machine_execute(&machine, node_child(later, ROLE_BODY));
    }
    return machine_results(&machine);
}
