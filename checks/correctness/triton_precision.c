// Half-precision values that a Triton kernel computes with before it promotes them.
#include "checks/triton_report.h"

static const char *const MESSAGES[FAULT_KIND_COUNT] = {
    [FAULT_HALF_MATH] = "half-math",         [FAULT_HALF_DIVISION] = "half-division",
    [FAULT_HALF_SUM] = "half-sum",           [FAULT_HALF_CHAIN] = "half-chain",
    [FAULT_UNKNOWN_DTYPE] = "unknown-dtype", [FAULT_PARTLY_PROMOTED] = "partly-promoted",
    [FAULT_UNKNOWN_CALL] = "unknown-call",   [FAULT_TOO_INTRICATE] = "not-followed",
};

static size_t count_alike(Codebase *codebase, Str path, const TritonFault *fault)
{
    size_t count = 0;
    TritonFaultVec faults = path.len ? triton_review(codebase, path)->faults : (TritonFaultVec){0};
    FOR_EACH(other, faults) {
        count += other->kind == fault->kind
                 && str_eq(name_last_part(other->detail), name_last_part(fault->detail))
                 && str_eq(node_name(node_function(other->site.node)),
                           node_name(node_function(fault->site.node)));
    }
    return count;
}

// Whether both sides make this call in half precision in this kernel, and the head no more often.
static bool is_old_call(const CheckContext *cx, const TritonFault *fault)
{
    if (fault->kind > FAULT_HALF_CHAIN || !node_is(fault->site.node, NODE_CALL))
        return false;
    size_t now = count_alike(cx->revisions->head, cx->file->path, fault);
    return now > 0 && now <= count_alike(cx->revisions->base, cx->file->old_path, fault);
}

static bool was_excused(const TritonReview *before, Str path, uint32_t load_line)
{
    SiteVec loads = before->excused_loads;
    FOR_EACH(load, loads) {
        if (str_eq(load->path, path) && node_line(load->node) == load_line)
            return true;
    }
    return false;
}

// Only a value's first fault is reported. If that shifts from one untouched line to another, the
// value was computed in half precision all along. So it was if the base only seemed to hold
// integers.
static bool has_only_come_to_light(const CheckContext *cx, const TritonFault *fault)
{
    if (cx->codebase != cx->revisions->head || fault->kind > FAULT_HALF_CHAIN
        || !str_eq(fault->site.path, cx->path) || !cx->file->old_path.len)
        return false;
    uint32_t old_line = changed_file_old_line(cx->file, node_line(fault->site.node));
    uint32_t old_source = changed_file_old_line(cx->file, node_line(fault->source.node));
    if (!old_line || !old_source)
        return false;
    const TritonReview *review = triton_review(cx->revisions->base, cx->file->old_path);
    bool had_fault = was_excused(review, cx->file->old_path, old_source);
    TritonFaultVec before = review->faults;
    FOR_EACH(other, before) {
        if (other->kind > FAULT_HALF_CHAIN || node_line(other->source.node) != old_source)
            continue;
        if (node_line(other->site.node) == old_line && other->kind == fault->kind)
            return false;
        had_fault = true;
    }
    return had_fault;
}

// An old fault blocks nothing. It cancels out unless the call itself is written anew.
static void report_old_call(CheckContext *cx, const TritonFault *fault)
{
    Str identity = str_format(cx->scratch, "%.*s %zu", STR_ARG(name_last_part(fault->detail)),
                              node_count(fault->site.node, ROLE_ARGUMENT));
    Report finding = triton_fault_report(cx, fault, "rewritten-in-half", identity);
    finding.variant_of = MESSAGES[fault->kind];
    check_report(cx, &finding);
}

static void report(CheckContext *cx, const TritonFault *fault)
{
    bool is_call = node_is(fault->site.node, NODE_CALL);
    if (is_old_call(cx, fault))
        report_old_call(cx, fault);
    else
        report_triton_fault(cx, fault, MESSAGES[fault->kind],
                            is_call ? name_last_part(fault->detail) : S("arithmetic"));
}

static void on_file(CheckContext *cx)
{
    TritonFaultVec faults = triton_faults(cx);
    FOR_EACH(fault, faults) {
        if (!MESSAGES[fault->kind] || has_only_come_to_light(cx, fault))
            continue;
        if (cx->codebase != cx->revisions->head || !triton_fault_is_repeat(cx->revisions, fault))
            report(cx, fault);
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
