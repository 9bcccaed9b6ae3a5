// Whether two formulas give the same result, and if not, in what they differ.
#include <math.h>

#include "engine/model/vectors/formula.h"

enum {
    // Temporaries make formulas share parts, and commuted operands double the work at each level.
    COMPARISON_BUDGET = 20000,
    LEGIBLE_LENGTH = 60,
};

// Two spellings of one float constant agree to this many digits.
static const double constant_tolerance = 2e-7;

static Likeness compare(size_t *budget, const Formula *a, const Formula *b);

static Likeness worse(Likeness a, Likeness b)
{
    return a > b ? a : b;
}

static Likeness better(Likeness a, Likeness b)
{
    return a < b ? a : b;
}

static bool commutes(const Formula *formula)
{
    static const char *const operations[] = {
        "+", "*", "&", "|", "^", "==", "!=", "&&", "||", "max", "min"};
    for (size_t i = 0; formula->operand_count == 2 && i < COUNT_OF(operations); i++) {
        if (formula_is(formula, operations[i]))
            return true;
    }
    return false;
}

// These only pick or negate a value, so they give the same at any precision.
static bool is_exact(const Formula *formula)
{
    return formula_is(formula, "max") || formula_is(formula, "min") || formula_is(formula, "abs")
           || formula_is(formula, "?:") || formula_is(formula, ">") || formula_is(formula, ">=")
           || (formula_is(formula, "-") && formula->operand_count == 1);
}

// A value whose own type is unknown may or may not have been rounded.
static bool is_rounded_differently(const Formula *a, const Formula *b)
{
    bool are_known = (a->precision.len || a->type.len) && (b->precision.len || b->type.len);
    return are_known && !str_eq(a->rounded_to, b->rounded_to)
           && !str_eq(a->rounded_to.len ? a->rounded_to : a->precision,
                      b->rounded_to.len ? b->rounded_to : b->precision);
}

static Likeness compare_operand(size_t *budget, const Formula *parent, const Formula *a,
                                const Formula *b)
{
    Likeness likeness = compare(budget, a, b);
    if (likeness == FORMULAS_SAME && !is_exact(parent) && is_rounded_differently(a, b))
        return FORMULAS_DIFFER_IN_PRECISION;
    return likeness;
}

static Likeness compare_operands(size_t *budget, const Formula *a, const Formula *b)
{
    Likeness in_order = FORMULAS_SAME;
    for (size_t i = 0; i < a->operand_count; i++)
        in_order = worse(in_order, compare_operand(budget, a, a->operands[i], b->operands[i]));
    if (in_order == FORMULAS_SAME || !commutes(a))
        return in_order;
    Likeness swapped = worse(compare_operand(budget, a, a->operands[0], b->operands[1]),
                             compare_operand(budget, a, a->operands[1], b->operands[0]));
    // (a + b) + c against a + (b + c) is a matter of grouping, not of operands.
    return swapped == FORMULAS_DIFFER_IN_OPERAND ? in_order : better(in_order, swapped);
}

// Scalars are true as 1 and lanes as a mask, so one piece of logic has many spellings.
typedef enum {
    LOGIC_NONE,
    LOGIC_COMPARISON,
    LOGIC_AND,
    LOGIC_OR,
    LOGIC_XOR,
    LOGIC_NOT,
} Logic;

static Logic logic_of(const Formula *formula)
{
    static const struct {
        const char *operation;
        Logic logic;
    } kinds[] = {{">", LOGIC_COMPARISON},  {">=", LOGIC_COMPARISON}, {"==", LOGIC_COMPARISON},
                 {"!=", LOGIC_COMPARISON}, {"&", LOGIC_AND},         {"&&", LOGIC_AND},
                 {"|", LOGIC_OR},          {"||", LOGIC_OR},         {"^", LOGIC_XOR},
                 {"!", LOGIC_NOT},         {"~", LOGIC_NOT}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (formula_is(formula, kinds[i].operation))
            return kinds[i].logic;
    }
    return LOGIC_NONE;
}

// For operations of different names, at least one of which is logic.
static Likeness compare_logic(size_t *budget, const Formula *a, const Formula *b)
{
    Logic left = logic_of(a);
    Logic right = logic_of(b);
    bool are_connectives = left > LOGIC_COMPARISON && right > LOGIC_COMPARISON;
    if (a->operand_count != b->operand_count || (left != right && !are_connectives))
        return FORMULAS_UNSURE;
    Likeness operands = compare_operands(budget, a, b);
    if (left == right && are_connectives)
        return operands;
    return operands == FORMULAS_SAME ? FORMULAS_DIFFER : FORMULAS_UNSURE;
}

