// Runs a Python back end's set-up code in the abstract, through loops, conditions, helpers and
// decorators, and hands over each place of interest with the values that reach it.
#pragma once

#include "engine/base/map.h"
#include "engine/model/operators/layout.h"
#include "engine/model/operators/python_arguments.h"

typedef struct {
    Constant here; // the file and the bindings
    NodeVec route;
    bool is_overriding;
    Site decorated; // what the helper that is running was put above
} Frame;

// One round of a loop, with the calls that put it into its table.
typedef struct {
    Constant value;
    NodeVec route;
} Row;

typedef VEC(Row) RowVec;

typedef struct Walk Walk;

struct Walk {
    Codebase *codebase;
    const Backend *backend;
    StrVec paths;   // the files to run; those that use their helpers are added
    StrVec lenders; // files whose helpers count, but which are not run

    // Whether a node makes the code around it worth running.
    bool (*is_goal)(const Walk *walk, Site site);
    // Is offered every node that is reached. True if there is no more to do with it.
    bool (*take)(Walk *walk, Frame frame, const Node *node);
    // Optional: better knowledge of what a loop goes over. Gives whether the rows are complete.
    bool (*amend_rows)(RowVec *rows, Walk *walk, Constant table, bool is_complete);
    void *state; // for the three above

    Map helpers;       // by name
    Map local_helpers; // by variable
    size_t visits;
};

// False if it was cut short.
bool walk_run(Walk *walk);

Frame frame_through(const Walk *walk, Frame frame, const Node *step);

// The function below a decorator, or the argument of `decorator(...)(function)`.
Site frame_decorated_by(const Walk *walk, Frame frame, const Node *call);
