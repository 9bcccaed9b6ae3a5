// Two registrations that compete for one overload.
#pragma once

#include "engine/model/operators/registration.h"

typedef enum {
    CONFLICT_NONE,
    CONFLICT_TWO_FUNCTIONS, // in one back end
    CONFLICT_REPEATED,      // the same function twice
    CONFLICT_OVERRIDE,      // `first` is written in Python, and replaces the C++ kernel `second`
    CONFLICT_FALLBACK,      // `first` sends to the CPU what `second` has a kernel for
} ConflictKind;

typedef struct {
    ConflictKind kind;
    Registration *first;
    Registration *second;
    bool is_proven; // else conditions or callers that were not understood may keep them apart
} Conflict;

typedef VEC(Conflict) ConflictVec;

// Among these registrations. Each has at most one conflict, the first that is proven if any is.
ConflictVec find_conflicts(Codebase *codebase, RegistrationVec registrations);
