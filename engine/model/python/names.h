// What a Python name means, through imports and across the modules of the tree.
#pragma once

#include "engine/model/codebase.h"

// The dotted name with imports and module-level aliases resolved: `torch.nn.functional.relu` for
// `F.relu`. A name that the file does not bind stays as written (`print`). Empty if the expression
// is no chain of names, or starts at a local value.
Str python_qualified_name(Arena *arena, const Node *expression);

// What an imported name stands for: `a.b` for `from a import b as c`, `a` for `import a.b`.
Str python_imported_name(Arena *arena, const Node *import_name);

// The file of a module (`a.b`, `..c`) as imported from `from`; empty if it is not in the tree.
Str python_module_path(Codebase *codebase, Str from, Str module);

typedef enum {
    PYTHON_DEFINED,  // `site` is the function, class, or target name of an assignment
    PYTHON_MODULE,   // `site` is the root of a module of the tree
    PYTHON_EXTERNAL, // it comes from outside the tree
    PYTHON_MISSING,  // proven absent: `site` is the link that dangles, `missing_from` the module
    PYTHON_UNKNOWN,  // it may exist: a star import from outside, a file that cannot be read
} PythonFound;

typedef struct {
    PythonFound found;
    Site site;
    Str name;         // the name at `site`; for an external one, its qualified name
    Str missing_from; // a path
    SiteVec links;    // the import names passed on the way, nearest first
} PythonTarget;

// Follows `import *`, `__all__`, `as`, `ops.name` and `a = b` to the definition. Only modules that
// can supply the name are parsed.
PythonTarget python_resolve(Codebase *codebase, Str path, const Node *expression);
PythonTarget python_resolve_in_module(Codebase *codebase, Str module_path, Str name);
