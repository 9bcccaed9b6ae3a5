// What the parts of `vector_loop_find` share.
#pragma once

#include "engine/model/vectors/loops.h"

typedef struct {
    Arena *arena;
    const TranslationUnit *unit;
    const Node *loop;
    Machine body; // after one step
} LoopSearch;

// loops.c
// False if it is no vector loop.
bool search_start(LoopSearch *search, Arena *arena, const TranslationUnit *unit, const Node *loop);
// Whether the node is a call that a list of the `vectors` settings names.
bool search_calls(const LoopSearch *search, const char *list, const Node *node);
Machine machine_after_step(Arena *arena, const TranslationUnit *unit, const Node *loop);
const Formula *search_value(const LoopSearch *search, const Node *expression);
bool search_bound_has_width(const LoopSearch *search, const Node *loop);
bool search_speaks_of_remainder(const LoopSearch *search, const Node *expression);

// tails.c
bool steps_share_memory(const Machine *a, const Machine *b);
bool search_ends_at(const LoopSearch *search, const Node *expression);
void search_tail_after(const LoopSearch *search, VectorLoop *found);
bool search_is_restarted_by(const LoopSearch *search, const Node *later);

// neighbours.c
const Node *loop_before(const Node *loop);
const Node *search_prologue(const LoopSearch *search);
const Node *search_tail_before(const LoopSearch *search);
const Node *search_tail_inside(const LoopSearch *search);
bool search_counts_alike(const LoopSearch *search, const Node *tail);
bool search_is_alone(const LoopSearch *search, const Node *tail);

// last_steps.c
bool search_is_counted_store(const LoopSearch *search, const Node *call);
// `v.store(y + n - width)` takes the last elements, and some before them once more.
bool search_is_overlapping_store(const LoopSearch *search, const Node *call);
// It loads what is left, and then stores a whole vector.
bool search_counts_loads_only(const LoopSearch *search, const Node *step);

// coverage.c
Meeting search_meeting(const LoopSearch *search, const Node *tail_loop);

// step_gaps.c
Str search_buffer_with_gaps(const LoopSearch *search); // its name; empty unless one is proven

// sources.c
typedef struct {
    NodeVec parts;       // the expressions that it is made from, in this function and its callers
    const Node *unknown; // the first code on the way that is not understood, or NULL
} Sources;

// With `may_round`, the bound itself may be rounded to the width.
Sources search_length_sources(const LoopSearch *search, bool may_round);
Sources search_buffer_sources(const LoopSearch *search);

// extents.c
typedef enum {
    EXTENT_OPEN,       // any length may come
    EXTENT_WHOLE,      // it is fixed when the code is compiled, or counted in vectors
    EXTENT_BY_WIDTH,   // a constant that only narrow vectors divide
    EXTENT_ROUNDED_UP, // to whole vectors
} Extent;

Extent search_extent(const LoopSearch *search);

// divisibility.c
// As `n & ~15` does, for a width that is written as a number.
bool search_rounds_length_down(const LoopSearch *search, const Node *expression);
// `other_check` is set to a check that is not known to be about this length.
bool search_length_is_checked(const LoopSearch *search, const Node **other_check);
