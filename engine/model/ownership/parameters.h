// C++ parameters that are taken by value.
#pragma once

#include "engine/model/codebase.h"

typedef enum {
    COPY_NOT_WASTED, // no copy is made, the function needs it, or this is only a prototype
    COPY_PASSED_ON,  // it is only read here, but given to code that is not in sight
    COPY_ONLY_READ,
} ParameterCopy;

ParameterCopy parameter_copy(Codebase *codebase, Site parameter);

// The prototypes of a definition, in its file and in the headers that the file includes.
SiteVec function_prototypes(Codebase *codebase, Site function);

// The parameter of `other` at the same position.
const Node *corresponding_parameter(const Node *parameter, const Node *other);

// Whether the parameter types can change by editing the function and the prototypes in its file
// alone. If the function is visible elsewhere, this searches the tree, up to `most_files` of it.
bool signature_is_private_to_file(Codebase *codebase, Site function, size_t most_files);

// Names the parameter as the common cause of findings in different items.
Str parameter_cause(Arena *arena, Site parameter);
