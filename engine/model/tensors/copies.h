// Copies of C++ tensors that are then only read.
#pragma once

#include "engine/model/codebase.h"

// Whether a const reference to `source` would do for `variable`, a local that is initialised with
// its handle.
bool reference_would_do(Codebase *codebase, Site variable, const Node *source);

// Whether the call is a `clone()` for which the original would do.
bool clone_is_only_read(Codebase *codebase, Arena *scratch, const Node *call);
