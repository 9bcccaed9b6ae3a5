// Whether scalar code could be written with vectors.
#pragma once

#include "engine/model/cpp/translation_unit.h"

// The first piece of an element's function that has no vector form, as code; empty if all has.
Str function_without_vector_form(Arena *arena, const TranslationUnit *unit, const Node *callable);

typedef struct {
    bool is_contiguous; // it walks adjacent elements, for a length that is known only at run time
    bool loads;
    Str scalar_only; // the first piece that has no vector form, or empty
} ScalarLoop;

ScalarLoop scalar_loop_work(Arena *arena, const TranslationUnit *unit, const Node *loop);
