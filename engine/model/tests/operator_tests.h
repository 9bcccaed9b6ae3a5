// All that the tests of a revision do with one operator.
#pragma once

#include "engine/model/tests/spelling.h"

// How well an operator is compared with a reference, from the worst to the best.
typedef enum {
    GRADE_NO_TEST,
    GRADE_HOST_ONLY, // tests call it, but never on the device
    GRADE_SKIPPED,
    GRADE_NOT_COMPARED,
    GRADE_BOTH_ON_HOST,
    GRADE_BOTH_ON_DEVICE,
    GRADE_OTHER_UPSTREAM, // gradients only
    GRADE_EXACT_FLOATS,
    GRADE_NO_TOLERANCES,
    GRADE_UNVERIFIED,
    GRADE_OPINFO_ONLY,
    GRADE_RANDOM,    // it runs, but there is no reference for random or unset values
    GRADE_NO_TENSOR, // it runs, but gives no tensor to compare
    GRADE_OTHER_REFERENCE,
    GRADE_EXACT_MOVE,
    GRADE_OTHER_COMPARISON,
    GRADE_PROPER,
    GRADE_COUNT,
} Grade;

// The best that any test does.
typedef struct {
    Grade grade;
    Site site;                    // in that test; no node if there is none
    const Comparison *comparison; // or NULL
    DtypeSet dtypes;              // that are compared as well as that at `site`
    Obstacle obstacle;            // for GRADE_UNVERIFIED
} Grading;

typedef struct {
    Spellings spellings;
    TestRunVec runs;   // the live tests that run it on the device
    Site first_call;   // in those
    Inputs inputs;     // that reach it there
    Obstacle obstacle; // a test that names it may do more with it than was seen
    Grading results;
    Grading gradients;
} OperatorTests;

// Searches and runs the tests on first use.
const OperatorTests *operator_tests(Codebase *codebase, const Operator *op);

// Whether the comparison judges results of the operator from the device.
bool comparison_involves(const Comparison *comparison, const Spellings *spellings);

// Whether the overloads that are registered take two or more tensors, element by element.
bool operator_broadcasts(const Operator *op);

// What no call on the device does, although the overload needs it.
typedef struct {
    bool lacks_in_place_call;
    Str missing_keyword;
} OverloadGap;

OverloadGap overload_gap(const OperatorTests *tests, const Schema *schema);

// Its first registration under an autograd key; NULL if it has none, or `op` is NULL.
const Registration *autograd_registration(const Operator *op);

// What tests call the device under review.
Str device_name(const Rules *rules);

// False only if its schemas say so.
bool operator_takes_tensors(const Operator *op);
