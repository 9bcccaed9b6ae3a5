// Compares two formulas case by case, for each option that is the same in every step of a loop.
#include "engine/model/vectors/formula.h"

enum {
    MAX_OPTIONS = 4,
    REWRITE_BUDGET = 2000,
};

typedef struct {
    Arena *arena;
    const Formula *option;
    bool holds;
    size_t budget;
} Assumption;

static const Formula *first_option(const Formula *formula, size_t *budget)
{
    if (!formula->is_compound || *budget == 0)
        return NULL;
    --*budget;
    const Formula *condition = formula_is(formula, "?:") ? formula->operands[0] : NULL;
    if (condition && !condition->has_index && !condition->has_carried && !condition->unknowns)
        return condition;
    for (size_t i = 0; i < formula->operand_count; i++) {
        const Formula *option = first_option(formula->operands[i], budget);
        if (option)
            return option;
    }
    return NULL;
}

static const Formula *with_operands(Arena *arena, const Formula *old, Formula changed)
{
    // An arm that is 0 or 1 may make the whole operation fall away.
    if (!old->is_function && old->operand_count == 2) {
        const Formula *plain =
            formula_binary(arena, old->name, changed.operands[0], changed.operands[1]);
        if (plain == changed.operands[0] || plain == changed.operands[1])
            return plain;
    }
    changed.expansions.count = 0;
    return formula_new(arena, changed);
}

static const Formula *assuming(Assumption *assumption, const Formula *formula)
{
    if (!formula->is_compound || assumption->budget == 0)
        return formula;
    assumption->budget--;
    if (formula_is(formula, "?:")
        && formulas_compare(formula->operands[0], assumption->option) == FORMULAS_SAME) {
        const Formula *arm = assuming(assumption, formula->operands[assumption->holds ? 1 : 2]);
        return formula_convert(assumption->arena, arm, formula->rounded_to);
    }
    Formula changed = *formula;
    bool differs = false;
    for (size_t i = 0; i < formula->operand_count; i++) {
        changed.operands[i] = assuming(assumption, formula->operands[i]);
        differs |= changed.operands[i] != formula->operands[i];
    }
    return differs ? with_operands(assumption->arena, formula, changed) : formula;
}

// Two options may depend on each other, so only the first can prove a difference.
static Likeness compare_cases(Arena *arena, const Formula *a, const Formula *b, unsigned assumed)
{
    Likeness likeness = formulas_compare(a, b);
    size_t budget = REWRITE_BUDGET;
    const Formula *option = first_option(a, &budget);
    option = option ? option : first_option(b, &budget);
    if (likeness != FORMULAS_UNSURE || !option || assumed == MAX_OPTIONS)
        return assumed > 1 && likeness != FORMULAS_SAME ? FORMULAS_UNSURE : likeness;
    Likeness worst = FORMULAS_SAME;
    for (int holds = 0; holds <= 1; holds++) {
        Assumption assumption = {arena, option, holds, REWRITE_BUDGET};
        const Formula *left = assuming(&assumption, a);
        Likeness each = compare_cases(arena, left, assuming(&assumption, b), assumed + 1);
        worst = each > worst ? each : worst;
    }
    return worst;
}

Likeness formulas_compare_by_cases(Arena *arena, const Formula *a, const Formula *b)
{
    return compare_cases(arena, a, b, 0);
}
