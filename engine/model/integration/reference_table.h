// A decorator that checks results at run time looks its reference up in a table, by function name.
#pragma once

#include "engine/model/operators/unit.h"

typedef struct {
    Site site; // where the table is assigned; no node if it was not found
    StrVec keys;
    bool is_complete; // no key is computed in a way that is not followed
} ReferenceTable;

// The table of that name in the module at `path`, with what `user` adds to it.
ReferenceTable reference_table(Codebase *codebase, Str path, Str name, Str user);

// The decorator of that name on a function, or NULL.
const Node *decorator_named(const Node *function, Str name);

// The module that defines a decorator; empty if it is not in the tree.
Str decorator_module(Codebase *codebase, Site decorator);

// The functions of the Python back ends whose entry in the table the change may concern: those in
// changed files, and those whose key it removes.
UnitVec functions_concerning_table(const Revisions *revisions, Codebase *side, Str name);
