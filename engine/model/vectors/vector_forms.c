#include "engine/model/vectors/vector_forms.h"

#include "engine/model/vectors/callables.h"
#include "engine/model/vectors/loops.h"

enum {
    SEARCH_BUDGET = 2000,
    // How far below the root of a method's expansion its operand can lie.
    EXPANSION_DEPTH = 5,
};

typedef struct {
    Machine *machine;
    size_t budget;
} Search;

// The `x` for which `whole` is a vector method of x spelt out, as 1 / sqrt(x) is rsqrt.
static const Formula *operand_of_method(Search *search, const Formula *whole, const Formula *part,
                                        unsigned depth)
{
    // The deepest match explains the most.
    for (size_t i = 0; depth < EXPANSION_DEPTH && i < part->operand_count; i++) {
        const Formula *operand = operand_of_method(search, whole, part->operands[i], depth + 1);
        if (operand)
            return operand;
    }
    Machine *machine = search->machine;
    StrVec methods = setting_texts(machine->settings, "methods");
    for (size_t i = 0; depth > 0 && i < methods.count && search->budget > 0; i++) {
        search->budget--;
        const Formula *method = machine_function(machine, methods.items[i], &part, 1);
        Likeness likeness =
            method->expansions.count ? formulas_compare(method, whole) : FORMULAS_DIFFER;
        if (likeness == FORMULAS_SAME || likeness == FORMULAS_DIFFER_IN_PRECISION)
            return part;
    }
    return NULL;
}

static Str first_without_vector_form(Search *search, const Formula *formula)
{
    bool is_remainder = formula_is(formula, "%");
    if (formula->kind == FORMULA_UNKNOWN || search->budget == 0 || is_remainder)
        return is_remainder ? formula->name : formula_text(search->machine->arena, formula, false);
    search->budget--;
    // What is the same for every element is computed once, and broadcast.
    if (!formula->has_index && !formula->has_carried)
        return (Str){0};
    // Vectors hold no doubles and no positions, and only widen and narrow floats.
    if (str_is(formula->precision, "double") || str_is(formula->rounded_to, "int"))
        return formula_text(search->machine->arena, formula, true);
    if (formula->kind == FORMULA_INDEX)
        return formula->name;
    if (formula->is_function && !setting_lists(search->machine->settings, "methods", formula->name))
        return formula->scalar_function.len ? formula->scalar_function : formula->name;
    for (size_t i = 0; i < formula->operand_count; i++) {
        Str lacking = first_without_vector_form(search, formula->operands[i]);
        const Formula *operand =
            lacking.len ? operand_of_method(search, formula, formula, 0) : NULL;
        if (lacking.len)
            return operand ? first_without_vector_form(search, operand) : lacking;
    }
    return (Str){0};
}

static Str without_vector_form(Machine *machine, const Formula *formula)
{
    Str lacking = first_without_vector_form(&(Search){machine, SEARCH_BUDGET}, formula);
    // It may give another value each time, as a random generator does.
    return lacking.len || !machine->unknown_call ? lacking : call_name(machine->unknown_call);
}

Str function_without_vector_form(Arena *arena, const TranslationUnit *unit, const Node *callable)
{
    Machine machine = machine_new(arena, unit);
    const Node *function = callable_for(unit, callable_bodies(arena, unit, callable), false);
    if (!function) {
        Str name = node_is(callable, NODE_CALL) ? call_name(callable) : node_name(callable);
        Str meaning = machine_meaning(&machine, name_last_part(name));
        bool has_form = setting_lists(machine.settings, "arithmetic", meaning)
                        || setting_lists(machine.settings, "methods", meaning);
        return has_form ? (Str){0} : node_excerpt(arena, callable);
    }
    const Formula *result = machine_apply_to_inputs(&machine, function);
    if (result)
        return without_vector_form(&machine, result);
    return node_excerpt(arena, node_child(function, ROLE_BODY));
}

// A sum, product or extreme can be kept per lane; any other value carried between steps cannot.
static bool is_reduction(const Slot *result)
{
    const Formula *value = result->value;
    bool combines = formula_is(value, "+") || formula_is(value, "*") || formula_is(value, "max")
                    || formula_is(value, "min") || formula_is(value, "-");
    if (!result_is_accumulator(result) || !combines || value->operand_count != 2)
        return false;
    size_t own = value->operands[0]->kind == FORMULA_CARRIED ? 0 : 1;
    return value->operands[own]->kind == FORMULA_CARRIED && !value->operands[1 - own]->has_carried;
}

