// The control flow of one outermost function, with all the lambdas and functions inside it.
//
// A lambda that runs in place, such as a dispatch macro's, is part of the path. Any other body is a
// side road: it starts where it is written and leads nowhere.
#pragma once

#include "engine/model/codebase.h"

typedef enum {
    STEP_JOIN,
    STEP_USE,    // a name or capture is evaluated
    STEP_DEFINE, // `node` gives its variable a new value
    STEP_EFFECT, // a call, assignment, `new` or `delete` happens, after its operands
    STEP_ASSUME, // the condition `node`, which has no `!`, `&&` or `||` at its top, is `holds`
    STEP_ARM,    // the #if arm `arm` is compiled, or is not, as `holds` says
    STEP_LEAVE,  // `body` ends: `node` is a return statement, or `body` itself at its end
    STEP_THROW,  // `node`, a throw or a throwing macro, leaves the function
} StepKind;

typedef struct Step Step;

typedef struct Edge {
    Step *step;
    struct Edge *more;
} Edge;

typedef enum {
    FORWARD,
    BACKWARD,
    DIRECTION_COUNT,
} Direction;

struct Step {
    StepKind kind;
    bool holds;
    const Node *node;
    const Branch *arm;
    const Node *body;      // the innermost function or lambda
    const Node *side_road; // the innermost of those that does not run in place
    size_t index;          // steps are numbered in the order of evaluation
    size_t earliest;       // no path from here leads to a lower index
    Edge *edges[DIRECTION_COUNT];

    // For searches.
    size_t seen_by[DIRECTION_COUNT];
    Step *queued[DIRECTION_COUNT];
};

typedef struct {
    const Node *function;
    Map steps;         // by node: of names, declarations and effects
    Map last_mentions; // by variable: its step with the highest index
    size_t step_count;
    bool has_goto;

    // All searches share a budget in proportion to the function's size.
    size_t search_count;
    size_t work;
    bool gave_up;
} Flow;

Flow *flow_build(Codebase *codebase, const Node *function);
