// Finds the C++ functions of a name, in a file and in the headers that it includes.
#pragma once

#include "engine/model/codebase.h"

// The definitions and prototypes in one file whose name ends in the last part of `name`.
NodeVec functions_named(Codebase *codebase, const Tree *tree, Str name);

// The one function of its own file that a C++ or Python call can mean; else NULL. A method counts
// only if it is called on its own object.
const Node *helper_called_by(Codebase *codebase, const Node *call);

// The headers of the tree that a file includes directly and that hold the text `name`.
StrVec headers_mentioning(Codebase *codebase, Site file, Str name);

// The #define of the macro that a call uses, in its file or, if `call.path` is not empty, in the
// headers; NULL if there is none.
const Node *macro_called_by(Codebase *codebase, Site call);

// The parameters that may receive an argument: one for each overload in sight. Headers are looked
// at if the file has none and `argument.path` is not empty.
NodeVec receiving_parameters(Codebase *codebase, Site argument);

// The last qualifier of a name: `b` for `a::b::c`; empty if it has none.
Str name_qualifier(Str name);

// The class or namespace that a function names as its own, or else the class that it stands in.
Str function_owner_name(const Node *function);
bool function_is_constructor(const Node *function);
