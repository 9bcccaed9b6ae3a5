// What becomes of memory, streams and events that C++ code acquires by hand.
#pragma once

#include "engine/model/codebase.h"

typedef enum {
    RESOURCE_NONE,
    RESOURCE_MEMORY,
    RESOURCE_HANDLE, // a stream, an event, a descriptor
} ResourceKind;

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

// What a `new` or a call acquires.
ResourceKind resource_acquired_by(Codebase *codebase, const Node *node);

// A handle that is destroyed on any path counts as released.
Outcome resource_outcome(Codebase *codebase, Site acquisition);
