// ATen's dispatch macros, which run a lambda once for each dtype of a set.
#pragma once

#include "engine/model/codebase.h"
#include "engine/model/dtype.h"

bool is_dispatch_call(const Rules *rules, const Node *call);

// The macro's own dtypes and those that its arguments add; zero if the rules do not know it.
DtypeSet dispatched_dtypes(const Rules *rules, const Node *call);
