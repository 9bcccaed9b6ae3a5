// Which lines of a C++ file can be compiled together, by the conditions of their #if arms.
#pragma once

#include "engine/syntax/node.h"

typedef VEC(uint32_t) LineVec;

typedef enum {
    BUILD_IMPOSSIBLE,
    BUILD_POSSIBLE,
    BUILD_UNKNOWN, // too many flags
} BuildAnswer;

// Whether some choice of flags compiles all the lines of `with` and none of `without`.
BuildAnswer build_exists(Arena *scratch, const Tree *tree, LineVec with, LineVec without);

// The first line of an arm's directive: `#ifdef WITH_CUDA`.
Str branch_heading(Arena *arena, const Branch *arm);
