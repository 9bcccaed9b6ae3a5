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
    return formula_new(arena, changed);
}

static bool make_float(Formula *formula, Str type)
{
    bool has_type = str_eq(formula->type, type) || str_eq(formula->precision, type)
                    || str_eq(formula->rounded_to, type);
    if (str_eq(formula->type, type))
        formula->type = S("float");
    if (str_eq(formula->precision, type))
        formula->precision = S("float");
    if (str_eq(formula->rounded_to, type))
        formula->rounded_to = (Str){0};
    return has_type;
}

static const Formula *assuming(Assumption *assumption, const Formula *formula)
{
    Str float_type = assumption->holds ? assumption->option->float_type : (Str){0};
    if ((!formula->is_compound && float_type.len == 0) || assumption->budget == 0)
        return formula;
    assumption->budget--;
    if (formula_is(formula, "?:")
        && formulas_compare(formula->operands[0], assumption->option) == FORMULAS_SAME) {
        const Formula *arm = assuming(assumption, formula->operands[assumption->holds ? 1 : 2]);
        return float_type.len ? arm : formula_convert(assumption->arena, arm, formula->rounded_to);
    }
    Formula changed = *formula;
    bool differs = float_type.len && make_float(&changed, float_type);
    for (size_t i = 0; i < formula->operand_count; i++) {
        changed.operands[i] = assuming(assumption, formula->operands[i]);
        differs |= changed.operands[i] != formula->operands[i];
    }
    changed.expansions.items = NULL;
    changed.expansions.count = changed.expansions.capacity = 0;
    for (size_t i = 0; differs && i < formula->expansions.count; i++)
        VEC_PUSH(assumption->arena, &changed.expansions,
                 assuming(assumption, formula->expansions.items[i]));
    return differs ? with_operands(assumption->arena, formula, changed) : formula;
}

const Formula *formula_assuming(Arena *arena, const Formula *formula, const Formula *condition,
                                bool holds)
{
    // A choice keeps `p != nullptr` and `!p` as `p`.
    const Formula *yes = formula_constant(arena, 1);
    const Formula *choice = formula_choice(arena, condition, yes, formula_constant(arena, -1));
    if (!formula_is(choice, "?:"))
        return formula;
    Assumption assumption = {arena, choice->operands[0], holds == (choice->operands[1] == yes),
                             REWRITE_BUDGET};
    return assuming(&assumption, formula);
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
