// A Triton grid that does not fit its kernel's blocks, or a block of an unreasonable size.
#include <math.h>

#include "checks/triton_report.h"

static const char *const GRID_MESSAGES[FAULT_KIND_COUNT] = {
    [FAULT_GRID_OF_ELEMENTS] = "grid-of-elements",
    [FAULT_GRID_ROUNDS_DOWN] = "grid-rounds-down",
    [FAULT_GRID_TOO_SMALL] = "grid-too-small",
    [FAULT_GRID_OTHER_DIVISOR] = "grid-other-divisor",
    [FAULT_TOO_INTRICATE] = "not-followed",
};

// NULL if the size is fine.
static const char *block_message(const CheckContext *cx, double size)
{
    if (size < setting_number(cx->settings, "smallest_block"))
        return "block-too-small";
    if (size > setting_number(cx->settings, "largest_block"))
        return "block-too-large";
    return exp2(round(log2(size))) == size ? NULL : "block-not-power-of-two";
}

static void on_file(CheckContext *cx)
{
    TritonFaultVec faults = triton_faults(cx);
    FOR_EACH(fault, faults) {
        const char *message = fault->kind == FAULT_BLOCK_SIZE ? block_message(cx, fault->number)
                                                              : GRID_MESSAGES[fault->kind];
        if (message)
            report_triton_fault(cx, fault, message, check_number(cx, fault->number));
    }
    add_kernel_evidence(cx, "grid-fits", triton_review(cx->codebase, cx->path)->launched);
}

const Check check_triton_launch = {
    .name = "triton_launch",
    .languages = LANG_PYTHON,
    .on_file = on_file,
    .names_own_evidence = true,
    .needs_tree = true,
};
