// Reads where the counters of a loop start, how they step and when they stop.
#include "engine/model/cpp/value_type.h"
#include "engine/model/flow/definitions.h"
#include "engine/model/vectors/samples.h"

enum {
    MAX_CONDITION_DEPTH = 12,
};

static bool is_pointer(const Machine *machine, const Var *var)
{
    return variable_type(machine->codebase, var).flags & FLAG_POINTER;
}

bool stepper_is_read_after_its_step(const Stepper *stepper, const Node *loop)
{
    const Node *change = stepper->change;
    if (node_contains(node_child(loop, ROLE_CONDITION), change))
        return true;
    if (!node_contains(node_child(loop, ROLE_BODY), change))
        return false;
    if (change->parent->kind != NODE_EXPRESSION && !node_has(change, FLAG_POSTFIX))
        return true;
    FOR_EACH(mention, stepper->var->mentions) {
        if ((*mention)->first_token >= change->end_token && node_contains(loop, *mention))
            return true;
    }
    return false;
}

// The value that a definition gives a counter, `++i` and `i -= 1` included.
static const Formula *defined_value(Machine *machine, const Definition *definition)
{
    if (definition->is_exact)
        return machine_evaluate(machine, definition->value);
    Stepper stepper = stepper_in(definition->target->parent);
    if (!stepper.var)
        return formula_unknown(machine->arena, definition->target->name);
    return formula_binary(machine->arena, S("+"), machine_evaluate(machine, definition->target),
                          stepper_amount(machine, &stepper));
}

// The token before which its counters are set.
static uint32_t first_test(const Node *loop)
{
    if (loop->kind == NODE_FOR_EACH)
        return loop->first_token;
    const Node *condition = node_child(loop, ROLE_CONDITION);
    return (condition ? condition : node_child(loop, ROLE_BODY))->first_token;
}

// Where other code leaves a counter is not known. It is taken for a whole number of vectors.
static const Formula *first_value(Machine *machine, const Var *var, const Node *loop)
{
    const Definition *last = NULL;
    DefinitionVec definitions = var_definitions(machine->codebase, var);
    FOR_EACH(definition, definitions) {
        if (definition->target->first_token < first_test(loop))
            last = definition;
    }
    if (is_pointer(machine, var))
        return formula_constant(machine->arena, 0);
    if (last && last->is_exact)
        return machine_evaluate(machine, last->value);
    return formula_new(machine->arena, (Formula){FORMULA_SYMBOL, var->name, var->name});
}

static bool always_runs_before(const Node *node, const Node *loop)
{
    return node_contains(loop, node) || node_contains(node_statement(node)->parent, loop);
}

// False if the code between the loops moves a counter in a way that cannot be followed.
static bool read_handover(Walk *walk, Machine *machine, const Node *loop, const Node *earlier)
{
    const Node *function = node_function(earlier);
    for (const Node *node = node_walk_past(earlier, function);
         node && node->first_token < first_test(loop); node = node_walk(node, function)) {
        if (!machine_steps(machine, node->var) || !node_defines(node))
            continue;
        bool is_declaration = node == node->var->declaration;
        if (is_pointer(machine, node->var) && is_declaration)
            continue;
        if (is_pointer(machine, node->var) || (!is_declaration && !always_runs_before(node, loop)))
            return false;
        Definition definition = definition_at(node);
        if (definition.value || !is_declaration)
            VEC_PUSH(machine->arena, &walk->starts,
                     (Move){node->var->name, defined_value(machine, &definition)});
    }
    return true;
}

// `for (auto i : irange(first, end))`
static bool read_range(Walk *walk, Machine *machine, const Node *loop)
{
    Arena *arena = machine->arena;
    const Node *range = node_child(loop, ROLE_VALUE);
    const Var *counter = node_var(node_child(loop, ROLE_TARGET));
    if (!counter || !str_is(name_last_part(call_name(range)), "irange"))
        return false;
    const Node *end = call_argument(range, 1);
    const Formula *first = machine_evaluate(machine, call_argument(range, 0));
    VEC_PUSH(arena, &walk->starts, (Move){counter->name, end ? first : formula_constant(arena, 0)});
    Formula index = {FORMULA_INDEX, counter->name, counter->name};
    walk->condition = formula_binary(arena, S(">"), end ? machine_evaluate(machine, end) : first,
                                     formula_new(arena, index));
    return true;
}

// Two pointers are a known distance apart only if they start from the same one.
static bool mixes_pointers(const Formula *formula, Str *base)
{
    if (formula->kind == FORMULA_SYMBOL && formula->is_pointer) {
        *base = base->len ? *base : formula->key;
        return !str_eq(*base, formula->key);
    }
    for (size_t i = 0; i < formula->operand_count; i++) {
        if (formula->depth > MAX_CONDITION_DEPTH || mixes_pointers(formula->operands[i], base))
            return true;
    }
    return false;
}

// A pointer that is made from a counter and then moves with it would count each step twice.
static bool starts_from_a_counter(const Machine *machine, const Var *var)
{
    const Node *value = node_child(var->declaration, ROLE_VALUE);
    FOR_DESCENDANT(part, is_pointer(machine, var) ? value : NULL) {
        if (machine_steps(machine, part->var))
            return true;
    }
    return false;
}

bool walk_read(Walk *walk, Machine *machine, const Node *loop, const Node *earlier)
{
    Arena *arena = machine->arena;
    *walk = (Walk){0};
    if (loop->kind == NODE_DO_WHILE || !node_child(loop, ROLE_BODY))
        return false;
    StepperVec steppers = loop_steppers(arena, loop);
    StepperVec running = earlier ? loop_steppers(arena, earlier) : (StepperVec){0};
    FOR_EACH(stepper, steppers) {
        const Var *var = stepper->var;
        if (stepper_is_read_after_its_step(stepper, loop)
            || (!earlier && starts_from_a_counter(machine, var)))
            return false;
        VEC_PUSH(arena, &walk->steps, (Move){var->name, stepper_amount(machine, stepper)});
        bool is_set_between = earlier && var->declaration->first_token >= earlier->end_token;
        if (!steppers_hold(running, var) && stepper->change
            && (!is_set_between || is_pointer(machine, var)))
            VEC_PUSH(arena, &walk->starts,
                     (Move){var->name, first_value(machine, var, earlier ? earlier : loop)});
    }
    if (earlier && !read_handover(walk, machine, loop, earlier))
        return false;
    if (loop->kind == NODE_FOR_EACH)
        return read_range(walk, machine, loop);
    walk->condition = machine_evaluate(machine, node_child(loop, ROLE_CONDITION));
    return steppers.count > 0 && !mixes_pointers(walk->condition, &(Str){0});
}
