// Inputs that a Triton kernel or its wrapper overlooks: empty, single, ragged or strided ones.
#include "checks/triton_report.h"

static const char *const MESSAGES[FAULT_KIND_COUNT] = {
    [FAULT_UNMASKED_LOAD] = "unmasked-load",   [FAULT_UNMASKED_STORE] = "unmasked-store",
    [FAULT_NO_EMPTY_GUARD] = "no-empty-guard", [FAULT_ZERO_DIVISOR] = "zero-divisor",
    [FAULT_STRIDED_INPUT] = "strided-input",
};

static bool is_wanted(const CheckContext *cx, TritonFaultKind kind)
{
    if (kind == FAULT_STRIDED_INPUT)
        return setting_flag(cx->settings, "wrappers_need_contiguous");
    if (kind == FAULT_NO_EMPTY_GUARD)
        return setting_flag(cx->settings, "wrappers_need_empty_guard");
    return MESSAGES[kind] != NULL;
}

static void on_file(CheckContext *cx)
{
    TritonFaultVec faults = triton_faults(cx);
    FOR_EACH(fault, faults) {
        if (is_wanted(cx, fault->kind))
            report_triton_fault(cx, fault, MESSAGES[fault->kind], str_from(MESSAGES[fault->kind]));
    }
}

const Check check_triton_edge_cases = {
    .name = "triton_edge_cases",
    .languages = LANG_PYTHON,
    .on_file = on_file,
    .names_own_evidence = true,
    .needs_tree = true,
};
