// Splits Python source into tokens, comments and logical lines.
#pragma once

#include "engine/syntax/python/codes.h"
#include "engine/syntax/tree.h"

typedef struct {
    uint32_t first_token;
    uint32_t end_token;
    uint32_t level; // of indentation
} PyLine;

typedef VEC(PyLine) PyLineVec;

// Fills the tokens and comments of `tree` from its source. The lines live in `scratch`.
PyLineVec py_lex(Arena *arena, Arena *scratch, Tree *tree);
