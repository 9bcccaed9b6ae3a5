// A touched operator is tested with more than one shape.
#include "checks/test_findings.h"
#include "engine/model/wording.h"

static void on_operator(CheckContext *cx, const Operator *op, const TouchedOperator *touched)
{
    (void)touched;
    StrVec shapes = operator_tests(cx->codebase, op)->inputs.shapes;
    report_inputs(cx, op,
                  &(InputJudgement){
                      .is_tested = shapes.count >= setting_count(cx->settings, "shapes"),
                      .message = shapes.count ? "too-few-shapes" : "only-empty",
                      .unknown = INPUT_SIZES_UNKNOWN,
                      .obstacle = OBSTACLE_SHAPE,
                      .found = {"shapes", rules_listed(cx->scratch, cx->rules, shapes)},
                  });
}

const Check check_shape_variety = {
    .name = "shape_variety",
    .on_operator = on_operator,
    .attributes_itself = true,
    .names_own_evidence = true,
    .needs_tree = true,
};