// Two ways to put one condition are too many to tell apart, unless only a constant differs.
static bool may_choose_alike(size_t *budget, const Formula *a, const Formula *b)
{
    Likeness conditions = compare(budget, a->operands[0], b->operands[0]);
    return conditions != FORMULAS_SAME
           && (conditions != FORMULAS_DIFFER_IN_CONSTANT || !formula_is(a->operands[0], ">")
               || str_is(a->operands[0]->precision, "int"));
}

// Whether a nest of maxima, or of minima, picks from among others also `wanted`.
static bool picks_from(size_t *budget, const Formula *nest, Str name, const Formula *wanted)
{
    if (*budget == 0)
        return false;
    --*budget;
    if (str_eq(wanted->name, name) && wanted->operand_count == 2)
        return picks_from(budget, nest, name, wanted->operands[0])
               && picks_from(budget, nest, name, wanted->operands[1]);
    if (str_eq(nest->name, name) && nest->operand_count == 2)
        return picks_from(budget, nest->operands[0], name, wanted)
               || picks_from(budget, nest->operands[1], name, wanted);
    return compare(budget, nest, wanted) == FORMULAS_SAME;
}

// Grouping makes no difference to a maximum.
static bool pick_alike(size_t *budget, const Formula *a, const Formula *b)
{
    return (formula_is(a, "max") || formula_is(a, "min")) && a->operand_count == 2
           && str_eq(a->name, b->name) && picks_from(budget, a, a->name, b)
           && picks_from(budget, b, a->name, a);
}

static Likeness compare_operations(size_t *budget, const Formula *a, const Formula *b)
{
    if (!str_eq(a->name, b->name) && (logic_of(a) || logic_of(b)))
        return compare_logic(budget, a, b);
    if (a->operand_count != b->operand_count)
        return str_eq(a->name, b->name) && a->is_function ? FORMULAS_UNSURE : FORMULAS_DIFFER;
    if (formula_is(a, "?:") && formula_is(b, "?:") && may_choose_alike(budget, a, b))
        return FORMULAS_UNSURE;
    Likeness likeness = compare_operands(budget, a, b);
    if (likeness > FORMULAS_UNSURE && likeness != FORMULAS_DIFFER_IN_PRECISION
        && pick_alike(budget, a, b))
        return FORMULAS_SAME;
    if (!str_eq(a->name, b->name)) {
        bool only_function_differs = a->is_function && b->is_function && likeness < FORMULAS_DIFFER;
        return only_function_differs ? FORMULAS_DIFFER_IN_FUNCTION : FORMULAS_DIFFER;
    }
    if (a->scalar_function.len && b->scalar_function.len && !is_exact(a)
        && !str_eq(a->scalar_function, b->scalar_function))
        return worse(likeness, FORMULAS_DIFFER_IN_FUNCTION);
    if (!is_exact(a) && a->precision.len && b->precision.len && !str_eq(a->precision, b->precision))
        return worse(likeness, FORMULAS_DIFFER_IN_PRECISION);
    return likeness;
}

bool addresses_are_comparable(const Address *a, const Address *b)
{
    return a->vague == b->vague && a->is_strided == b->is_strided;
}

static Likeness compare_loads(const Address *a, const Address *b)
{
    if (a->base.len == 0 || b->base.len == 0 || a->is_scratch || b->is_scratch)
        return FORMULAS_UNSURE;
    if (!str_eq(a->base, b->base) && (a->is_unplaced || b->is_unplaced))
        return FORMULAS_UNSURE;
    // A stride may be zero, for an operand that is broadcast.
    if (str_eq(a->base, b->base) && a->varies != b->varies && (a->stride.len || b->stride.len))
        return FORMULAS_UNSURE;
    if (!str_eq(a->base, b->base) || a->varies != b->varies)
        return FORMULAS_DIFFER_IN_OPERAND;
    if (a->offset == b->offset)
        return FORMULAS_SAME;
    if (!addresses_are_comparable(a, b))
        return FORMULAS_UNSURE;
    return a->varies ? FORMULAS_DIFFER_IN_OFFSET : FORMULAS_DIFFER_IN_OPERAND;
}

// Two getters of one object may give one value, as `s.toFloat()` and `s.to<float>()` do.
static Likeness compare_symbols(const Formula *a, const Formula *b)
{
    if (str_eq(a->key, b->key))
        return FORMULAS_SAME;
    bool differ_in_type = a->type.len && b->type.len && !str_eq(a->type, b->type);
    bool may_be_one = a->owner.len && str_eq(a->owner, b->owner) && !differ_in_type;
    return may_be_one ? FORMULAS_UNSURE : FORMULAS_DIFFER_IN_OPERAND;
}

