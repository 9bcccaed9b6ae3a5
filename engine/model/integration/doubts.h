// Code that was not understood and may supply what seems to be missing. An absence is proven only
// if there is none. A Doubt is the place of such code; it has no path if none was found.
#pragma once

#include "engine/model/operators/registration.h"
#include "engine/model/operators/unit.h"

typedef struct {
    Str path;
    uint32_t line;
} Doubt;

// What may register the function for an operator of `family`.
Doubt doubt_about_registration(Codebase *codebase, const Unit *function, Str family);

// What may declare the schema that the registration names.
Doubt doubt_about_declaration(Codebase *codebase, const Registration *registration);

// What may define a C++ function of that name.
Doubt doubt_about_definition(Codebase *codebase, Str name);

// What may give a Python module a name that it does not bind itself.
Doubt doubt_about_module(Codebase *codebase, Str path, Str name);

// Whether a call anywhere in the package leads to the function, through whichever exports.
bool python_package_calls(Codebase *codebase, const Unit *function);
