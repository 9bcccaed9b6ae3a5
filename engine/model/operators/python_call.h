// What one Python call registers.
#pragma once

#include "engine/model/operators/python_arguments.h"
#include "engine/model/operators/registration.h"

// Whether a name is `lib.impl`, `lib.define` or one of `torch.library`'s functions.
bool python_is_registrar(Codebase *codebase, Site name);

// `draft` holds the back end and the route. `decorated` is the function below a decorator.
Registration *python_call_registration(Codebase *codebase, Registration draft,
                                       const PythonArguments *call, Site decorated);

// For a row `("name", function, ...)` of a table; NULL if the node is none.
Registration *python_row_registration(Codebase *codebase, Registration draft, Site row);
