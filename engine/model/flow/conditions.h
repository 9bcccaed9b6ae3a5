// The parts of conditions, and what is known to hold at a place in a function.
#pragma once

#include "engine/model/flow/graph.h"

bool condition_is_negation(const Node *condition);
bool condition_is_and(const Node *condition);
bool condition_is_or(const Node *condition);
bool condition_is_constant(bool *value, const Node *condition);

// `c` for `LIKELY(c)`.
const Node *condition_without_hints(Codebase *codebase, const Node *condition);

// A condition or an #if arm, with its outcome.
typedef struct {
    const Node *condition;
    const Branch *arm;
    bool holds;
} Fact;

typedef VEC(Fact) FactVec;

// What the `if`, `?:` and #if around a node have established.
FactVec facts_around(Codebase *codebase, const Node *node);

// Those of them that stay true for the rest of the function.
FactVec lasting_facts_around(Codebase *codebase, const Node *node);

bool step_contradicts(const Step *step, FactVec facts);
