// The definitions and registrations that one side of a change has and the other lacks.
#pragma once

#include "engine/model/operators/registration.h"
#include "engine/model/operators/unit.h"

typedef struct {
    UnitVec units;                 // with tokens that the other side's file does not have
    RegistrationVec registrations; // stubs, fallbacks and declarations too
    StrVec paths;                  // the changed files of the layout
} Difference;

// `side` is the base or the head of `revisions`. Cached.
const Difference *difference_of(const Revisions *revisions, Codebase *side);
