// The fields of a row that a dataclass or a named tuple makes.
#pragma once

#include "engine/model/operators/constants.h"

// In the order of their declaration; none if `call` makes no such record.
NamedConstantVec record_fields(Codebase *codebase, Constant call);
