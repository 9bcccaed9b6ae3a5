// Builds formulas, and works out their types.
#include "engine/model/vectors/formula.h"

#include <limits.h>
#include <math.h>

enum {
    MAX_DEPTH = 200,
    MAX_LENGTH = 1000,
};

// A template's element type may be as narrow as half, so it ranks with the half types.
typedef enum {
    RANK_UNKNOWN,
    RANK_INTEGER,
    RANK_NARROW,
    RANK_FLOAT,
    RANK_DOUBLE,
} Rank;

static Rank rank_of(Str type)
{
    if (type.len == 0)
        return RANK_UNKNOWN;
    if (str_is(type, "int"))
        return RANK_INTEGER;
    if (str_is(type, "float"))
        return RANK_FLOAT;
    return str_is(type, "double") ? RANK_DOUBLE : RANK_NARROW;
}

// A literal takes the type of what it meets: nobody means `x * 0.5f` as a change of precision.
static Str common_type(const Formula *const *operands, size_t count)
{
    Str common = {0};
    for (size_t i = 0; i < count; i++) {
        Str type = operands[i]->type;
        if (operands[i]->kind == FORMULA_CONSTANT && rank_of(type) == RANK_UNKNOWN)
            continue;
        if (type.len == 0 || (rank_of(type) == rank_of(common) && !str_eq(type, common)))
            return (Str){0};
        if (rank_of(type) > rank_of(common))
            common = type;
    }
    return common;
}

bool formula_is_constant(const Formula *formula, double value)
{
    return formula->kind == FORMULA_CONSTANT && formula->value == value;
}

const Formula *formula_new(Arena *arena, Formula formula)
{
    formula.has_index |= formula.kind == FORMULA_INDEX;
    formula.has_width |= formula.kind == FORMULA_WIDTH;
    formula.has_carried |= formula.kind == FORMULA_CARRIED;
    formula.has_load |= formula.kind == FORMULA_LOAD;
    formula.has_unknown_origin = formula.kind == FORMULA_SYMBOL && formula.origin == ORIGIN_UNKNOWN;
    formula.is_compound |= formula.kind == FORMULA_UNKNOWN || formula.is_function;
    if (formula.kind == FORMULA_UNKNOWN)
        formula.unknowns = UINT64_MAX;
    else if (formula.is_function && !formula.is_known)
        formula.unknowns |= (uint64_t)1 << (str_hash(HASH_START, formula.name)
                                            % (sizeof formula.unknowns * CHAR_BIT));
    formula.length = formula.name.len + 2;
    for (size_t i = 0; i < formula.operand_count; i++) {
        const Formula *operand = formula.operands[i];
        formula.length += operand->length < MAX_LENGTH ? operand->length : MAX_LENGTH;
        formula.unknowns |= operand->unknowns;
        formula.is_vector |= operand->is_vector;
        formula.has_index |= operand->has_index;
        formula.has_width |= operand->has_width;
        formula.has_carried |= operand->has_carried;
        formula.has_load |= operand->has_load;
        formula.has_unknown_origin |= operand->has_unknown_origin;
        formula.is_compound |= operand->is_compound;
        if (operand->depth >= formula.depth)
            formula.depth = operand->depth + 1;
    }
    if (formula.depth > MAX_DEPTH)
        return formula_unknown(arena, S("..."));
    if (formula.kind == FORMULA_OPERATION && formula.type.len == 0 && formula.precision.len == 0) {
        size_t first = formula_is(&formula, "?:") ? 1 : 0;
        if (formula.is_known || !formula.is_function)
            formula.precision =
                common_type(formula.operands + first, formula.operand_count - first);
        formula.type = formula.precision;
    }
    const Formula *twin = formula.expansions.count ? NULL : formula_other_form(arena, &formula);
    if (twin)
        VEC_PUSH(arena, &formula.expansions, twin);
    Formula *made = NEW(arena, Formula);
    *made = formula;
    return made;
}

const Formula *formula_constant(Arena *arena, double value)
{
    return formula_new(arena, (Formula){FORMULA_CONSTANT, .value = value});
}

const Formula *formula_unknown(Arena *arena, Str code)
{
    return formula_new(arena, (Formula){FORMULA_UNKNOWN, .name = code});
}

const Formula *formula_is_float(Arena *arena, Str type)
{
    Str text = str_format(arena, "is_float<%.*s>", STR_ARG(type));
    return formula_new(arena, (Formula){FORMULA_SYMBOL, text, text, .float_type = type});
}

bool formula_is(const Formula *formula, const char *operation)
{
    return formula->kind == FORMULA_OPERATION && str_is(formula->name, operation);
}

