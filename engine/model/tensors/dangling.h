// Pointers into C++ tensors that die at the end of their statement.
#pragma once

#include "engine/model/codebase.h"

// Whether `call` is the `data_ptr()` of a temporary that may own its memory, and the pointer is
// kept past the statement.
bool keeps_pointer_into_temporary(Codebase *codebase, const Node *call);
