#include "engine/model/triton/term.h"

#include <math.h>

enum {
    DEEPEST_TERM = 8, // terms share their parts, so comparing deep ones would be exponential
};

const Term *term_constant(Arena *arena, double number)
{
    Term *term = NEW(arena, Term);
    *term = (Term){TERM_CONSTANT, number};
    return term;
}

Term *term_symbol(Arena *arena, Roots roots)
{
    Term *term = NEW(arena, Term);
    *term = (Term){TERM_SYMBOL, .roots = roots};
    return term;
}

bool term_is(const Term *term, TermOp op)
{
    return term && term->op == op;
}

bool term_is_number(const Term *term, double number)
{
    return term_is(term, TERM_CONSTANT) && term->number == number;
}

bool term_equal(const Term *a, const Term *b)
{
    if (a == b)
        return true;
    if (!a || !b || a->op != b->op || a->op == TERM_SYMBOL || a->op == TERM_TUNED)
        return false;
    if (a->op == TERM_CONSTANT)
        return a->number == b->number;
    if (term_equal(a->left, b->left) && term_equal(a->right, b->right))
        return true;
    return (a->op == TERM_ADD || a->op == TERM_MULTIPLY) && term_equal(a->left, b->right)
           && term_equal(a->right, b->left);
}

bool term_contains(const Term *whole, const Term *part)
{
    return whole
           && (term_equal(whole, part) || term_contains(whole->left, part)
               || term_contains(whole->right, part));
}

bool term_is_multiple_of(const Term *term, const Term *factor)
{
    if (term_is(term, TERM_CONSTANT) && term_is(factor, TERM_CONSTANT))
        return fmod(term->number, factor->number) == 0;
    if (term_is(term, TERM_MULTIPLY)
        && (term_is_multiple_of(term->left, factor) || term_is_multiple_of(term->right, factor)))
        return true;
    return term_equal(term, factor) || term_is_number(factor, 1);
}

static double fold(TermOp op, double left, double right)
{
    switch (op) {
    case TERM_ADD:
        return left + right;
    case TERM_SUBTRACT:
        return left - right;
    case TERM_MULTIPLY:
        return left * right;
    case TERM_DIVIDE:
        return left / right;
    case TERM_FLOOR_DIVIDE:
        return floor(left / right);
    case TERM_CEILING_DIVIDE:
        return ceil(left / right);
    case TERM_REMAINDER:
        return left - right * floor(left / right);
    case TERM_MINIMUM:
        return isnan(left + right) ? NAN : fmin(left, right);
    case TERM_MAXIMUM:
        return isnan(left + right) ? NAN : fmax(left, right);
    case TERM_POWER_OF_TWO:
        return exp2(ceil(log2(left)));
    default:
        return NAN;
    }
}

// `x` for `x - 1`.
static const Term *before_decrement(const Term *term)
{
    return term_is(term, TERM_SUBTRACT) && term_is_number(term->right, 1) ? term->left : NULL;
}

// `x` for `-x`.
static const Term *before_negation(const Term *term)
{
    return term_is(term, TERM_SUBTRACT) && term_is_number(term->left, 0) ? term->right : NULL;
}

static bool is_one_below(const Term *term, const Term *divisor)
{
    if (term_is(divisor, TERM_CONSTANT))
        return term_is_number(term, divisor->number - 1);
    return term_equal(before_decrement(term), divisor);
}

// `n` for `n + d - 1`, in any order and grouping.
static const Term *before_padding(const Term *term, const Term *divisor)
{
    const Term *sum = before_decrement(term) ? term->left : term;
    if (!term_is(sum, TERM_ADD))
        return NULL;
    for (int side = 0; side < 2; side++) {
        const Term *count = side ? sum->right : sum->left;
        const Term *padding = side ? sum->left : sum->right;
        if (sum != term ? term_equal(padding, divisor) : is_one_below(padding, divisor))
            return count;
        if (sum == term && term_equal(padding, divisor) && before_decrement(count))
            return count->left;
    }
    return NULL;
}

// Recognises `(n + d - 1) // d`, `-(-n // d)` and `(n - 1) // d + 1`.
static const Term *as_ceiling(Arena *arena, TermOp op, const Term *left, const Term *right)
{
    if (op == TERM_FLOOR_DIVIDE && before_padding(left, right))
        return term_apply(arena, TERM_CEILING_DIVIDE, before_padding(left, right), right);
    if (op == TERM_SUBTRACT && term_is_number(left, 0) && term_is(right, TERM_FLOOR_DIVIDE)
        && before_negation(right->left))
        return term_apply(arena, TERM_CEILING_DIVIDE, right->left->right, right->right);
    const Term *quotient = term_is_number(left, 1) ? right : left;
    if (op == TERM_ADD && (term_is_number(left, 1) || term_is_number(right, 1))
        && term_is(quotient, TERM_FLOOR_DIVIDE) && before_decrement(quotient->left))
        return term_apply(arena, TERM_CEILING_DIVIDE, quotient->left->left, quotient->right);
    return NULL;
}

const Term *term_apply(Arena *arena, TermOp op, const Term *left, const Term *right)
{
    if (left->op == TERM_CONSTANT && (!right || right->op == TERM_CONSTANT)) {
        double number = fold(op, left->number, right ? right->number : 0);
        return isfinite(number) ? term_constant(arena, number) : term_symbol(arena, 0);
    }
    if (op == TERM_MULTIPLY && (term_is_number(left, 1) || term_is_number(right, 1)))
        return term_is_number(left, 1) ? right : left;
    const Term *ceiling = as_ceiling(arena, op, left, right);
    if (ceiling)
        return ceiling;
    bool is_size = op == TERM_NUMEL || op == TERM_DIMENSION;
    Term *term = term_symbol(arena, is_size ? ROOT_SIZE : left->roots | (right ? right->roots : 0));
    unsigned depth = 1 + (right && right->depth > left->depth ? right->depth : left->depth);
    if (depth <= DEEPEST_TERM)
        *term = (Term){op, .left = left, .right = right, .roots = term->roots, .depth = depth};
    return term;
}

static double for_one_element(const Term *term, Roots counts)
{
    if (!term)
        return 0;
    if (term->op == TERM_CONSTANT)
        return term->number;
    if (term->op == TERM_NUMEL || term->op == TERM_DIMENSION)
        return 1;
    if (term->op == TERM_SYMBOL && (term->roots & counts))
        return 1;
    if (term->has_default)
        return term->number;
    return fold(term->op, for_one_element(term->left, counts),
                for_one_element(term->right, counts));
}

bool term_vanishes_for_one_element(const Term *term, Roots counts)
{
    if (term_is(term, TERM_MULTIPLY))
        return term_vanishes_for_one_element(term->left, counts)
               || term_vanishes_for_one_element(term->right, counts);
    if (term_is(term, TERM_DIVIDE))
        return term_vanishes_for_one_element(term->left, counts);
    return term_is(term, TERM_SUBTRACT) && (term->left->roots & counts)
           && !(term->right->roots & counts) && for_one_element(term, counts) == 0;
}
