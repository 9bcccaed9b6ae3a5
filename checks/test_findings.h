// What the checks of an operator's tests share.
#pragma once

#include "engine/check.h"
#include "engine/model/tests/operator_tests.h"

// A report that sits at `site`, or on the operator if that is nowhere.
Report report_about_tests(const Operator *op, const char *message, Site site);

// Reports the item's `unverified` message. `op` may be NULL.
void report_obstacle(CheckContext *cx, const Operator *op, Site site, Obstacle obstacle);

// `path:line`
Str site_text(const CheckContext *cx, Site site);

// The tests of the operator in the base, or NULL if it is new.
const OperatorTests *tests_in_base(const CheckContext *cx, const TouchedOperator *touched);

// Judges one kind of input: evidence `tested` if it is there, else `message`. If some inputs had
// one of the `unknown` traits, or a test could not be followed, it is "could not verify" instead.
typedef struct {
    bool is_tested;
    const char *message;
    unsigned unknown; // InputTrait
    ObstacleKind obstacle;
    bool is_old_gap;
    TextArg found;
    TextArg missing;
} InputJudgement;

void report_inputs(CheckContext *cx, const Operator *op, const InputJudgement *judgement);