static Likeness compare_directly(size_t *budget, const Formula *a, const Formula *b)
{
    if (a->kind != b->kind) {
        bool has_operation = a->kind == FORMULA_OPERATION || b->kind == FORMULA_OPERATION;
        return has_operation ? FORMULAS_DIFFER : FORMULAS_DIFFER_IN_OPERAND;
    }
    switch (a->kind) {
    case FORMULA_CONSTANT:
        return fabs(a->value - b->value) <= constant_tolerance * fabs(a->value)
                   ? FORMULAS_SAME
                   : FORMULAS_DIFFER_IN_CONSTANT;
    case FORMULA_SYMBOL:
        return compare_symbols(a, b);
    case FORMULA_INPUT:
        return a->value == b->value ? FORMULAS_SAME : FORMULAS_DIFFER_IN_OPERAND;
    case FORMULA_LOAD:
        return compare_loads(&a->address, &b->address);
    case FORMULA_OPERATION:
        return compare_operations(budget, a, b);
    default:
        return FORMULAS_SAME;
    }
}

// Whether it could stand for a formula of another form.
static bool is_opaque(const Formula *formula)
{
    return (formula->is_function && !formula->is_known) || formula_is(formula, "?:");
}

static Likeness compare(size_t *budget, const Formula *a, const Formula *b)
{
    if (*budget == 0 || a->kind == FORMULA_UNKNOWN || b->kind == FORMULA_UNKNOWN)
        return FORMULAS_UNSURE;
    --*budget;
    Likeness likeness = compare_directly(budget, a, b);
    if (likeness != FORMULAS_SAME && (formula_may_stand_for(a, b) || formula_may_stand_for(b, a)))
        likeness = FORMULAS_UNSURE;
    if (likeness == FORMULAS_SAME
        || (a->kind == b->kind && str_eq(a->name, b->name) && a->operand_count == b->operand_count))
        return likeness;
    FOR_EACH(expansion, a->expansions) {
        if (!is_opaque(*expansion) || is_opaque(b))
            likeness = better(likeness, compare(budget, *expansion, b));
    }
    FOR_EACH(expansion, b->expansions) {
        if (!is_opaque(*expansion) || is_opaque(a))
            likeness = better(likeness, compare(budget, a, *expansion));
    }
    return is_opaque(a) || is_opaque(b) ? better(likeness, FORMULAS_UNSURE) : likeness;
}

Likeness formulas_compare(const Formula *a, const Formula *b)
{
    size_t budget = COMPARISON_BUDGET;
    Likeness likeness = compare(&budget, a, b);
    // What only one side hides in an unknown function may make up for the difference in form.
    bool hides_something = a->unknowns != b->unknowns || a->unknowns == UINT64_MAX;
    return budget == 0 || (likeness == FORMULAS_DIFFER && hides_something) ? FORMULAS_UNSURE
                                                                           : likeness;
}

// The worst that any pair of operands shows, and the first such pair.
static Likeness worst_operands(const Formula **a, const Formula **b, bool is_swapped)
{
    const Formula *left = *a;
    const Formula *right = *b;
    Likeness worst = FORMULAS_SAME;
    for (size_t i = 0; i < left->operand_count; i++) {
        const Formula *other = right->operands[is_swapped ? 1 - i : i];
        size_t budget = COMPARISON_BUDGET;
        Likeness likeness = compare(&budget, left->operands[i], other);
        if (likeness > worst) {
            worst = likeness;
            *a = left->operands[i];
            *b = other;
        }
    }
    return worst;
}

bool formulas_focus(const Formula **a, const Formula **b)
{
    const Formula *left = *a;
    const Formula *right = *b;
    if ((left->length <= LEGIBLE_LENGTH && right->length <= LEGIBLE_LENGTH)
        || !str_eq(left->name, right->name) || left->operand_count != right->operand_count)
        return false;
    Likeness in_parts = worst_operands(&left, &right, false);
    const Formula *swapped_left = *a;
    const Formula *swapped_right = *b;
    Likeness swapped =
        commutes(*a) ? worst_operands(&swapped_left, &swapped_right, true) : FORMULAS_DIFFER;
    if (swapped < in_parts) {
        in_parts = swapped;
        left = swapped_left;
        right = swapped_right;
    }
    // A lone name or number says little without the operation around it.
    if (in_parts == FORMULAS_SAME || left->depth == 0 || right->depth == 0)
        return false;
    // A part that is merely in doubt does not show what is certain of the whole.
    if (in_parts == FORMULAS_UNSURE && formulas_compare(*a, *b) > FORMULAS_UNSURE)
        return false;
    *a = left;
    *b = right;
    return true;
}
