// Whether a project's own macro or function ends the path of its caller.
#pragma once

#include "engine/model/codebase.h"

// A macro that may throw or return.
bool macro_may_leave(Codebase *codebase, const Node *call);

// A macro or function that always throws, or is marked as not returning.
bool call_never_returns(Codebase *codebase, const Node *call);
