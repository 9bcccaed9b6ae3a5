// The function that a Python registration really calls, behind aliases, `partial` and decorators.
#pragma once

#include "engine/model/operators/registration.h"

typedef struct {
    Site function;      // a function or lambda; no node if it could not be found
    size_t bound_count; // positional parameters that `partial` or the key set fills first
    StrVec supplied;    // parameters that `partial` or a decorator passes by name
    StrVec absorbed;    // named arguments that a decorator takes and does not pass on
    // A decorator that may change the arguments, or the call that hides the function; or NULL.
    const Node *obstacle;
} PythonCallable;

PythonCallable python_callable(Codebase *codebase, Registration *registration);
