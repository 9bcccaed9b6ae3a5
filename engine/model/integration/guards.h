// What must hold for a registration to be made, and so whether two are certainly made together.
#pragma once

#include "engine/model/operators/registration.h"

// Whether one of the two is made whenever the other is.
bool are_made_together(Codebase *codebase, const Registration *a, const Registration *b);

// Whether it is known what runs a Python registration. If not, an overriding function may.
bool start_is_known(Codebase *codebase, const Registration *registration);

// Where the package uses the function in which a Python registration's route starts.
NodeVec uses_of_start(Codebase *codebase, const Registration *registration);
