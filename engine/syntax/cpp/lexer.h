// C++ text to tokens, comments, #if arms and the places of directives.
#pragma once

#include "engine/syntax/cpp/codes.h"
#include "engine/syntax/tree.h"

typedef enum {
    DIRECTIVE_OTHER,
    DIRECTIVE_INCLUDE,
    DIRECTIVE_DEFINE,
    DIRECTIVE_IF,
    DIRECTIVE_ELSE, // or #elif
    DIRECTIVE_ENDIF,
} DirectiveKind;

typedef struct {
    DirectiveKind kind;
    uint32_t first_token; // the `#`
    uint32_t end_token;
} Directive;

typedef VEC(Directive) DirectiveVec;

// Fills in the tree's tokens, comments and branches. The result lives in `scratch`.
DirectiveVec cpp_lex(Arena *arena, Arena *scratch, Tree *tree);
