// The C++ expressions that acquire memory, a stream or an event by hand.
#pragma once

#include "engine/model/codebase.h"

typedef enum {
    RESOURCE_NONE,
    RESOURCE_MEMORY,
    RESOURCE_HANDLE, // a stream, an event, a descriptor
} ResourceKind;

// What a `new` or a call acquires, also through a factory function of the same file.
ResourceKind resource_acquired_by(Codebase *codebase, const Node *node);

// Whether the call acquires as `allocate(&p, n)` does.
bool fills_argument(Codebase *codebase, const Node *call);

// `p` in such a call; NULL if the caller's pointer is filled.
const Node *filled_holder(const Node *call);
