// What is known of a Python value, in a wrapper or in a kernel. Values never change once made.
#pragma once

#include "engine/model/codebase.h"
#include "engine/model/dtype.h"
#include "engine/model/triton/term.h"

typedef enum {
    VALUE_UNKNOWN,
    VALUE_NONE,
    VALUE_NUMBER, // also a truth value, and in a kernel a block of indices
    VALUE_TEXT,
    VALUE_TENSOR, // in a kernel, the pointer to it. An input may turn out to be a scalar.
    VALUE_DATA,   // in a kernel: loaded, or computed from what was
    VALUE_DTYPE,
    VALUE_SHAPE,
    VALUE_TUPLE, // also a list or set
    VALUE_DICT,  // its items are keys and values in turn
    VALUE_FUNCTION,
} ValueKind;

// A set of the wrapper's inputs, one bit each.
typedef uint64_t Inputs;

// Why half precision is not proven.
typedef enum {
    DOUBT_NONE,
    DOUBT_SOME_PATHS,
    DOUBT_ORIGIN,
} Doubt;

typedef struct Value Value;
typedef VEC(const Value *) ValueVec;

// How an index or address depends on the program and the lane.
typedef struct {
    int axis;             // of the program id in it, plus one; zero if there is none
    const Term *stride;   // what that id is multiplied by
    const Term *lanes;    // the length of the range in it
    const Term *overhang; // that length, if the last lanes may lie past the end of the data
} Indexing;

struct Value {
    ValueKind kind;
    const Term *term; // never NULL; for a tensor or shape, the symbol that stands for the shape
    const Node *node; // where a number was computed
    bool may_be_none;
    bool is_float;   // a number that is one or, in a kernel, may be
    bool is_runtime; // in a kernel, a number that is no compile-time constant

    // Tensors, data and dtypes
    Dtype dtype;
    Doubt doubt;
    Inputs inputs; // those whose dtype it has

    // Tensors
    Str name;           // of the input; also a text's value
    bool is_as_given;   // it has the caller's strides
    const Value *sizes; // what it was allocated with

    // In a kernel
    const Value *pointer; // the tensor that it points into, if it is an address
    Indexing indexing;
    bool is_block_pointer;
    bool is_one_hot; // all lanes but one are zero, so a sum only picks that one
    Site load;       // while data is still in the half precision that it was loaded in
    unsigned steps;  // of arithmetic in that precision
    Inputs sources;  // those that it was computed from without a cast

    // Truth values: what is shown to be above zero by each outcome
    Roots filled_if_true;
    Roots filled_if_false;

    ValueVec items;
    Site function;            // also a class
    const Value *grid;        // of `kernel[grid]`
    const Value *alternative; // another function that it may be
};

static inline bool dtype_is_half(Dtype dtype)
{
    return (DTYPE_BIT(dtype) & DTYPES_HALF) != 0;
}

static inline bool dtype_is_exact(Dtype dtype)
{
    return (DTYPE_BIT(dtype) & DTYPES_EXACT) != 0;
}

static inline bool value_is(const Value *value, ValueKind kind)
{
    return value && value->kind == kind;
}

static inline bool value_has_dtype(const Value *value)
{
    return value_is(value, VALUE_TENSOR) || value_is(value, VALUE_DATA)
           || value_is(value, VALUE_DTYPE);
}

static inline bool value_is_constant(const Value *value)
{
    return value && value->term->op == TERM_CONSTANT;
}
