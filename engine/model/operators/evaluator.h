// What the parts of the evaluator of Python's constants share.
#pragma once

#include "engine/model/operators/constants.h"

// Bounds one question, since names may refer to each other in a circle.
typedef struct {
    Codebase *codebase;
    unsigned depth;
    unsigned steps;
} Evaluator;

// Each call that succeeds is paired with a decrement of the depth.
bool evaluator_enter(Evaluator *evaluator);

Constant evaluator_follow(Evaluator *evaluator, Constant value, bool follows_assignments);
bool evaluator_string(Str *text, Evaluator *evaluator, Constant value);
bool evaluator_items(Evaluator *evaluator, ConstantVec *items, Constant value);
ConstantTruth evaluator_truth(Evaluator *evaluator, Constant condition);
