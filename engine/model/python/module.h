// What a Python module binds at its top level.
#pragma once

#include "engine/base/map.h"
#include "engine/model/codebase.h"

typedef struct {
    const Tree *tree;
    Map vars;             // by name
    NodeVec star_imports; // the `*` of each, in source order
    bool has_export_list; // `__all__`
    bool exports_unknown; // `__all__` is partly computed
    Map exports;          // the string in `__all__` for each name
} PythonModule;

// NULL if the file is absent or cannot be used. Cached.
const PythonModule *python_module(Codebase *codebase, Str path);

// Whether the module's text rules out that it binds `name`. Parses nothing.
bool python_module_cannot_supply(Codebase *codebase, Str path, Str name);

// Whether it makes names in ways that cannot be followed, such as through `globals()`.
bool python_module_is_dynamic(Codebase *codebase, Str path);

// The binding of `var` that is in force at a token: the last before it, though not a fallback in
// an `except` or `else`. NULL if there is none.
const Node *python_binding_before(const Var *var, uint32_t token);

size_t python_binding_count(const Var *var);

// `b` for the target `a` of `a = b`, also in `a, c = b, d`; NULL for any other binding.
const Node *python_assigned_value(const Node *target);
