// Element counts and thread indices, and the integer types that cannot hold the largest of them.
#pragma once

#include "engine/model/cpp/value_type.h"

typedef enum {
    QUANTITY_NONE,
    QUANTITY_ELEMENT_COUNT,
    QUANTITY_THREAD_INDEX,
} Quantity;

// `settings` are those of the item that asks.
bool type_is_narrow_integer(const Yaml *settings, Type type);

// What an expression is at least as large as, through sums, products, casts and wide temporaries.
Quantity expression_quantity(Codebase *codebase, const Yaml *settings, const Node *expression);

// Whether the function around `node`, or one in the file that calls it, tests that sizes fit.
bool size_is_guarded(Codebase *codebase, const Yaml *settings, const Node *node);

// Made only of the built-in block and thread variables and of narrow values, so itself 32-bit.
bool is_built_in_index_arithmetic(Codebase *codebase, const Yaml *settings, const Node *expression);
