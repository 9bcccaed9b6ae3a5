// Values that are known to be contiguous, and calls that make them so once too often.
#pragma once

#include "engine/model/codebase.h"

// `x.contiguous()`; and a Python helper that passes its argument through it.
bool is_contiguous_call(Codebase *codebase, const Node *call);
bool is_contiguous_helper_call(Codebase *codebase, const Node *call);

// The earlier call of either kind whose result `call` makes contiguous again, on every path and in
// the same memory format; NULL if there is none.
const Node *earlier_contiguous_call(Codebase *codebase, const Node *call);

// Whether `use` is all that ever sees the result of `call`.
bool is_sole_reader(Codebase *codebase, const Node *call, const Node *use);

// For the `clone` of `x.contiguous().clone()` or the `contiguous` of `x.clone().contiguous()`: the
// call before it. Otherwise NULL.
const Node *first_of_two_copies(Codebase *codebase, const Node *call);
