// Values that go to the host and come back to the device within one function. A small helper of the
// same file that makes one of the two transfers counts as that transfer.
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

// The transfers that a departure or arrival stands for, if it is a call of a helper.
NodeVec transfers_inside_helper(Codebase *codebase, Arena *scratch, const Node *call);
