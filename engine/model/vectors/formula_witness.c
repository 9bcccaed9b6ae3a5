// Looks for numbers on which two formulas give different results.
#include <math.h>

#include "engine/model/vectors/formula.h"

enum {
    TRIALS = 96,
    WORK_PER_TRIAL = 4000,
    FRACTION_BITS = 24,
    HASH_BITS = 64,
    MAX_SHIFT = 30,
};

// Small whole numbers meet each other, which tells `>` from `>=`; large ones pass thresholds.
static const double ranges[] = {1, 3, 10, 300};
static const double largest_whole_number = 1e9;

typedef struct {
    uint64_t seed;
    double range;
    bool draws_whole_numbers;
    size_t work;
    bool has_failed;
} Trial;

static double give_up(Trial *trial)
{
    trial->has_failed = true;
    return 0;
}

static uint64_t hash_with(uint64_t hash, const void *bytes, size_t size)
{
    return str_hash(hash, (Str){bytes, size});
}

// The same number for the same identity throughout a trial.
static double draw(const Trial *trial, uint64_t identity)
{
    uint64_t hash = hash_with(trial->seed, &identity, sizeof identity);
    double fraction = ldexp((double)(hash >> (HASH_BITS - FRACTION_BITS)), -FRACTION_BITS);
    double value = ((2 * fraction) - 1) * trial->range;
    return trial->draws_whole_numbers ? round(value) : (float)value;
}

static uint64_t identity_of(const Formula *leaf)
{
    uint64_t hash = hash_with(HASH_START, &leaf->kind, sizeof leaf->kind);
    if (leaf->kind == FORMULA_LOAD)
        return str_hash(hash, leaf->address.base) + (2 * leaf->address.offset)
               + leaf->address.varies;
    if (leaf->kind == FORMULA_SYMBOL)
        return str_hash(hash, leaf->key);
    return hash + (uint64_t)leaf->value;
}

static double bitwise(Trial *trial, const Formula *operation, double left, double right)
{
    if (left != trunc(left) || right != trunc(right) || fabs(left) > largest_whole_number
        || fabs(right) > largest_whole_number)
        return give_up(trial);
    int64_t a = (int64_t)left;
    int64_t b = (int64_t)right;
    bool can_shift = b >= 0 && b <= MAX_SHIFT;
    if (formula_is(operation, "&"))
        return (double)(a & b);
    if (formula_is(operation, "|"))
        return (double)(a | b);
    if (formula_is(operation, "^"))
        return (double)(a ^ b);
    if (formula_is(operation, "%") && b != 0)
        return (double)(a % b);
    if (formula_is(operation, "<<") && can_shift)
        return ldexp(left, (int)b);
    if (formula_is(operation, ">>") && can_shift && a >= 0)
        return (double)(a >> b);
    return give_up(trial);
}

static double logical(Trial *trial, const Formula *operation, double a, double b)
{
    if (formula_is(operation, ">"))
        return a > b;
    if (formula_is(operation, ">="))
        return a >= b;
    if (formula_is(operation, "=="))
        return a == b;
    if (formula_is(operation, "!="))
        return a != b;
    if (formula_is(operation, "&&"))
        return a != 0 && b != 0;
    if (formula_is(operation, "||"))
        return a != 0 || b != 0;
    return bitwise(trial, operation, a, b);
}

static double binary(Trial *trial, const Formula *operation, double a, double b)
{
    if (formula_is(operation, "+"))
        return a + b;
    if (formula_is(operation, "-"))
        return a - b;
    if (formula_is(operation, "*"))
        return a * b;
    if (formula_is(operation, "/") && b != 0)
        return str_is(operation->precision, "int") ? trunc(a / b) : a / b;
    if (formula_is(operation, "max"))
        return fmax(a, b);
    if (formula_is(operation, "min"))
        return fmin(a, b);
    return logical(trial, operation, a, b);
}

static double unary(Trial *trial, const Formula *operation, double a)
{
    if (formula_is(operation, "-"))
        return -a;
    if (formula_is(operation, "!"))
        return a == 0;
    return formula_is(operation, "~") ? -a - 1 : give_up(trial);
}

static double value_of(Trial *trial, const Formula *formula);

static double operate(Trial *trial, const Formula *operation)
{
    if (operation->is_function && operation->expansions.count)
        return value_of(trial, operation->expansions.items[0]);
    double operands[MAX_OPERANDS] = {0};
    for (size_t i = 0; i < operation->operand_count; i++)
        operands[i] = value_of(trial, operation->operands[i]) + 0.0; // -0 becomes 0
    if (formula_is(operation, "?:"))
        return operands[0] != 0 ? operands[1] : operands[2];
    // It is enough that a function gives equal results for equal operands.
    if (operation->is_function && !formula_is(operation, "max") && !formula_is(operation, "min"))
        return draw(trial,
                    hash_with(str_hash(HASH_START, operation->name), operands, sizeof operands));
    return operation->operand_count == 1 ? unary(trial, operation, operands[0])
                                         : binary(trial, operation, operands[0], operands[1]);
}

static double value_of(Trial *trial, const Formula *formula)
{
    if (++trial->work > WORK_PER_TRIAL || formula->kind == FORMULA_UNKNOWN)
        return give_up(trial);
    if (formula->kind == FORMULA_CONSTANT)
        return (float)formula->value;
    bool is_integer = str_is(formula->precision.len ? formula->precision : formula->type, "int");
    if (formula->kind != FORMULA_OPERATION) {
        double drawn = draw(trial, identity_of(formula));
        return is_integer ? round(drawn) : drawn;
    }
    double result = operate(trial, formula);
    return is_integer ? result : (float)result;
}

bool formulas_have_witness(const Formula *a, const Formula *b)
{
    for (size_t i = 0; i < TRIALS; i++) {
        Trial trial = {hash_with(HASH_START, &i, sizeof i), ranges[i % COUNT_OF(ranges)],
                       .draws_whole_numbers = i < TRIALS / 2};
        double left = value_of(&trial, a);
        double right = value_of(&trial, b);
        if (!trial.has_failed && isfinite(left) && isfinite(right) && left != right)
            return true;
    }
    return false;
}
