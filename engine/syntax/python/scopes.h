// Gives the names of a Python tree their Vars, by Python's rules of scope.
#pragma once

#include "engine/syntax/tree.h"

// Also cuts off what lies too deep: chains of operators, calls and `elif` are parsed in loops, so
// their depth is only known once the tree stands.
void py_bind_names(Arena *arena, Arena *scratch, Tree *tree, Node *root, unsigned max_depth);

// Whether a node gives its name a value: a target of an assignment, loop, `with`, `except` or
// pattern, or a parameter, function, class, alias or imported name.
bool python_binds_name(const Node *node);