static const Formula *negated_operand(const Formula *formula)
{
    bool is_negation = formula_is(formula, "-") && formula->operand_count == 1;
    return is_negation ? formula->operands[0] : NULL;
}

const Formula *formula_unary(Arena *arena, Str sign, const Formula *operand)
{
    if (str_is(sign, "+"))
        return operand;
    if (str_is(sign, "-") && operand->kind == FORMULA_CONSTANT)
        return formula_convert(arena, formula_constant(arena, -operand->value), operand->type);
    if (str_is(sign, "-") && negated_operand(operand))
        return negated_operand(operand);
    return formula_new(
        arena, (Formula){FORMULA_OPERATION, sign, .operands = {operand}, .operand_count = 1});
}

static bool fold(double *result, Str sign, double left, double right)
{
    switch (sign.len == 1 ? sign.ptr[0] : 0) {
    case '+':
        *result = left + right;
        return true;
    case '-':
        *result = left - right;
        return true;
    case '*':
        *result = left * right;
        return true;
    case '/':
        *result = right == 0 ? 0 : left / right;
        return right != 0;
    default:
        return false;
    }
}

static const Formula *negate(Arena *arena, const Formula *formula)
{
    return formula_unary(arena, S("-"), formula);
}

// What `formula` is the negation of, or NULL.
static const Formula *opposite(Arena *arena, const Formula *formula)
{
    if (formula->kind == FORMULA_CONSTANT && formula->value < 0)
        return negate(arena, formula);
    return negated_operand(formula);
}

// Moving a sign changes no result, so signs are moved outward. NULL if there is none to move.
static const Formula *with_sign_outside(Arena *arena, Str sign, const Formula *left,
                                        const Formula *right)
{
    const Formula *plain_left = opposite(arena, left);
    const Formula *plain_right = opposite(arena, right);
    if (str_is(sign, "*") || str_is(sign, "/")) {
        if (plain_left)
            return negate(arena, formula_binary(arena, sign, plain_left, right));
        if (plain_right)
            return negate(arena, formula_binary(arena, sign, left, plain_right));
    } else if (str_is(sign, "+") || str_is(sign, "-")) {
        if (plain_right)
            return formula_binary(arena, str_is(sign, "+") ? S("-") : S("+"), left, plain_right);
        if (plain_left && str_is(sign, "+"))
            return formula_binary(arena, S("-"), right, plain_left);
    }
    return NULL;
}

static bool are_same(const Formula *a, const Formula *b)
{
    return formulas_compare(a, b) == FORMULAS_SAME;
}

// An unrolled body adds the same term for each of its vectors; for one element that is once.
static bool repeats_accumulation(Str sign, const Formula *left, const Formula *right)
{
    return right->is_vector && left->kind == FORMULA_OPERATION && str_eq(left->name, sign)
           && left->operand_count == 2 && left->operands[0]->kind == FORMULA_CARRIED
           && are_same(left->operands[1], right);
}

static bool is_lane_mask(const Formula *formula)
{
    return formula->is_vector
           && (formula_is(formula, ">") || formula_is(formula, ">=") || formula_is(formula, "==")
               || formula_is(formula, "!="));
}

// `v & (x > t)` keeps the lanes of `v` where the test holds; NULL for another operation.
static const Formula *as_masking(Arena *arena, Str sign, const Formula *left, const Formula *right)
{
    if (!str_is(sign, "&") || is_lane_mask(left) == is_lane_mask(right))
        return NULL;
    const Formula *mask = is_lane_mask(left) ? left : right;
    const Formula *kept = is_lane_mask(left) ? right : left;
    bool may_be_logic = kept->is_compound || formula_is(kept, "&") || formula_is(kept, "|")
                        || formula_is(kept, "~") || formula_is(kept, "^")
                        || formula_is_constant(kept, 1);
    return may_be_logic ? NULL : formula_choice(arena, mask, kept, formula_constant(arena, 0));
}

const Formula *formula_binary(Arena *arena, Str sign, const Formula *left, const Formula *right)
{
    double folded = 0;
    if (left->kind == FORMULA_CONSTANT && right->kind == FORMULA_CONSTANT
        && fold(&folded, sign, left->value, right->value))
        return formula_constant(arena, folded);
    if (str_is(sign, "<") || str_is(sign, "<="))
        return formula_binary(arena, str_is(sign, "<") ? S(">") : S(">="), right, left);
    if (str_is(sign, "-") && formula_is_constant(left, 0))
        return negate(arena, right);
    if (str_is(sign, "*") && (formula_is_constant(left, 1) || formula_is_constant(right, 1)))
        return formula_is_constant(left, 1) ? right : left;
    if (str_is(sign, "+") && (formula_is_constant(left, 0) || formula_is_constant(right, 0)))
        return formula_is_constant(left, 0) ? right : left;
    if (repeats_accumulation(sign, left, right))
        return left;
    const Formula *masked = as_masking(arena, sign, left, right);
    if (masked)
        return masked;
    const Formula *signed_form = with_sign_outside(arena, sign, left, right);
    if (signed_form)
        return signed_form;
    return formula_new(arena, (Formula){FORMULA_OPERATION, sign, .operands = {left, right},
                                        .operand_count = 2,
                                        .is_pointer = left->is_pointer != right->is_pointer});
}

