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
    const Formula *subject; // `alpha` where `alpha == 1` holds; else NULL
    const Formula *value;   // that it then has
} Assumption;

// A choice keeps a test for zero as the bare value.
static Assumption assumption_of(Arena *arena, const Formula *option, bool holds)
{
    Assumption assumption = {arena, option, holds, REWRITE_BUDGET};
    if (option->kind == FORMULA_SYMBOL && !option->is_pointer && !holds) {
        assumption.subject = option;
        assumption.value = formula_constant(arena, 0);
    }
    for (size_t i = 0; formula_is(option, holds ? "==" : "!=") && i < 2; i++) {
        if (option->operands[i]->kind == FORMULA_CONSTANT) {
            assumption.subject = option->operands[1 - i];
            assumption.value = option->operands[i];
        }
    }
    return assumption;
}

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
    for (size_t i = 0; formula_is(old, "*") && i < old->operand_count; i++) {
        if (changed.operands[i]->kind == FORMULA_CONSTANT && changed.operands[i]->value == 0)
            return changed.operands[i];
    }
    if (!old->is_function && old->operand_count == 2) {
        const Formula *plain =
            formula_binary(arena, old->name, changed.operands[0], changed.operands[1]);
        if (plain == changed.operands[0] || plain == changed.operands[1]
            || !str_eq(plain->name, old->name))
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

// With a stride of zero, `x[i * stride]` is `x[0]`.
static bool stands_still(const Assumption *assumption, const Formula *load)
{
    return assumption->subject && assumption->value->value == 0 && load->address.stride.len
           && str_eq(load->address.stride, assumption->subject->key);
}

static const Formula *assuming(Assumption *assumption, const Formula *formula)
{
    Str float_type = assumption->holds ? assumption->option->float_type : (Str){0};
    if ((!formula->is_compound && float_type.len == 0 && !assumption->subject)
        || assumption->budget == 0)
        return formula;
    assumption->budget--;
    if (assumption->subject && formulas_compare(formula, assumption->subject) == FORMULAS_SAME)
        return assumption->value;
    if (formula->kind == FORMULA_LOAD && stands_still(assumption, formula)) {
        Formula fixed = *formula;
        fixed.address.varies = false;
        return formula_new(assumption->arena, fixed);
    }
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
    Assumption assumption =
        assumption_of(arena, choice->operands[0], holds == (choice->operands[1] == yes));
    return assuming(&assumption, formula);
}

// Two options may depend on each other, so only the first can prove a difference.
static Likeness compare_cases(Arena *arena, const Formula **a, const Formula **b, unsigned assumed)
{
    const Formula *whole_a = *a;
    const Formula *whole_b = *b;
    Likeness likeness = formulas_compare(whole_a, whole_b);
    size_t budget = REWRITE_BUDGET;
    const Formula *option = first_option(whole_a, &budget);
    option = option ? option : first_option(whole_b, &budget);
    if (likeness != FORMULAS_UNSURE || !option || assumed == MAX_OPTIONS)
        return assumed > 1 && likeness != FORMULAS_SAME ? FORMULAS_UNSURE : likeness;
    Likeness worst = FORMULAS_SAME;
    for (int holds = 0; holds <= 1; holds++) {
        Assumption assumption = assumption_of(arena, option, holds);
        const Formula *left = assuming(&assumption, whole_a);
        const Formula *right = assuming(&assumption, whole_b);
        Likeness each = compare_cases(arena, &left, &right, assumed + 1);
        if (each > worst) {
            *a = left;
            *b = right;
        }
        worst = each > worst ? each : worst;
    }
    return worst;
}

Likeness formulas_compare_by_cases(Arena *arena, const Formula **a, const Formula **b)
{
    return compare_cases(arena, a, b, 0);
}
