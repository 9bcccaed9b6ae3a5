// What a mention of a variable does to it: reads, writes, modifies, moves or lets it escape.
#pragma once

#include "engine/model/codebase.h"

// In order of how much is done to the variable.
typedef enum {
    ACCESS_NONE, // not evaluated: `sizeof x`, `(void)x`, `[&x]`
    ACCESS_READ,
    ACCESS_PASS,   // given to code that is not in sight, and that most likely only reads it
    ACCESS_ESCAPE, // its address is taken, or it is bound to a reference that is not const
    ACCESS_MODIFY, // changed in place or in part: `x += 1`, `x[i] = 0`, `x.push_back(1)`
    ACCESS_MOVE,
    ACCESS_WRITE, // the whole of it gets a new value
} Access;

// A write through a pointer only reads the pointer.
Access access_of(Codebase *codebase, const Node *mention);

// The same, but also looks for called functions in the headers that the file includes.
Access access_at(Codebase *codebase, Site mention);

// The strongest access after the declaration.
Access var_access(Codebase *codebase, const Var *var);

// Whether it may change after its declaration.
bool var_is_modified(Codebase *codebase, const Var *var);

// Whether its function may use it out of sight: in a statement that could not be parsed, or through
// an #include in the body.
bool var_has_unseen_uses(Codebase *codebase, const Var *var);
