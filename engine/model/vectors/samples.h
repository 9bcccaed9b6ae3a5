// Runs the counters of a loop on numbers, for one choice of length and vector width.
#pragma once

#include "engine/model/vectors/machine.h"

// A value for the counter of that name. A pointer counts from where it starts.
typedef struct {
    Str counter;
    const Formula *value;
} Move;

typedef VEC(Move) MoveVec;

// How a loop counts.
typedef struct {
    MoveVec starts; // in the order in which they happen; a counter may have none
    MoveVec steps;  // what is added to each counter
    const Formula *condition;
} Walk;

// False if the loop is too irregular to be run. With `earlier`, the counters of that loop go on
// from where it left them. The machine must have entered both.
bool walk_read(Walk *walk, Machine *machine, const Node *loop, const Node *earlier);

enum {
    MAX_COUNTERS = 12,
};

typedef struct {
    int64_t lanes;
    Str length; // the key of the symbol that is varied
    int64_t length_value;
    int64_t other_value; // of every other symbol
    Str counters[MAX_COUNTERS];
    int64_t positions[MAX_COUNTERS];
    size_t counter_count;
    size_t work;
    bool has_failed; // something could not be computed, so the numbers mean nothing
} Sample;

// For a pointer, its offset.
int64_t sample_value(Sample *sample, const Formula *formula);

void sample_start(Sample *sample, const Walk *walk);
void sample_step(Sample *sample, const Walk *walk, int64_t steps);

// Steps until the loop ends, and tells how many steps that took.
int64_t sample_run(Sample *sample, const Walk *walk);

// Adds the keys of the symbols that are known only at run time, or the names of the widths.
void add_lengths(Arena *arena, StrVec *keys, const Formula *formula);
void add_widths(Arena *arena, StrVec *names, const Formula *formula);
StrVec lengths_in_moves(Arena *arena, MoveVec moves);
