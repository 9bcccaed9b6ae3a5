// Python code that keeps tensors alive for good, or until the cycle collector runs.
#pragma once

#include "engine/model/codebase.h"

// If the assignment or call puts a tensor, or a closure over one, into a module-level or
// class-level container that nothing bounds: that container.
const Node *unbounded_container_filled_by(Codebase *codebase, const Node *store);

// The decorator that remembers every tensor that the function takes or returns; NULL if none does.
const Node *unbounded_tensor_cache_of(Codebase *codebase, const Node *function);

// `self.f` for a store such as `self.f = lambda: self.t` in a class that holds tensors; else NULL.
const Node *member_tied_into_cycle(Codebase *codebase, const Node *store);
