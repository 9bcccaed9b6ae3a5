// What is wrong with the Triton kernels of a file and with their launches.
//
// Each wrapper is run on symbolic sizes, through its helpers and into the kernels that it launches:
// with float16 inputs, with bfloat16 inputs, and with their dtype left open. So a test of a dtype
// takes the branch that it would take for real, however it is spelt.
#pragma once

#include "engine/model/codebase.h"

typedef enum {
    // `subject` is the value, `detail` the operation, and `source` its load.
    FAULT_HALF_MATH,
    FAULT_HALF_DIVISION,
    FAULT_HALF_SUM,
    FAULT_HALF_CHAIN,
    FAULT_UNKNOWN_DTYPE,   // one of the above, if the tensor is of half precision
    FAULT_PARTLY_PROMOTED, // one of the above, on some paths
    FAULT_UNKNOWN_CALL,    // half precision goes to a function that cannot be followed

    FAULT_UNMASKED_LOAD,  // `subject` is the pointer
    FAULT_UNMASKED_STORE, //
    FAULT_NO_EMPTY_GUARD, // `subject` is the kernel
    FAULT_ZERO_DIVISOR,   // `subject` is the divisor
    FAULT_STRIDED_INPUT,  // `subject` is the tensor, `detail` the kernel

    // `subject` is the grid and `detail` the block size.
    FAULT_GRID_OF_ELEMENTS,
    FAULT_GRID_ROUNDS_DOWN,
    FAULT_GRID_TOO_SMALL,
    FAULT_GRID_OTHER_DIVISOR,
    FAULT_BLOCK_SIZE, // no fault yet: `subject` is the kernel, `number` its constant block size

    FAULT_TOO_INTRICATE, // `subject` is the wrapper that could not be followed to its end
    FAULT_KIND_COUNT,
} TritonFaultKind;

typedef struct {
    TritonFaultKind kind;
    Site site;
    Str subject;
    Str detail;
    Site source;
    double number;
    Site entry;      // the function from which it was first reached
    uint64_t inputs; // for a fault of precision, a bit for each input of `entry` that has its dtype
} TritonFault;

typedef VEC(TritonFault) TritonFaultVec;

typedef struct {
    TritonFaultVec faults; // some may lie in other files
    SiteVec excused_loads; // they would have a fault, but seemed to hold integers
    StrVec kernels;        // the names of those that were run
    StrVec launched;       // those among them that were launched on a grid
} TritonReview;

// Cached. Empty for a file that has nothing to do with Triton.
const TritonReview *triton_review(Codebase *codebase, Str path);

// Whether a head fault only repeats one of the base, because the code that had it is now spread
// over several kernels or branches. As many as the base had are not repeats, so that those cancel.
bool triton_fault_is_repeat(const Revisions *revisions, const TritonFault *fault);

// The faults that a change to `path` answers for: those in it, and those that it brings about in
// files that did not change.
TritonFaultVec triton_faults_of(const Revisions *revisions, Codebase *codebase, Str path);
