// What an operator's own dispatch and checks allow.
#pragma once

#include "engine/model/dtype.h"
#include "engine/model/operators/unit.h"

// For one entry, which comes first, and its parts. DTYPES_ALL if they say nothing.
DtypeSet parts_allowed_dtypes(Codebase *codebase, UnitVec parts);

// The messages of their checks, without the operator's name in front.
StrVec parts_restrictions(Codebase *codebase, UnitVec parts);
