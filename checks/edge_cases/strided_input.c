// A touched operator is tested with an input that is not contiguous.
#include "checks/test_findings.h"

static void on_operator(CheckContext *cx, const Operator *op, const TouchedOperator *touched)
{
    (void)touched;
    if (!operator_takes_tensors(op))
        return;
    report_inputs(cx, op,
                  &(InputJudgement){
                      .is_tested = operator_tests(cx->codebase, op)->inputs.traits & INPUT_STRIDED,
                      .message = "only-contiguous",
                      .unknown = INPUT_ORIGIN_UNKNOWN,
                      .obstacle = OBSTACLE_SHAPE,
                  });
}

const Check check_strided_input = {
    .name = "strided_input",
    .on_operator = on_operator,
    .attributes_itself = true,
    .names_own_evidence = true,
    .needs_tree = true,
};
