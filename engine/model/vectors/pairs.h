// Pairs what a vector path computes with what its scalar path computes.
#pragma once

#include "engine/model/vectors/loops.h"

typedef struct {
    Likeness likeness;
    Str place;             // what is stored or accumulated; empty for a lambda's result
    const Formula *vector; // NULL if code that could not be followed is in the way
    const Formula *scalar; // the same, or if the tail leaves this result out
    const Node *vector_node;
    const Node *scalar_node;
} PathPair;

typedef VEC(PathPair) PathPairVec;

// One pair for each result of the vector body. The loop must have a tail.
PathPairVec pair_loop_with_tail(Arena *arena, Codebase *codebase, const VectorLoop *vector_loop);

// For a call that takes a scalar lambda and then vector ones: a pair for each vector lambda, if
// both are plain arithmetic.
PathPairVec pair_lambdas(Arena *arena, Codebase *codebase, const Node *call);
