// Comparing code by its tokens, whatever its layout, its comments and the names of its locals.
#pragma once

#include "engine/syntax/node.h"

// Declared in a function or lambda, as a parameter or in its body.
bool var_is_local(const Var *var);

// Equal for two nodes that have the same tokens once locals are numbered by first appearance.
uint64_t node_shape_hash(Arena *scratch, const Node *node);
