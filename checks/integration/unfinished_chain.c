// A Python operator's chain of links ends in a registration.
#include "checks/registration_findings.h"

static void on_operator(CheckContext *cx, const Operator *op, const TouchedOperator *touched)
{
    if (touched->only_lost_test)
        return;
    UnregisteredVec found = unregistered_code(cx->codebase, op);
    FOR_EACH(code, found) {
        if (code->backend && code->kind != UNREGISTERED_OUTPUT)
            report_unregistered(cx, op, code, "not-registered");
    }
}

const Check check_unfinished_chain = {
    .name = "unfinished_chain",
    .on_operator = on_operator,
    .names_own_evidence = true,
    .needs_tree = true,
};
