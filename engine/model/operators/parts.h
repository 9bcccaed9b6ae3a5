// From an operator's entries down to its kernels and private helpers, and back up.
#pragma once

#include "engine/model/operators/unit.h"

// The entries, then all they reach short of shared files and other operators' entries.
UnitVec operator_parts(Codebase *codebase, Str name, UnitVec entries);

// The definitions that mention this one, in its own file and in others.
UnitVec unit_users(Codebase *codebase, const Unit *unit);

// Adds the operators that may have one of these definitions among their parts.
void add_operators_using(StrVec *names, Codebase *codebase, UnitVec units);

bool file_is_header(Codebase *codebase, Str path);

// By its path alone: the `shared` setting.
bool file_is_utility(Codebase *codebase, Str path);

// A utility, a header that is not named after the sources that include it, or a module without
// operators that several import. A change to it touches no single operator.
bool file_is_shared(Codebase *codebase, Str path);

// The files of the layout that include or import it, found by text.
StrVec file_users(Codebase *codebase, Str path);
