// Code that the dispatcher never reaches, and overloads that reach no code.
#pragma once

#include "engine/model/operators/operator.h"
#include "engine/model/operators/unit.h"

typedef enum {
    UNREGISTERED_OPERATOR, // its back end registers no form of the operator
    UNREGISTERED_FUNCTION, // it registers others, but not this function
    UNREGISTERED_OUTPUT,   // the function is registered, but not for the `out` that it takes
    UNREGISTERED_STRUCTURED_KERNEL,
} UnregisteredKind;

typedef struct {
    UnregisteredKind kind;
    const Unit *function;
    const Backend *backend; // NULL for C++
    StrVec schemas;         // the overloads that it seems to implement; at least one
    bool may_be_helper;     // nothing but its export or its module presents it as an operator
} Unregistered;

typedef VEC(Unregistered) UnregisteredVec;

UnregisteredVec unregistered_code(Codebase *codebase, const Operator *op);

// The functional, out and in-place forms beside a registered overload that nothing serves.
SchemaVec missing_forms(Codebase *codebase, const Operator *op, const Registration *registration);

// The function that a registration of the base named, if the head keeps it without that
// registration or one that replaces it; else NULL.
const Unit *orphaned_kernel(const Revisions *revisions, Registration *old);

// If a C++ registration names another operator's function while one that is named after its own
// operator goes unused, that one; else NULL.
const Unit *passed_over_function(Codebase *codebase, const Registration *registration);

// Whether a function of the project calls the stub, so that it needs no caller in ATen.
bool stub_is_called_here(Codebase *codebase, Str stub);

// The overload that a list must name for a stub to be called; empty if one is named, or none
// needed.
Str stub_missing_entry(Codebase *codebase, const Registration *stub);
