// Works out Python's constant strings and tables, as far as registration code needs them.
#pragma once

#include "engine/model/codebase.h"

typedef struct Binding Binding;

// An expression with the values of the loop variables and parameters around it.
typedef struct Constant {
    Site site;
    const Binding *bindings;
    // A pair that no expression spells, as `dict.items()` and `zip` give; then `site` is its first.
    const struct Constant *parts;
    size_t part_count;
} Constant;

typedef VEC(Constant) ConstantVec;

struct Binding {
    const Var *var;
    Constant value;
    const Binding *outer;
};

// Another expression in the same file, under the same bindings.
Constant constant_beside(Constant context, const Node *node);

// Replaces bound names by their values, and picks from tables. Other names stay as they are.
Constant constant_substitute(Codebase *codebase, Constant value);

// Also follows names to what was assigned to them, across modules.
Constant constant_resolve(Codebase *codebase, Constant value);

bool constant_string(Str *text, Codebase *codebase, Constant value);

// What iterating gives. False if any of it is unknown; the known items are still added.
bool constant_items(ConstantVec *items, Codebase *codebase, Constant value);

// Adds bindings for `target = value`, unpacking tuples.
const Binding *constant_bind(Codebase *codebase, const Binding *outer, const Node *target,
                             Constant value);
