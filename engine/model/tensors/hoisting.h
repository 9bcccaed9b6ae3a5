// Tensor allocations that a host loop repeats for nothing.
#pragma once

#include "engine/model/codebase.h"

// The loop out of which the allocation `call` could move: its arguments are the same on every turn,
// and no turn keeps its result. NULL if there is none.
const Node *loop_to_hoist_from(Codebase *codebase, Arena *scratch, const Node *call);
