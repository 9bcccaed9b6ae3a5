// Walks along the paths of a function.
#pragma once

#include "engine/model/flow/graph.h"

// The flow of the outermost function that is or holds `node`; NULL if there is none. Built once.
Flow *flow_around(Codebase *codebase, const Node *node);

// The step of a name, declaration, call, assignment, `new` or `delete`; NULL if it never runs.
Step *flow_step(const Flow *flow, const Node *node);

// Whether a search of this function was cut short, so that answers about it may be incomplete.
bool flow_gave_up(Codebase *codebase, const Node *function);

typedef enum {
    VISIT_ON,
    VISIT_PRUNE, // leave this path
    VISIT_DONE,  // end the search
} Visit;

typedef struct {
    const Node *from; // its own step is visited only if a loop leads back to it
    Direction direction;
    const Var *only_for; // if set, paths end where no mention of this variable can follow
    // Leaves out the paths that contradict a condition or #if around `from`.
    bool keeps_conditions;
    // Sees each step once, nearest first. It may start a search only in the other direction.
    Visit (*visit)(const Step *step, void *state);
    void *state;
} Search;

// False if it could not be completed.
bool flow_search(Codebase *codebase, const Search *search);
