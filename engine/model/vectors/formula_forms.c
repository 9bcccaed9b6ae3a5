// Other ways to write a formula that give the same result.
#include <math.h>

#include "engine/model/vectors/formula.h"

enum {
    MAX_TERMS = 32,
};

static bool is_power_of_two(const Formula *formula)
{
    int exponent = 0;
    return formula->kind == FORMULA_CONSTANT && 2 * frexp(formula->value, &exponent) == 1;
}

static const Formula *exact_twin(Arena *arena, const Formula *formula)
{
    const Formula *first = formula->operands[0];
    const Formula *second = formula->operands[1];
    if (formula_is(formula, "-") && formula->operand_count == 1 && formula_is(first, "-")
        && first->operand_count == 2)
        return formula_binary(arena, S("-"), first->operands[1], first->operands[0]);
    if (formula->operand_count < 2 || formula->is_pointer)
        return NULL;
    if (formula_is(formula, "+") && first == second)
        return formula_binary(arena, S("*"), formula_constant(arena, 2), first);
    if (formula_is(formula, "/") && is_power_of_two(second) && !str_is(formula->type, "int"))
        return formula_binary(arena, S("*"), first, formula_constant(arena, 1 / second->value));
    if (formula_is(formula, "pow") && formula_is_constant(second, 2))
        return formula_binary(arena, S("*"), first, first);
    return NULL;
}

// `c ? sum + x : sum` as `sum + (c ? x : 0)`; NULL for another formula.
static const Formula *as_masked_sum(Arena *arena, const Formula *choice)
{
    if (!formula_is(choice, "?:") || choice->operands[2]->kind != FORMULA_CARRIED)
        return NULL;
    const Formula *then = choice->operands[1];
    if (!formula_is(then, "+") || then->operands[0]->kind != FORMULA_CARRIED)
        return NULL;
    const Formula *term =
        formula_choice(arena, choice->operands[0], then->operands[1], formula_constant(arena, 0));
    return formula_binary(arena, S("+"), then->operands[0], term);
}

// `max(min(x, high), low)` as `min(max(x, low), high)`; NULL for another formula.
static const Formula *as_clamp(Arena *arena, const Formula *outer)
{
    if (!formula_is(outer, "max") || outer->operand_count != 2)
        return NULL;
    size_t place = outer->operands[0]->has_index ? 0 : 1;
    const Formula *inner = outer->operands[place];
    const Formula *low = outer->operands[1 - place];
    if (!formula_is(inner, "min") || inner->operand_count != 2 || low->has_index
        || inner->operands[0]->has_index == inner->operands[1]->has_index)
        return NULL;
    const Formula *element = inner->operands[inner->operands[0]->has_index ? 0 : 1];
    const Formula *high = inner->operands[inner->operands[0]->has_index ? 1 : 0];
    bool are_crossed =
        low->kind == FORMULA_CONSTANT && high->kind == FORMULA_CONSTANT && low->value > high->value;
    if (are_crossed || formula_is(element, "min"))
        return NULL;
    return formula_extreme(arena, S("min"), formula_extreme(arena, S("max"), element, low), high);
}

const Formula *formula_other_form(Arena *arena, const Formula *formula)
{
    const Formula *twin = exact_twin(arena, formula);
    twin = twin ? twin : as_clamp(arena, formula);
    return twin ? twin : as_masked_sum(arena, formula);
}

typedef struct {
    Str operation;
    const Formula *carried;
    const Formula *term;
    size_t term_count;
} Reduction;

// False unless the parts are one carried value, and terms that are all alike.
static bool gather_terms(Reduction *reduction, const Formula *part)
{
    if (part->kind == FORMULA_OPERATION && str_eq(part->name, reduction->operation)
        && part->operand_count == 2)
        return gather_terms(reduction, part->operands[0])
               && gather_terms(reduction, part->operands[1]);
    if (part->kind == FORMULA_CARRIED && !reduction->carried) {
        reduction->carried = part;
        return true;
    }
    reduction->term = reduction->term ? reduction->term : part;
    return ++reduction->term_count <= MAX_TERMS
           && formulas_compare(reduction->term, part) == FORMULAS_SAME;
}

const Formula *formula_for_one_element(Arena *arena, const Formula *accumulation)
{
    bool may_regroup = formula_is(accumulation, "+") || formula_is(accumulation, "max")
                       || formula_is(accumulation, "min");
    Reduction reduction = {accumulation->name};
    if (!may_regroup || !gather_terms(&reduction, accumulation) || !reduction.carried
        || reduction.term_count < 2)
        return accumulation;
    Formula single = *accumulation;
    single.operands[0] = reduction.carried;
    single.operands[1] = reduction.term;
    single.expansions.count = 0;
    return formula_new(arena, single);
}