const Formula *formula_extreme(Arena *arena, Str name, const Formula *a, const Formula *b)
{
    return formula_new(arena, (Formula){FORMULA_OPERATION, name, .operands = {a, b},
                                        .operand_count = 2, .is_function = true, .is_known = true});
}

// `larger > smaller ? then : otherwise` as a maximum, a minimum or a clamp; NULL if it is none.
static const Formula *as_extreme(Arena *arena, const Formula *condition, const Formula *then,
                                 const Formula *otherwise)
{
    bool is_max = are_same(condition->operands[0], then);
    if (!is_max && !are_same(condition->operands[1], then))
        return NULL;
    const Formula *loser = condition->operands[is_max ? 1 : 0];
    if (are_same(loser, otherwise))
        return formula_extreme(arena, is_max ? S("max") : S("min"), then, otherwise);
    if (then->has_index || !formula_is(otherwise, is_max ? "min" : "max")
        || otherwise->operand_count != 2)
        return NULL;
    for (size_t i = 0; i < 2; i++) {
        if (!are_same(otherwise->operands[i], loser))
            continue;
        const Formula *limit = otherwise->operands[1 - i];
        return formula_extreme(arena, S("min"),
                               formula_extreme(arena, S("max"), loser, is_max ? then : limit),
                               is_max ? limit : then);
    }
    return NULL;
}

const Formula *formula_choice(Arena *arena, const Formula *condition, const Formula *then,
                              const Formula *otherwise)
{
    if (then == otherwise)
        return then;
    if (formula_is(condition, "!"))
        return formula_choice(arena, condition->operands[0], otherwise, then);
    if (formula_is(condition, "?:") && formula_is_constant(condition->operands[1], 1)
        && formula_is_constant(condition->operands[2], 0))
        return formula_choice(arena, condition->operands[0], then, otherwise);
    bool tests_zero =
        condition->operand_count == 2 && formula_is_constant(condition->operands[1], 0);
    if (tests_zero && formula_is(condition, "!="))
        return formula_choice(arena, condition->operands[0], then, otherwise);
    if (tests_zero && formula_is(condition, "=="))
        return formula_choice(arena, condition->operands[0], otherwise, then);
    if (formula_is(condition, ">=")) {
        const Formula *opposite_test =
            formula_binary(arena, S(">"), condition->operands[1], condition->operands[0]);
        return formula_choice(arena, opposite_test, otherwise, then);
    }
    const Formula *bounded =
        formula_is(condition, ">") ? as_extreme(arena, condition, then, otherwise) : NULL;
    if (bounded)
        return bounded;
    return formula_new(arena, (Formula){FORMULA_OPERATION, S("?:"),
                                        .operands = {condition, then, otherwise},
                                        .operand_count = 3, .is_compound = true});
}

const Formula *formula_convert(Arena *arena, const Formula *formula, Str type)
{
    if (type.len == 0 || str_eq(type, formula->type) || formula->is_pointer)
        return formula;
    Formula *converted = NEW(arena, Formula);
    *converted = *formula;
    converted->type = type;
    if (formula->kind == FORMULA_CONSTANT) {
        if (rank_of(type) == RANK_INTEGER)
            converted->value = trunc(formula->value);
        converted->type = (Str){0};
        return converted;
    }
    Str held = formula->rounded_to.len ? formula->rounded_to : formula->precision;
    if (held.len == 0)
        held = formula->type;
    if (formula->kind != FORMULA_OPERATION && formula->precision.len == 0)
        converted->precision = formula->type;
    if (rank_of(type) < rank_of(held))
        converted->rounded_to = type;
    return converted;
}

const Formula *formula_as_vector(Arena *arena, const Formula *formula, bool is_vector)
{
    if (formula->is_vector == is_vector)
        return formula;
    Formula *marked = NEW(arena, Formula);
    *marked = *formula;
    marked->is_vector = is_vector;
    return marked;
}

const Formula *formula_held_in(Arena *arena, const Formula *formula, Str variable)
{
    if (formula->kind != FORMULA_OPERATION)
        return formula;
    Formula *named = NEW(arena, Formula);
    *named = *formula;
    named->variable = variable;
    return named;
}
