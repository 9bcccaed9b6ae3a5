// A C++ file as the compiler sees it once the project's own macros are expanded.
#pragma once

#include "engine/model/codebase.h"

// Stands between two tokens of one line where the macro that gave them would start a new line.
#define EXPANDED_LINE_BREAK '\f'

// The headers of the tree that a file includes, directly or not, and last the file itself.
StrVec files_in_sight(Codebase *codebase, Str path);

// Lines keep their numbers: a macro's code lies on the line that uses it. Macros that the rules
// give a meaning, and those with one definition for each build, stay as they are. Cached; NULL if
// the file cannot be read.
const Tree *expanded_tree(Codebase *codebase, Str path);
