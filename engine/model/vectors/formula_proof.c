// Whether a difference in the form of two formulas proves that their results differ.
#include "engine/model/vectors/formula.h"

enum {
    SEARCH_BUDGET = 2000,
};

static bool holds_part(const Formula *whole, const Formula *leaf, size_t *budget)
{
    if (whole->kind == leaf->kind && str_eq(whole->key, leaf->key)
        && str_eq(whole->address.base, leaf->address.base))
        return true;
    for (size_t i = 0; i < whole->operand_count && *budget != 0; i++) {
        --*budget;
        if (holds_part(whole->operands[i], leaf, budget))
            return true;
    }
    return false;
}

static bool may_hold_value_of(const Formula *leaf, const Formula *other)
{
    bool is_constant_in_loop = !other->has_index && !other->has_carried;
    // A running value may keep up with the position.
    if (leaf->kind == FORMULA_CARRIED)
        return other->has_index && !other->has_load && !other->has_carried;
    if (leaf->kind == FORMULA_LOAD && !leaf->address.varies)
        return is_constant_in_loop && other->kind != FORMULA_LOAD;
    // An earlier pass may have left there what the other side computes again.
    if (leaf->kind == FORMULA_LOAD)
        return leaf->address.is_writable && other->kind == FORMULA_OPERATION && other->has_load;
    if (leaf->kind != FORMULA_SYMBOL || !is_constant_in_loop)
        return false;
    // A caller may pass both `beta` and `1 - beta`.
    return leaf->origin == ORIGIN_UNKNOWN
           || (leaf->origin == ORIGIN_GIVEN && other->kind == FORMULA_OPERATION);
}

bool formula_may_stand_for(const Formula *leaf, const Formula *other)
{
    size_t budget = SEARCH_BUDGET;
    return may_hold_value_of(leaf, other) && !holds_part(other, leaf, &budget);
}

static bool is_built_in(Str type)
{
    return type.len == 0 || str_is(type, "float") || str_is(type, "double") || str_is(type, "int");
}

// Two names such as `T` and `value_type` may mean one type, or one of them may mean float.
static bool names_second_type(const Formula *formula, Str *first, size_t *budget)
{
    const Str types[] = {formula->type, formula->precision, formula->rounded_to};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (is_built_in(types[i]))
            continue;
        if (first->len && !str_eq(*first, types[i]))
            return true;
        *first = types[i];
    }
    for (size_t i = 0; i < formula->operand_count && *budget != 0; i++) {
        --*budget;
        if (names_second_type(formula->operands[i], first, budget))
            return true;
    }
    return false;
}

static bool are_types_understood(const Formula *a, const Formula *b)
{
    Str first = {0};
    size_t budget = SEARCH_BUDGET;
    return !names_second_type(a, &first, &budget) && !names_second_type(b, &first, &budget);
}

static bool carries_second_value(const Formula *formula, Str *first, size_t *budget)
{
    if (formula->kind == FORMULA_CARRIED) {
        *first = first->len ? *first : formula->key;
        return !str_eq(*first, formula->key);
    }
    for (size_t i = 0; formula->has_carried && i < formula->operand_count && *budget != 0; i++) {
        --*budget;
        if (carries_second_value(formula->operands[i], first, budget))
            return true;
    }
    return false;
}

// Values that are carried along together, as a running mean and its count are, cannot be paired.
static bool is_recurrence(const Formula *formula)
{
    size_t budget = SEARCH_BUDGET;
    return carries_second_value(formula, &(Str){0}, &budget);
}

static bool is_proven(Likeness likeness, const Formula *a, const Formula *b)
{
    // What only one side hides in an unknown function may make up for the difference.
    if (a->unknowns != b->unknowns || a->unknowns == UINT64_MAX)
        return false;
    if (is_recurrence(a) || is_recurrence(b))
        return false;
    if (likeness == FORMULAS_DIFFER_IN_PRECISION)
        return are_types_understood(a, b);
    if (likeness == FORMULAS_DIFFER || likeness == FORMULAS_DIFFER_IN_OPERAND)
        return a->has_carried == b->has_carried && formulas_have_witness(a, b);
    return true;
}

Likeness formulas_proven_likeness(Likeness likeness, const Formula *a, const Formula *b)
{
    return likeness <= FORMULAS_UNSURE || is_proven(likeness, a, b) ? likeness : FORMULAS_UNSURE;
}
