// How the Triton checks turn the model's faults into findings.
#pragma once

#include "engine/check.h"
#include "engine/model/triton/triton.h"

// `identity` leaves the code out, so that editing a line with an old fault does not make it new.
static inline Report triton_fault_report(CheckContext *cx, const TritonFault *fault,
                                         const char *message, Str identity)
{
    return (Report){
        .message = message,
        .at = fault->site.node,
        .path = fault->site.path,
        .identity = identity,
        .args =
            {
                {"subject", fault->subject},
                {"detail", fault->detail},
                {"source", check_number(cx, node_line(fault->source.node))},
                {"size", check_number(cx, fault->number)},
            },
    };
}

static inline void report_triton_fault(CheckContext *cx, const TritonFault *fault,
                                       const char *message, Str identity)
{
    Report report = triton_fault_report(cx, fault, message, identity);
    check_report(cx, &report);
}

static inline TritonFaultVec triton_faults(const CheckContext *cx)
{
    return triton_faults_of(cx->revisions, cx->codebase, cx->path);
}

static inline void add_kernel_evidence(CheckContext *cx, const char *key, StrVec kernels)
{
    FOR_EACH(kernel, kernels)
        check_evidence(cx, key, TEXT_ARGS({"kernel", *kernel}));
}
