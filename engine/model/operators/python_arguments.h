// What a Python call passes and to whom, behind aliases, `partial`, `*row` and `**options`.
#pragma once

#include "engine/model/operators/constants.h"

typedef struct {
    Constant call; // as written
    Constant callee;
    ConstantVec positional;
    NamedConstantVec keywords;
    // A `*` or `**` that could not be spread, and so may hold any argument that is not listed.
    Constant unspread;
} PythonArguments;

// A decorator without brackets is a call without arguments.
PythonArguments python_arguments(Codebase *codebase, Constant call);

// No node if it is certainly not given.
Constant python_argument(const PythonArguments *arguments, size_t position, StrVec keywords);

bool python_is_partial(Codebase *codebase, const Node *call);
