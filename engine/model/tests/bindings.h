// Which statements of a Python module or class body bind or change each name.
#pragma once

#include "engine/base/map.h"
#include "engine/model/codebase.h"

typedef struct {
    Map statements; // by name: a NodeVec in source order
    Map rebound;    // the names that functions declare `global`
    NodeVec star_imports;
    NodeVec configured_functions; // those with a decorator that takes keywords, as fixtures may
    NodeVec calls;                // the statements that are nothing but a call
} Bindings;

// Of a file or block; built on first use.
const Bindings *block_bindings(Codebase *codebase, const Node *block);

// The function of the same file that a call or decorator names, or NULL.
const Node *called_local_function(const Node *call);

// The names that a statement binds, or changes as in `a[i] = b` and `a.append(b)`; also those that
// its decorators and the functions that it calls change, as a registry does.
StrVec statement_bound_names(Arena *arena, const Node *statement);

// The name that one item of an import binds.
Str import_bound_name(const Node *import_name);