// `y[i] = y[i - 1] + x[i]`
static bool reads_another_step(const Machine *machine, const Slot *result)
{
    FOR_EACH(address, machine->accesses) {
        if (!result->var && str_eq(address->base, result->address.base)
            && address->offset != result->address.offset)
            return true;
    }
    return false;
}

// A sum that is then used to find an element.
static bool is_offset(const Slot *result)
{
    return result->var && str_is(result->value->type, "int") && var_is_used_as_index(result->var);
}

// Such as the position of the largest element so far, or of the next free place.
static bool keeps_other_state(const Machine *machine)
{
    FOR_EACH(slot, machine->slots) {
        if (slot->var && slot->value->has_carried && !is_reduction(slot)
            && !node_contains(machine->loop, slot->var->declaration)
            && node_contains(machine->loop, slot->node) && formula_is(slot->value, "?:"))
            return true;
    }
    return false;
}

static bool walks_both_ways(const Machine *machine)
{
    bool goes_up = false;
    bool goes_down = false;
    FOR_EACH(stepper, machine->steppers) {
        bool is_index = var_is_used_as_index(stepper->var);
        goes_up |= is_index && !stepper->goes_down;
        goes_down |= is_index && stepper->goes_down;
    }
    return goes_up && goes_down;
}

static bool walks_adjacent_elements(const Machine *machine)
{
    if (walks_both_ways(machine))
        return false;
    FOR_EACH(stepper, machine->steppers) {
        double amount = 1;
        if (stepper->amount && (!node_number(&amount, stepper->amount) || amount != 1))
            return false;
    }
    bool walks = false;
    FOR_EACH(address, machine->accesses) {
        if (address->is_strided || address->base.len == 0)
            return false;
        walks |= address->varies;
    }
    return walks;
}

static bool has_constant_length(Machine *machine, const Node *loop)
{
    const Formula *condition = machine_evaluate(machine, node_child(loop, ROLE_CONDITION));
    bool counts_down = condition->operand_count == 2 && condition->operands[0]->has_index;
    return condition->operand_count == 2 && !counts_down
           && condition->operands[0]->kind == FORMULA_CONSTANT;
}

static bool holds_part(const Formula *whole, const Formula *part, size_t *budget)
{
    if (formulas_compare(whole, part) == FORMULAS_SAME)
        return true;
    for (size_t i = 0; i<whole->operand_count && * budget> 0; i++) {
        --*budget;
        if (holds_part(whole->operands[i], part, budget))
            return true;
    }
    return false;
}

// One result for several short runs, as in pooling: the loop ends before its row does.
static bool reduces_a_window(Machine *machine, const Slot *result)
{
    const Node *rows = loop_around(machine->loop);
    if (!result->var || !rows || node_contains(rows, result->var->declaration)
        || node_function(rows) != node_function(result->var->declaration) || !loop_around(rows))
        return false;
    const Formula *condition = machine_evaluate(machine, node_child(machine->loop, ROLE_CONDITION));
    FOR_EACH(address, machine->accesses) {
        size_t budget = SEARCH_BUDGET;
        if (condition->operand_count != 2
            || holds_part(address->pointer, condition->operands[0], &budget))
            return false;
    }
    return true;
}

ScalarLoop scalar_loop_work(Arena *arena, const TranslationUnit *unit, const Node *loop)
{
    Machine machine = machine_new(arena, unit);
    machine_enter_loop(&machine, loop);
    bool is_short = has_constant_length(&machine, loop);
    machine.unknown_call = NULL;
    machine_execute(&machine, node_child(loop, ROLE_BODY));
    StepResults step = machine_results(&machine);
    ScalarLoop work = {walks_adjacent_elements(&machine) && step.results.count && !is_short
                       && !keeps_other_state(&machine)};
    if (step.obstacle)
        work.scalar_only = node_excerpt(arena, step.obstacle);
    FOR_EACH(address, machine.accesses) {
        if (address->varies && address->may_be_object && work.scalar_only.len == 0)
            work.scalar_only = str_concat(arena, address->name, S("[]"));
    }
    FOR_EACH(result, step.results) {
        work.loads |= result->value->has_load;
        bool is_kept_between_steps =
            result->value->has_carried || (!result->var && !result->address.varies);
        if ((is_kept_between_steps && !is_reduction(result)) || reads_another_step(&machine, result)
            || is_offset(result) || reduces_a_window(&machine, result))
            work.is_contiguous = false;
        if (work.scalar_only.len == 0)
            work.scalar_only = without_vector_form(&machine, result->value);
    }
    return work;
}
