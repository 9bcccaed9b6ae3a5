// Which assignments reach a use of a variable, in C++ and Python.
#pragma once

#include "engine/model/codebase.h"

typedef struct {
    const Node *target; // the variable, parameter, or name that is assigned
    const Node *value;  // NULL for a parameter, `int x;`, `x++`, or if it is unknown
    // The variable holds just `value`. Otherwise it is computed from it: `x += value`,
    // `for x in value`, `x, y = value`.
    bool is_exact;
} Definition;

typedef VEC(Definition) DefinitionVec;

// Whether a mention or declaration gives its variable a new value.
bool node_defines(const Node *node);
Definition definition_at(const Node *target);

// All of them, in source order.
DefinitionVec var_definitions(Codebase *codebase, const Var *var);

// Those that reach a name on some path; for a variable of an outer scope, all. Changes in place are
// not definitions: see access.h. Past a limit, one definition without a value stands for all.
DefinitionVec reaching_definitions(Codebase *codebase, const Node *use);

// Follows a name to the one expression that it holds, through other names. Anything else, and a
// name that may hold several, is returned as it is.
const Node *resolved_value(Codebase *codebase, const Node *expression);

// The mentions that may read the value which `from` defines or mentions, nearest first.
NodeVec later_uses(Codebase *codebase, const Node *from);
