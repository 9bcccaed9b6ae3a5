// The variables that a loop moves along, and the values that bound it.
#include "engine/model/vectors/machine.h"

enum {
    MAX_BOUND_DEPTH = 8,
};

static bool is_increment(const Node *node)
{
    return node_is_named(node, NODE_UNARY, "++") || node_is_named(node, NODE_UNARY, "--");
}

Stepper stepper_in(const Node *node)
{
    if (is_increment(node))
        return (Stepper){node_var(node_child(node, ROLE_VALUE)), NULL, node,
                         str_is(node->name, "--")};
    const Node *value = node_child(node, ROLE_VALUE);
    const Var *var = node_var(node_child(node, ROLE_TARGET));
    if (node_is_named(node, NODE_ASSIGN, "+=") || node_is_named(node, NODE_ASSIGN, "-="))
        return (Stepper){var, value, node, str_is(node->name, "-=")};
    if (node_is_named(node, NODE_ASSIGN, "=") && node_is_named(value, NODE_BINARY, "+")
        && node_var(node_child(value, ROLE_LEFT)) == var)
        return (Stepper){var, node_child(value, ROLE_RIGHT), node};
    return (Stepper){0};
}

bool node_mentions(const Node *expression, const Var *var)
{
    FOR_DESCENDANT(part, expression) {
        if (part->var == var)
            return true;
    }
    return false;
}

static bool is_in_index(const Node *mention, const Node *loop)
{
    for (const Node *part = mention; part && part != loop; part = part->parent) {
        if (node_is(part->parent, NODE_INDEX) || node_is_named(part->parent, NODE_UNARY, "*"))
            return true;
    }
    return false;
}

bool var_is_used_as_index(const Var *var)
{
    FOR_EACH(mention, var->mentions) {
        if (is_in_index(*mention, NULL))
            return true;
    }
    return false;
}

// A sum changes in the same way as a position does, but nothing is found by it.
static bool is_position(const Var *var, const Node *change, const Node *loop)
{
    if (node_contains(node_child(loop, ROLE_STEP), change) || (var_type(var).flags & FLAG_POINTER)
        || node_mentions(node_child(loop, ROLE_CONDITION), var))
        return true;
    FOR_EACH(mention, var->mentions) {
        if (node_contains(loop, *mention) && is_in_index(*mention, loop))
            return true;
    }
    return false;
}

static bool happens_every_step(const Node *change, const Node *loop)
{
    for (const Node *outer = change; outer != loop; outer = outer->parent) {
        if (outer->role == ROLE_INITIALIZER || node_is_loop(outer) || outer->kind == NODE_IF
            || outer->kind == NODE_LAMBDA)
            return false;
    }
    return true;
}

StepperVec loop_steppers(Arena *arena, const Node *loop)
{
    StepperVec steppers = {0};
    const Var *counter = node_var(node_child(loop, ROLE_TARGET));
    if (counter)
        VEC_PUSH(arena, &steppers, (Stepper){counter});
    for (const Node *part = loop->first_child; part;) {
        Stepper stepper = stepper_in(part);
        bool is_own =
            stepper.var && !node_contains(node_child(loop, ROLE_BODY), stepper.var->declaration);
        if (is_own && happens_every_step(part, loop) && is_position(stepper.var, part, loop))
            VEC_PUSH(arena, &steppers, stepper);
        part = node_is_loop(part) ? node_walk_past(part, loop) : node_walk(part, loop);
    }
    return steppers;
}

const Node *loop_around(const Node *node)
{
    const Node *outer = node->parent;
    while (outer && !node_is_loop(outer))
        outer = outer->parent;
    return outer;
}

const Node *loop_start(const Node *loop)
{
    const Node *initializer = node_child(loop, ROLE_INITIALIZER);
    if (node_is(initializer, NODE_DECLARATION))
        initializer = initializer->first_child;
    if (node_is(initializer, NODE_EXPRESSION))
        initializer = node_child(initializer, ROLE_VALUE);
    return node_child(initializer,
                      node_is_named(initializer, NODE_ASSIGN, "+=") ? ROLE_TARGET : ROLE_VALUE);
}

const Formula *stepper_amount(Machine *machine, const Stepper *stepper)
{
    const Formula *amount = stepper->amount ? machine_evaluate(machine, stepper->amount)
                                            : formula_constant(machine->arena, 1);
    return stepper->goes_down ? formula_unary(machine->arena, S("-"), amount) : amount;
}

bool steppers_hold(StepperVec steppers, const Var *var)
{
    FOR_EACH(stepper, steppers) {
        if (var && stepper->var == var)
            return true;
    }
    return false;
}

bool machine_steps(const Machine *machine, const Var *var)
{
    return steppers_hold(machine->steppers, var);
}

static void add_bounds(Machine *machine, const Formula *formula, unsigned depth)
{
    if (formula->kind == FORMULA_SYMBOL && !formula->is_pointer)
        strvec_add_once(machine->arena, &machine->bounds, formula->key);
    for (size_t i = 0; depth < MAX_BOUND_DEPTH && i < formula->operand_count; i++)
        add_bounds(machine, formula->operands[i], depth + 1);
}

void machine_enter_loop(Machine *machine, const Node *loop)
{
    machine->loop = loop;
    machine->first_loop = machine->first_loop ? machine->first_loop : loop;
    StepperVec steppers = loop_steppers(machine->arena, loop);
    FOR_EACH(stepper, steppers) {
        VEC_PUSH(machine->arena, &machine->steppers, *stepper);
        strvec_add_once(machine->arena, &machine->bounds, stepper->var->name);
        const Formula *amount = machine_evaluate(machine, stepper->amount);
        if (amount->kind == FORMULA_CONSTANT && amount->value > machine->literal_step)
            machine->literal_step = amount->value;
    }
    FOR_ROLE(limit, node_child(loop, ROLE_VALUE), ROLE_ARGUMENT)
        add_bounds(machine, machine_evaluate(machine, limit), 0);
    const Node *condition = node_child(loop, ROLE_CONDITION);
    if (condition)
        add_bounds(machine, machine_evaluate(machine, condition), 0);
    machine->accesses.count = 0;
}
