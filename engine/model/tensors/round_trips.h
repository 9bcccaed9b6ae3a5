// Values that go to the host and come back to the device within one function.
#pragma once

#include "engine/model/codebase.h"

typedef struct {
    const Node *departure; // the call that copies it to the host
    const Node *value;     // what that call copies
    const Node *arrival;   // the call or assignment that sends it, or what was made of it, back
} RoundTrip;

typedef VEC(RoundTrip) RoundTripVec;

// One for each departure, in the function and all that is nested in it.
RoundTripVec round_trips_in(Codebase *codebase, Arena *scratch, const Node *function);
