// A touched operator is tested with an input that has no elements.
#include "checks/test_findings.h"

static void on_operator(CheckContext *cx, const Operator *op, const TouchedOperator *touched)
{
    (void)touched;
    report_inputs(cx, op,
                  &(InputJudgement){
                      .is_tested = operator_tests(cx->codebase, op)->inputs.traits & INPUT_EMPTY,
                      .message = "no-empty-input",
                      .unknown = INPUT_ORIGIN_UNKNOWN,
                      .obstacle = OBSTACLE_SHAPE,
                  });
}

const Check check_empty_input = {
    .name = "empty_input",
    .on_operator = on_operator,
    .attributes_itself = true,
    .names_own_evidence = true,
    .needs_tree = true,
};
