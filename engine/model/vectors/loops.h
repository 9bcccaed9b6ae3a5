// Vector loops, and what becomes of the elements that do not fill a vector.
#pragma once

#include "engine/model/vectors/machine.h"

typedef enum {
    REMAINDER_IN_TAIL, // a scalar loop takes it
    REMAINDER_HANDLED, // a counted or masked step, a check of the length, or other code
    REMAINDER_DROPPED, // the loop stops at the last whole vector
    REMAINDER_OVERRUN, // its last step reaches past the end
    REMAINDER_PADDED,  // it does so on purpose, which needs room in the buffers
} Remainder;

typedef enum {
    SEAM_SOUND,        // or not shown to be otherwise
    SEAM_GAP,          // the tail starts past the place where the vector loop stopped
    SEAM_OVERLAP,      // it starts before that place, and applies itself to elements once more
    SEAM_OUT_OF_STEP,  // it does not go on through one of the buffers element by element
    SEAM_ENDS_DIFFER,  // the vector loop can pass the end of the tail
    SEAM_ONE_TOO_MANY, // the tail takes an element past the length that the vector loop goes by
    SEAM_NEVER_RUNS,   // the tail takes no element, however many are left
    SEAM_OTHER_LENGTH, // the two go by lengths that are not known to be equal
} Seam;

// How a vector loop and its tail meet.
typedef struct {
    Seam seam;
    Str buffer;       // the pointer that shows it
    bool ends_differ; // the counters show that much by themselves, whatever the addresses mean
} Meeting;

typedef struct {
    const Node *loop;
    NodeVec earlier_passes; // vector loops before it whose work its tail does too
    const Node *tail;      // a scalar loop, a call that runs one, or a counted last step; else NULL
    NodeVec later_tails;   // scalar loops right after it, if the tail is split
    const Node *tail_rows; // a loop around the tail that is not around the vector loop, or NULL
    Remainder remainder;
    Meeting meeting;
    const Node *single_step; // a statement that takes one of the remaining elements, and no more
    const Node *futile_tail; // a loop that is meant as the tail, and is shown not to serve
    const Node *doubt;       // a check or a constant that may make the length divide
    Str buffer_with_gaps;    // a step moves past more of its elements than it takes
    bool counts_alike;       // an offset from the tail's position means what it does in the loop
    bool is_alone;           // no other loop shares the tail
} VectorLoop;

// False if the loop does not step through memory a vector at a time.
bool vector_loop_find(VectorLoop *found, Arena *arena, const TranslationUnit *unit,
                      const Node *loop);

// The vector loops around `loop` that walk the elements one after another, with no tail between.
NodeVec vector_passes(Arena *arena, const TranslationUnit *unit, const Node *loop);

// What one step stores or accumulates.
typedef struct {
    SlotVec results;
    const Node *obstacle;   // code whose effect is unknown, or NULL
    bool has_other_effects; // on scratch arrays or variables that outlive the step
    double inner_start;     // as in the machine
    Str float_type;         // as in the machine
} StepResults;

// `step` is the vector loop itself or its tail.
StepResults step_results(Arena *arena, const TranslationUnit *unit, const VectorLoop *vector_loop,
                         const Node *step);

// A variable, or a fixed place in memory, that each step adds its element to.
bool result_is_accumulator(const Slot *result);

// Those of a machine that has run a step.
StepResults machine_results(const Machine *machine);
