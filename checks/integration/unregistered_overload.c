// Each overload that the code implements is registered.
#include "checks/registration_findings.h"

static const char *const messages[] = {
    [UNREGISTERED_OPERATOR] = "registered-nowhere",
    [UNREGISTERED_FUNCTION] = "function-not-registered",
    [UNREGISTERED_OUTPUT] = "output-not-registered",
    [UNREGISTERED_STRUCTURED_KERNEL] = "unlisted-kernel",
};

static void on_operator(CheckContext *cx, const Operator *op, const TouchedOperator *touched)
{
    if (touched->only_lost_test)
        return;
    UnregisteredVec found = unregistered_code(cx->codebase, op);
    FOR_EACH(code, found)
        report_unregistered(cx, op, code, messages[code->kind]);
}

const Check check_unregistered_overload = {
    .name = "unregistered_overload",
    .on_operator = on_operator,
    .names_own_evidence = true,
    .needs_tree = true,
};
