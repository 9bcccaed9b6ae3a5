// What an expression does with a raw pointer or handle that it is given.
#pragma once

#include "engine/model/codebase.h"

typedef enum {
    DISPOSAL_NONE,     // it is used, and still ours
    DISPOSAL_COPIED,   // into another local, which `disposal_holder` gives
    DISPOSAL_RELEASED, // by `delete`, `free` or their kin
    DISPOSAL_HANDED,   // to an owner, the caller, or something that outlives the function
} Disposal;

Disposal disposal_of(Codebase *codebase, Site value);

// The variable, or the target of the assignment or member initialiser, that receives the value.
const Node *disposal_holder(const Node *value);

// The local struct or array of which `holder` is a member or element; else NULL.
const Var *local_around(const Node *holder);

// True unless its type shows that nothing happens when the local dies.
bool may_release_by_itself(Codebase *codebase, const Var *local);

// Whether a data member that holds a resource is ever released or handed on, in its own file or in
// one that shares its stem. True if the member or its destructor is out of sight.
bool member_is_disposed_of(Codebase *codebase, Site member);
