// Where in the tree an imported module would be. A stem is its path without `.py` or
// `/__init__.py`.
#pragma once

#include "engine/model/codebase.h"

// False if the module comes from outside the tree. It need not exist at the stem.
bool python_module_stem(Str *stem, Codebase *codebase, Str from, Str module);

// The file at a stem; empty if there is none.
Str python_stem_file(Codebase *codebase, Str stem);

// The stem of a module's file.
Str python_file_stem(Str path);

// Whether a module that has no file at that stem may still exist at run time.
bool python_stem_may_be_built(Codebase *codebase, Str stem);
