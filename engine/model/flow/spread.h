// Follows values forwards through a function: all that holds them or is computed from them.
#pragma once

#include "engine/model/codebase.h"

typedef struct Spread Spread;

// The expression around `value` that carries it on, or NULL. Assignments to variables are followed
// without asking.
typedef const Node *(*Carrier)(Spread *spread, const Node *value);

struct Spread {
    Codebase *codebase;
    Arena *arena;
    Carrier carrier;
    bool skips_updates; // `total += value` does not carry it into `total`
    NodeVec values;     // every expression reached, in the order found
    NodeVec holders;    // the variables and names that were assigned one
    Map origins;        // by value: the origin that reached it first
    size_t followed;    // how many of `values`
};

void spread_from(Spread *spread, const Node *origin);

// NULL if the expression was not reached.
const Node *spread_origin(const Spread *spread, const Node *expression);

// Reaches what later reads `place` (`x`, `x[i]`, `self.x`), into which `value` is stored. `value`
// may also be a call that fills the place, and so is an origin.
void spread_store(Spread *spread, const Node *place, const Node *value);
void spread_finish(Spread *spread);

// The variables and names that are defined from this expression.
NodeVec assigned_targets(Arena *arena, const Node *value);
