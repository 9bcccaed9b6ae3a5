// The registrations that a change concerns, and how two of them relate.
#pragma once

#include "engine/model/operators/operator.h"

// On one side: all registrations and stubs of the operators whose code or registrations differ, and
// any other that the change adds or removes.
RegistrationVec concerned_registrations(const Revisions *revisions, Codebase *side);

// Whether the two are made by one back end, however each is written.
bool registrations_share_backend(const Registration *a, const Registration *b);

// Whether it gives this overload a kernel: its own, or in a list all forms of a structured one.
bool registration_covers(Codebase *codebase, const Registration *registration, Str schema);

// One that gives the overload a kernel on the device, in a back end (NULL is C++). NULL if none
// does.
const Registration *backend_kernel(Codebase *codebase, const Backend *backend, Str schema);

// Whether its back end did not register that overload for that purpose in the base.
bool registration_is_new(const Revisions *revisions, const Registration *registration);

// The registration after which one more of `family` belongs; NULL if the back end has none at all.
const Registration *last_registration(Codebase *codebase, const Backend *backend, Str family);
