// Where a C++ lambda goes: to a device, out of its function, through helpers, or nowhere.
#pragma once

#include "engine/model/codebase.h"

typedef enum {
    ESCAPE_RETURNED,
    ESCAPE_KEPT,   // in a member, a global, or a variable of an outer block
    ESCAPE_QUEUED, // given to something that runs it later
} EscapeKind;

typedef struct {
    EscapeKind kind;
    const Node *at;
    const Node *holder;      // the place that keeps it, or the call that queues it
    const Var *local_holder; // the local that `holder` is, or is part of
} Escape;

typedef struct {
    bool runs_on_device;
    bool runs_in_place; // it runs, and only before the statement that names it ends
    VEC(Escape) escapes;
    // The second of two templates that take it by value, where the first does not move it.
    const Node *copying_layer;
    // The place into which it is copied at its last use, where it could have been moved.
    const Node *copying_store;
} LambdaFate;

LambdaFate lambda_fate(Codebase *codebase, Arena *arena, Site lambda);

// Whether it is a helper, declared inside code that already runs on a device.
bool lambda_is_inside_device_code(Codebase *codebase, Arena *arena, Site lambda);

// Whether the lambda can still be called, after this escape, when `local` has died.
bool escape_outlives(Codebase *codebase, const Escape *escape, const Var *local);
