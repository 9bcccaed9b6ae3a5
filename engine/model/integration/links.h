// The chain of a Python operator: definition, export, import, registration.
#pragma once

#include "engine/model/operators/registration.h"

typedef enum {
    LINK_HOLDS,
    LINK_UNKNOWN,      // the name may be made at run time
    LINK_NO_MODULE,    // `module` does not exist
    LINK_NOT_DEFINED,  // no module of the back end defines the name
    LINK_NOT_EXPORTED, // `definition` has it, and `module` does not hand it on
    LINK_NOT_IMPORTED, // `definition` has it, and `module` uses it without an import
    LINK_STATE_COUNT,
} LinkState;

typedef struct {
    LinkState state;
    Site site; // the import, `__all__` entry or use
    Str name;
    Str module;
    Site definition;
    const Registration *registration; // the one whose function was followed, or NULL
} Link;

typedef VEC(Link) LinkVec;

// On one side, the imports, exports and registered names that the change may have broken. Each
// broken link is given once.
LinkVec concerned_links(const Revisions *revisions, Codebase *side);
