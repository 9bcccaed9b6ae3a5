// What the checks of registrations share.
#pragma once

#include "engine/check.h"
#include "engine/model/integration/scope.h"
#include "engine/model/integration/unregistered.h"

// A report that sits on the registration, and is told from others by its back end and overload. It
// has the arguments `schema`, `function` and `backend`, and room for more.
Report report_on_registration(CheckContext *cx, const Registration *registration,
                              const char *message);

void report_add_argument(Report *report, const char *name, Str value);

// `path:line`
Str registration_place(const CheckContext *cx, const Registration *registration);

// What to write to register the function for these overloads, a line each. NULL is C++.
Str registration_lines(CheckContext *cx, const Backend *backend, StrVec schemas, Str function);

// Where those lines belong: `path:line` of the one before them, else the back end's name.
Str registration_spot(CheckContext *cx, const Backend *backend, Str family);

// The message that says why the function may be registered after all, with its `place`. NULL if it
// is proven not to be.
const char *reason_to_doubt(Str *place, CheckContext *cx, const Unit *function, Str family);

// Reports code that is not registered, or why that cannot be known.
void report_unregistered(CheckContext *cx, const Operator *op, const Unregistered *code,
                         const char *message);

// Whether all files of the layout could be read. If not, it reports the one that could not.
bool absence_is_proven(CheckContext *cx);

// Whether a comment about the item's topic stands at the registration, at the function that it
// names, or at another overload of the operator that is registered beside it. `known` keeps the
// answers for one run of a check.
bool registration_is_explained(CheckContext *cx, Map *known, const Registration *registration);
