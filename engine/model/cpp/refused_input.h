// Whether a tensor is passed to a function that asserts its contiguity.
#pragma once

#include "engine/model/codebase.h"

// `name` is any mention of the tensor's variable, and `words` are A4's `data_pointer` settings.
bool callee_refuses_strided(Codebase *codebase, const Yaml *words, Site name);
