// A touched element-wise operator with several inputs is tested with inputs that broadcast.
#include "checks/test_findings.h"

static void on_operator(CheckContext *cx, const Operator *op, const TouchedOperator *touched)
{
    (void)touched;
    if (!operator_broadcasts(op))
        return;
    report_inputs(
        cx, op,
        &(InputJudgement){
            .is_tested = operator_tests(cx->codebase, op)->inputs.traits & INPUT_BROADCAST,
            .message = "no-broadcast",
            .unknown = INPUT_ORIGIN_UNKNOWN,
            .obstacle = OBSTACLE_SHAPE,
        });
}

const Check check_broadcast_input = {
    .name = "broadcast_input",
    .on_operator = on_operator,
    .attributes_itself = true,
    .names_own_evidence = true,
    .needs_tree = true,
};
