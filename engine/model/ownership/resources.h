// What becomes of memory, streams and events that C++ code acquires by hand.
#pragma once

#include "engine/model/ownership/acquisitions.h"

typedef enum {
    FATE_OWNED,
    FATE_RELEASED_BY_HAND, // on every path
    FATE_NEVER_RELEASED,
    FATE_RELEASE_SKIPPED, // on the path through `exit`
    FATE_UNKNOWN,
} Fate;

typedef struct {
    Fate fate;
    const Node *holder; // the variable or member that receives it; NULL if there is none
    // A return, throw or throwing macro; the assignment that overwrites the holder; or the
    // function, for a path to its end.
    const Node *exit;
} Outcome;

// A handle that is destroyed on any path counts as released.
Outcome resource_outcome(Codebase *codebase, Site acquisition);
