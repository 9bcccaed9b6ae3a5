// Ties each name in a C++ tree to its declaration.
#pragma once

#include "engine/syntax/tree.h"

// Also cuts off what long chains of operators have put too far below the root.
void cpp_bind(Arena *arena, Arena *scratch, Tree *tree, Node *root, unsigned max_depth);
