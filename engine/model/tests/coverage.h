// What the tests of a revision do with an operator, in brief.
#pragma once

#include "engine/model/operators/operator.h"

typedef struct {
    StrVec tests;    // `path:line` of each live test that runs it on the device
    DtypeSet dtypes; // of the inputs that reach it there
    size_t shape_count;
    StrVec untested_shape_kinds; // in the words of the rules: "higher rank"
    bool is_compared;            // with a reference
    bool has_strided_input;
    bool has_broadcast;
    bool has_empty_input;
    bool is_uncertain; // a test that names it could not be followed
} Coverage;

// False where the tests of operators are kept elsewhere: every coverage is then uncertain.
bool tests_cover_operators(const Rules *rules);

Coverage operator_coverage(Codebase *codebase, const Operator *op);

// The operators that a test ran in the base, where the change deletes or disables that test.
StrVec operators_losing_tests(const Revisions *revisions);
