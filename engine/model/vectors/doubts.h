// A fault that rests on the absence of code is proven only if all other code is understood.
#pragma once

#include "engine/model/vectors/loops.h"

typedef enum {
    CLAIM_NO_TAIL,      // nothing takes the elements that do not fill a vector
    CLAIM_TAIL_LACKS,   // the tail leaves out elements or a result
    CLAIM_PATHS_DIFFER, // it does to an element something else than the vector loop does
} Claim;

// Code that may make the claim false; NULL if there is none.
const Node *vector_loop_doubt(Arena *arena, const TranslationUnit *unit, const VectorLoop *found,
                              Claim claim);
