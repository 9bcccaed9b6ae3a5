// Pairs what a vector path computes with what its scalar path computes.
#pragma once

#include "engine/model/vectors/loops.h"

typedef struct {
    Likeness likeness;
    Str place; // what is stored or accumulated; empty for a lambda's result
    // One is NULL if its path leaves the result out, and both if code that could not be followed is
    // in the way.
    const Formula *vector;
    const Formula *scalar;
    const Node *vector_node;
    const Node *scalar_node;
    // If the formulas are narrowed to a part that an earlier statement computes, that statement.
    const Node *vector_part;
    const Node *scalar_part;
} PathPair;

typedef VEC(PathPair) PathPairVec;

// Whether the tail does what this loop does, and no more.
bool vector_loop_owns_tail(Arena *arena, const TranslationUnit *unit,
                           const VectorLoop *vector_loop);

// Where one tail does the work of several passes, the last pass takes in the others. False for
// those others, which are judged with it.
bool vector_loop_share_tail(VectorLoop *found, Arena *arena, const TranslationUnit *unit);

// One pair for each result of the vector body. The loop must have a tail.
PathPairVec pair_loop_with_tail(Arena *arena, const TranslationUnit *unit,
                                const VectorLoop *vector_loop);

// For a call that takes a scalar lambda and then vector ones: a pair for each vector lambda, if
// both are plain arithmetic.
PathPairVec pair_lambdas(Arena *arena, const TranslationUnit *unit, const Node *call);
