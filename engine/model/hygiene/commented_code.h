// Code that was commented out, told from prose, formulas and examples.
// `settings` are those of the item that asks (rules/items/E2.yaml).
#pragma once

#include "engine/model/codebase.h"

typedef struct {
    uint32_t line;
    size_t line_count;
    Str code; // without the comment marks
} CommentedCode;

typedef VEC(CommentedCode) CommentedCodeVec;

CommentedCodeVec commented_code_in(Arena *arena, const Tree *tree, const Yaml *settings);
