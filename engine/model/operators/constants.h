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

typedef struct {
    Str name;
    Constant value;
} NamedConstant;

typedef VEC(NamedConstant) NamedConstantVec;

typedef enum {
    TRUTH_EITHER, // a switch that is set at run time, so both ways are meant to work
    TRUTH_HIDDEN, // it asks whether something exists, so for these values one way may be wrong
    TRUTH_YES,
    TRUTH_NO,
} ConstantTruth;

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

// The same for the keys and values of a dictionary, each as two parts.
bool constant_pairs(ConstantVec *pairs, Codebase *codebase, Constant table);
Constant constant_pair(Arena *arena, Constant first, Constant second);

ConstantTruth constant_truth(Codebase *codebase, Constant condition);

// What Python's own containers do: `append` adds, `pop` edits too, and `sorted` keeps the items.
bool python_method_adds(Str method);
bool python_method_edits(Str method);
bool python_keeps_items(Str function);
bool python_makes_dictionary(const Node *value);

// Adds bindings for `target = value`, unpacking tuples.
const Binding *constant_bind(Codebase *codebase, const Binding *outer, const Node *target,
                             Constant value);
