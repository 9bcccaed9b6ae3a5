// The loops inside a step, each of which the machine runs once.
#include "engine/model/vectors/machine.h"

// `for (auto& lane : scratch)`
static void execute_for_each_lane(Machine *machine, const Node *loop)
{
    const Node *array = node_child(loop, ROLE_VALUE);
    const Node *lane = node_child(loop, ROLE_TARGET);
    const Formula *pointer = machine_pointer_to(machine, array);
    machine_assign_to(machine, lane, machine_load(machine, pointer, array), lane);
    machine_execute(machine, node_child(loop, ROLE_BODY));
    const Slot *slot = machine_slot(machine, &(Slot){.var = lane->var});
    if (slot && (var_type(lane->var).flags & FLAG_REFERENCE))
        machine_store(machine, pointer, slot->value, slot->node);
}

// A loop over the lanes is the step itself, and so is the loop of a helper that serves as a tail.
// Any other is run once, alike in body and tail.
static Formula inner_position(Machine *machine, const Node *loop)
{
    const Node *range =
        node_child(loop, node_is(loop, NODE_FOR_EACH) ? ROLE_VALUE : ROLE_CONDITION);
    if (node_is(machine->loop, NODE_EXPRESSION))
        return (Formula){FORMULA_INDEX, S("i"), .type = S("int")};
    if (machine_evaluate(machine, range)->has_width)
        return (Formula){FORMULA_WIDTH, S("k"), S(LANE_KEY), .type = S("int")};
    return (Formula){FORMULA_SYMBOL, S("k"), S(INNER_POSITION_KEY), .type = S("int"),
                     .is_known = true};
}

// A pointer of this step that the inner loop moves when it has done with it: `p + k * pitch`.
static bool move_along(Machine *machine, const Node *loop, const Stepper *stepper,
                       const Formula *position)
{
    const Slot *slot = machine_slot(machine, &(Slot){.var = stepper->var});
    const Node *last = last_statement(node_child(loop, ROLE_BODY));
    bool moves_last = node_contains(node_child(loop, ROLE_STEP), stepper->change)
                      || node_first_child(last) == stepper->change;
    if (!slot || !slot->value->is_pointer || !moves_last)
        return false;
    const Formula *start = slot->value;
    const Formula *distance =
        formula_binary(machine->arena, S("*"), position, stepper_amount(machine, stepper));
    Slot moved = {stepper->var, .value = formula_binary(machine->arena, S("+"), start, distance)};
    machine_set(machine, moved);
    return true;
}

void machine_execute_loop(Machine *machine, const Node *loop)
{
    if (node_is(loop, NODE_FOR_EACH) && node_child(loop, ROLE_TARGET)
        && is_scratch_array(machine, node_var(node_child(loop, ROLE_VALUE)))) {
        execute_for_each_lane(machine, loop);
        machine->has_continued = false;
        return;
    }
    StepperVec steppers = loop_steppers(machine->arena, loop);
    const Formula *position = formula_new(machine->arena, inner_position(machine, loop));
    if (steppers.count == 0 || machine->loop == NULL)
        machine_give_up(machine, loop);
    const Node *start = node_child(loop, ROLE_INITIALIZER);
    double from = 0;
    if (node_number(&from, loop_start(loop)) && from > machine->inner_start)
        machine->inner_start = from;
    FOR_EACH(stepper, steppers) {
        if (move_along(machine, loop, stepper, position))
            continue;
        const Node *first = node_is(start, NODE_EXPRESSION) ? start->first_child : start;
        bool is_restarted = node_var(node_child(first, ROLE_TARGET)) == stepper->var;
        if (!is_restarted && !node_contains(loop, stepper->var->declaration))
            machine_give_up(machine, loop);
        machine_set(machine, (Slot){stepper->var, .value = position});
    }
    machine_execute(machine, node_child(loop, ROLE_BODY));
    machine->has_continued = false;
}
