// How well one test compares an operator's results, or gradients, with a reference.
#pragma once

#include "engine/model/tests/operator_tests.h"

typedef struct {
    Codebase *codebase;
    const Operator *op;
    const Spellings *spellings;
    bool of_gradients;
} Subject;

// `names_it` says that the test, or a helper of it, spells the operator out.
Grading grade_test(const Subject *subject, const TestRun *run, bool names_it);

void keep_better_grading(Grading *best, Grading other);

// The first call of the operator in that place, or NULL.
const OperatorUse *find_use(const Subject *subject, const TestRun *run, Place place);

// Where the test may run the operator unseen: it goes to code outside the tree, or part of the test
// was not followed.
Obstacle hidden_use(const Subject *subject, const TestRun *run);

// By whole words: `test_layer_norm_half` is named after `layer_norm`, `test_expand` not after
// `exp`.
bool is_named_after(const Subject *subject, TestCase test);
