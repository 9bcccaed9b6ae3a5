// What a piece of code computes for one element, whether it does so on vectors or on scalars.
#pragma once

#include "engine/syntax/tree.h"

typedef enum {
    FORMULA_UNKNOWN,   // name is the code that could not be followed
    FORMULA_CONSTANT,  // value
    FORMULA_SYMBOL,    // a value that does not change in the loop; `key` identifies it
    FORMULA_INPUT,     // a lambda's parameter; `value` is its position
    FORMULA_INDEX,     // the loop's position; `key` names the counter, or the pointer that moves
    FORMULA_WIDTH,     // the number of lanes in a vector
    FORMULA_CARRIED,   // a variable's value from the step before; `key` is its name
    FORMULA_LOAD,      // the element at `address`
    FORMULA_OPERATION, // name is an operator, `?:`, or the meaning of a function
} FormulaKind;

typedef struct Formula Formula;

// The key of a FORMULA_WIDTH that stands for any one lane.
#define LANE_KEY "lane"
// The key of the FORMULA_SYMBOL that stands for the counter of any other loop inside a step.
#define INNER_POSITION_KEY "inner position"

enum {
    MAX_OPERANDS = 4,
    FEWEST_LANES = 4, // that a vector of floats has
};

// What is known of where a symbol's value comes from.
typedef enum {
    ORIGIN_UNKNOWN,  // it may equal any other value
    ORIGIN_GIVEN,    // a parameter, a member or a property of one: not the same as another of them
    ORIGIN_MEASURED, // what a loop counts or sums: not the same as anything else
} Origin;

// A pointer, less what only moves it along with the loop.
typedef struct {
    const Formula *pointer; // in full
    Str base;               // the key of the pointer that it starts from; empty if that is unknown
    Str name;               // of that pointer
    Str stride;         // the key of the run-time value that the loop's position is multiplied by
    Str view;           // the type that a cast gives its elements, if there is one
    uint64_t offset;    // a hash of the terms that stay fixed
    uint64_t vague;     // a hash of those among them whose origin is unknown
    Str vector_type;    // that is loaded or stored there, if it is known
    double vector;      // which vector of an unrolled step it is
    unsigned positions; // how many of its terms come from the loop's counters and bounds
    bool varies;        // with the loop
    bool is_strided;    // it does not advance one element a step
    bool is_local;      // a local array
    bool is_scratch;    // one that the loop does not walk along
    bool is_table;      // one that lists its values, each of which is a variable of its own
    bool is_per_step;   // one that each step declares anew
    bool is_distinct;   // a parameter or a tensor's data, and so no other pointer in disguise
    bool is_unplaced;   // its origin is unknown, so it may point anywhere
    bool is_writable;
    bool may_be_object; // it is indexed, but not known to be a pointer: it may have strides
} Address;

struct Formula {
    FormulaKind kind;
    Str name;
    Str key;
    double value;
    Address address;
    const Formula *operands[MAX_OPERANDS];
    size_t operand_count;
    VEC(const Formula *) expansions; // other ways to write it: 1 / x for a reciprocal

    // Element types, as `float`, `double`, `int`, or a name such as `scalar_t`; empty if unknown.
    Str type;       // of the value as it is now held
    Str precision;  // in which an operation is computed
    Str rounded_to; // if the value passed through a narrower type

    Str float_type; // for a condition: the type that is float where it holds

    Origin origin;         // of a symbol
    Str owner;             // for a getter's symbol, the key of its object; for a width, its type
    Str variable;          // that holds it, to stand for it in a long text
    const Node *statement; // that first put it in a variable or in memory
    Str scalar_function;   // as spelt, if a scalar function computes it
    bool is_function;
    bool is_known; // the rules give the function's meaning
    bool is_fixed; // a symbol whose value the compiler knows
    bool is_pointer;
    bool is_vector;

    // What it holds at any depth.
    bool has_index;
    bool has_width;
    bool has_carried;
    bool has_load;
    bool has_unknown_origin;
    bool is_compound;  // beyond plain arithmetic: a function, a choice or an unknown
    uint64_t unknowns; // a bit for each function of unknown meaning; all bits for unknown code
    unsigned depth;
    size_t length; // roughly that of its text, up to a limit
};

const Formula *formula_new(Arena *arena, Formula formula);
const Formula *formula_constant(Arena *arena, double value);
const Formula *formula_unknown(Arena *arena, Str code);

// The condition that a template's type is float.
const Formula *formula_is_float(Arena *arena, Str type);

// Folds constants, and writes forms that give equal results in one way: a + -b as a - b.
const Formula *formula_unary(Arena *arena, Str sign, const Formula *operand);
const Formula *formula_binary(Arena *arena, Str sign, const Formula *left, const Formula *right);
const Formula *formula_choice(Arena *arena, const Formula *condition, const Formula *then,
                              const Formula *otherwise);
const Formula *formula_extreme(Arena *arena, Str name, const Formula *a, const Formula *b);
const Formula *formula_convert(Arena *arena, const Formula *formula, Str type);

const Formula *formula_as_vector(Arena *arena, const Formula *formula, bool is_vector);
const Formula *formula_held_in(Arena *arena, const Formula *formula, Str variable);

bool formula_is(const Formula *formula, const char *operation);
bool formula_is_constant(const Formula *formula, double value);

// One that gives the same bits, as `x * 0.5` for `x / 2`; NULL if none is known.
const Formula *formula_other_form(Arena *arena, const Formula *formula);

// `sum + x` for `sum + (x + x)`, where each term is that of another vector or element of the step.
const Formula *formula_for_one_element(Arena *arena, const Formula *accumulation);

// In a long one, the deepest parts give way to their variables or to `...`. With `shows_types`,
// widening and rounding appear as casts.
Str formula_text(Arena *arena, const Formula *formula, bool shows_types);

// From best to worst.
typedef enum {
    FORMULAS_SAME,
    FORMULAS_UNSURE,
    FORMULAS_DIFFER_IN_PLACE,  // the same value is stored elsewhere
    FORMULAS_DIFFER_IN_OFFSET, // an operand is read elsewhere in its buffer
    FORMULAS_DIFFER_IN_PRECISION,
    FORMULAS_DIFFER_IN_CONSTANT,
    FORMULAS_DIFFER_IN_FUNCTION,
    FORMULAS_DIFFER_IN_OPERAND,
    FORMULAS_DIFFER,
} Likeness;

// The last rounding of each, into the place where it is stored, does not count.
Likeness formulas_compare(const Formula *a, const Formula *b);

// The same, and where that is unsure, for each value of a flag such as `bias != nullptr`.
// The formulas are replaced by the case in which they are least alike.
Likeness formulas_compare_by_cases(Arena *arena, const Formula **a, const Formula **b);

// Whether different offsets prove different places.
bool addresses_are_comparable(const Address *a, const Address *b);

// Whether a name or a load may hold what `other` spells out.
bool formula_may_stand_for(const Formula *leaf, const Formula *other);

// Whether numbers are found on which the two give different results.
bool formulas_have_witness(const Formula *a, const Formula *b);

// What a comparison found, or FORMULAS_UNSURE for a difference that may be one of spelling.
Likeness formulas_proven_likeness(Likeness likeness, const Formula *a, const Formula *b);

// With each choice on `condition` made.
const Formula *formula_assuming(Arena *arena, const Formula *formula, const Formula *condition,
                                bool holds);

// Narrows two long formulas down to the part in which they differ.
// It goes one level down, and says whether it did.
bool formulas_focus(const Formula **a, const Formula **b);
