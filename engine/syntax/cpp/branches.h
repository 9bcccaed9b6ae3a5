// Follows #if, #elif, #else and #endif while a file is lexed.
#pragma once

#include "engine/syntax/cpp/lexer.h"

typedef struct {
    Branch *arm;
    bool is_decided; // this arm or an earlier one is `#if 1`
} OpenConditional;

typedef struct {
    Arena *arena;
    Arena *scratch;
    Tree *tree;
    VEC(OpenConditional) open;
    DirectiveVec directives;
    Branch *first_arm;
    uint32_t first_endif; // the end of the directive that closes `first_arm`, as a token index
} Preprocessor;

// Whether what is being lexed lies in a dead arm.
bool cpp_is_skipping(const Preprocessor *preprocessor);

// Takes note of the directive made of the tree's tokens from `first_token` on, and drops them if
// it is dead.
void cpp_add_directive(Preprocessor *preprocessor, uint32_t first_token);

// Closes the arms that are still open and marks an include guard.
void cpp_finish_branches(Preprocessor *preprocessor, uint32_t last_line);
