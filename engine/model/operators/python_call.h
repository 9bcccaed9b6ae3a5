// What one Python call registers.
#pragma once

#include "engine/model/operators/constants.h"
#include "engine/model/operators/registration.h"

// `lib.impl(...)`, `lib.define(...)` or one of `torch.library`'s functions.
bool python_call_registers(Codebase *codebase, const Node *call);

// `draft` holds the back end and the route. `decorated` is the function below a decorator.
Registration *python_call_registration(Codebase *codebase, Registration draft, Constant call,
                                       Site decorated);

// For a row `("name", function, ...)` of a table; NULL if the node is none.
Registration *python_row_registration(Codebase *codebase, Registration draft, Site row);
