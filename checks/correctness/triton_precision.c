// Half-precision values that a Triton kernel computes with before it promotes them.
#include "checks/triton_report.h"

static const char *const MESSAGES[FAULT_KIND_COUNT] = {
    [FAULT_HALF_MATH] = "half-math",         [FAULT_HALF_DIVISION] = "half-division",
    [FAULT_HALF_SUM] = "half-sum",           [FAULT_HALF_CHAIN] = "half-chain",
    [FAULT_UNKNOWN_DTYPE] = "unknown-dtype", [FAULT_PARTLY_PROMOTED] = "partly-promoted",
    [FAULT_UNKNOWN_CALL] = "unknown-call",   [FAULT_TOO_INTRICATE] = "not-followed",
};

static void on_file(CheckContext *cx)
{
    TritonFaultVec faults = triton_faults(cx);
    FOR_EACH(fault, faults) {
        bool is_call = node_is(fault->site.node, NODE_CALL);
        if (MESSAGES[fault->kind])
            report_triton_fault(cx, fault, MESSAGES[fault->kind],
                                is_call ? name_last_part(fault->detail) : S("arithmetic"));
    }
    add_kernel_evidence(cx, "promotes", triton_review(cx->codebase, cx->path)->kernels);
}

const Check check_triton_precision = {
    .name = "triton_precision",
    .languages = LANG_PYTHON,
    .on_file = on_file,
    .names_own_evidence = true,
    .needs_tree = true,
};
