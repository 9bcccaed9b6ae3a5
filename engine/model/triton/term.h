// Symbolic numbers: sizes, block sizes, and what is computed from them.
#pragma once

#include "engine/base/str.h"

typedef enum {
    TERM_CONSTANT,
    TERM_SYMBOL,    // equal only to itself
    TERM_TUNED,     // a kernel parameter that a decorator chooses
    TERM_NUMEL,     // of the shape `left`
    TERM_DIMENSION, // number `right` of the shape `left`
    TERM_ADD,
    TERM_SUBTRACT,
    TERM_MULTIPLY,
    TERM_DIVIDE,
    TERM_FLOOR_DIVIDE,
    TERM_CEILING_DIVIDE,
    TERM_REMAINDER,
    TERM_MINIMUM,
    TERM_MAXIMUM,
    TERM_POWER_OF_TWO, // the next one from `left`
} TermOp;

// The symbols that a term depends on, one bit each; far-apart symbols may share a bit.
typedef uint64_t Roots;
#define ROOT_SIZE ((Roots)1) // any size of any tensor

typedef struct Term {
    TermOp op;
    double number; // of a constant, or the default of a parameter
    bool has_default;
    const struct Term *left;
    const struct Term *right;
    Roots roots;
    unsigned depth;
    VEC(double) choices; // of a tuned parameter; empty if they are not known
} Term;

typedef VEC(const Term *) TermVec;

const Term *term_constant(Arena *arena, double number);
Term *term_symbol(Arena *arena, Roots roots);

// Folds constants, and writes each spelling of a division that rounds up as TERM_CEILING_DIVIDE.
// `right` is NULL where the operation has one operand.
const Term *term_apply(Arena *arena, TermOp op, const Term *left, const Term *right);

// These accept NULL.
bool term_is(const Term *term, TermOp op);
bool term_is_number(const Term *term, double number);
bool term_equal(const Term *a, const Term *b);
bool term_contains(const Term *whole, const Term *part);
bool term_is_multiple_of(const Term *term, const Term *factor);

// Whether a difference in it makes it zero when every size, and every symbol in `counts`, is one.
bool term_vanishes_for_one_element(const Term *term, Roots counts);
