// Code that was commented out, told from prose, formulas and examples.
// `settings` are those of the item that asks (rules/items/E2.yaml).
#pragma once

#include "engine/model/codebase.h"

typedef struct {
    uint32_t line;
    uint32_t last_line;
    size_t line_count; // of those that hold code
    Str code;          // without the comment marks
} CommentedCode;

typedef VEC(CommentedCode) CommentedCodeVec;

// `earlier` is the file before the change, whose names count as the file's own; it may be NULL.
CommentedCodeVec commented_code_in(Arena *arena, const Tree *tree, const Tree *earlier,
                                   const Yaml *settings);
