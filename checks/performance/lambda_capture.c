// A lambda's captures must fit where and when it runs.
#include "engine/check.h"
#include "engine/model/flow/access.h"
#include "engine/model/fragments.h"
#include "engine/model/lambdas/captures.h"
#include "engine/model/lambdas/fate.h"

typedef struct {
    const Node *node;
    CaptureVec captures;
    LambdaFate fate;
} Lambda;

static bool report(CheckContext *cx, const Report *finding)
{
    check_report(cx, finding);
    return true;
}

static bool judge_device_capture(CheckContext *cx, const Lambda *lambda, const Capture *capture)
{
    Report finding = {.at = capture->at, .args = {{"name", capture->name}}};
    const Var *local = capture_referent(cx->codebase, capture);
    Type owner = capture_owning_type(cx->codebase, capture);
    if (capture->is_reference) {
        finding.message = "device-reference";
    } else if (capture->is_this) {
        finding.message = "device-this";
        finding.identity = node_name(node_enclosing(lambda->node, NODE_FUNCTION));
    } else if (local) {
        finding.message = "device-address";
        finding.args[1] = (TextArg){"local", local->name};
    } else if (owner.name.len) {
        finding.message = "device-owner";
        finding.args[1] = (TextArg){"type", owner.name};
        finding.identity = owner.name;
    }
    return finding.message && report(cx, &finding);
}

static bool judge_device_lambda(CheckContext *cx, const Lambda *lambda)
{
    bool has_finding = false;
    bool refers_by_default = node_has(lambda_default_capture(lambda->node), FLAG_REFERENCE);
    if (refers_by_default)
        has_finding =
            report(cx, &(Report){.message = "device-default-reference", .at = lambda->node});
    FOR_EACH(capture, lambda->captures) {
        if (!refers_by_default || !capture->is_reference)
            has_finding |= judge_device_capture(cx, lambda, capture);
    }
    if (!has_finding && function_has_unseen_lines(cx->codebase, lambda->node))
        return report(cx, &(Report){.message = "partly-shown", .at = lambda->node});
    return has_finding;
}

static Str holder_name(const CheckContext *cx, const Escape *escape)
{
    if (escape->kind == ESCAPE_QUEUED)
        return name_last_part(call_name(escape->holder));
    return escape->holder->kind == NODE_VARIABLE ? escape->holder->name
                                                 : node_excerpt(cx->scratch, escape->holder);
}

static bool judge_lifetime(CheckContext *cx, const Lambda *lambda)
{
    static const char *const MESSAGES[] = {[ESCAPE_RETURNED] = "dangling-returned",
                                           [ESCAPE_KEPT] = "dangling-kept",
                                           [ESCAPE_QUEUED] = "dangling-queued"};
    FOR_EACH(escape, lambda->fate.escapes) {
        FOR_EACH(capture, lambda->captures) {
            const Var *local = capture_referent(cx->codebase, capture);
            if (!local || !escape_outlives(cx->codebase, escape, local))
                continue;
            if (escape->kind != ESCAPE_RETURNED
                && function_has_unseen_lines(cx->codebase, lambda->node))
                return report(cx, &(Report){.message = "partly-shown", .at = lambda->node});
            Str holder = holder_name(cx, escape);
            return report(cx, &(Report){.message = MESSAGES[escape->kind],
                                        .at = lambda->node,
                                        .args = {{"name", local->name}, {"holder", holder}}});
        }
    }
    return false;
}

// The capture that makes the lambda costly to copy, or NULL.
static const Capture *costly_capture(const CheckContext *cx, const Lambda *lambda)
{
    const Capture *largest = NULL;
    size_t largest_size = 0;
    FOR_EACH(capture, lambda->captures) {
        if (capture_owning_type(cx->codebase, capture).name.len)
            return capture;
        size_t size = captures_size(cx->codebase, (CaptureVec){capture, 1, 1});
        if (size > largest_size) {
            largest = capture;
            largest_size = size;
        }
    }
    size_t limit = setting_count(cx->settings, "large_capture");
    return captures_size(cx->codebase, lambda->captures) > limit ? largest : NULL;
}

static bool judge_copy_in_place(CheckContext *cx, const Lambda *lambda)
{
    const Node *by_default = lambda_default_capture(lambda->node);
    if (!by_default || node_has(by_default, FLAG_REFERENCE) || !lambda->fate.runs_in_place)
        return false;
    bool is_named = node_is(lambda->node->parent, NODE_VARIABLE);
    const Capture *copied = NULL;
    FOR_EACH(capture, lambda->captures) {
        if (capture->is_reference || capture->at->parent == lambda->node || !capture->var)
            continue;
        // The copy matters if the lambda changes it, or the original changes before the call.
        if ((is_named || lambda_is_mutable(lambda->node))
            && var_is_modified(cx->codebase, capture->var))
            return false;
        if (!copied || capture_owning_type(cx->codebase, capture).name.len)
            copied = capture;
    }
    return copied
           && report(cx, &(Report){.message = "copies-in-place",
                                   .at = lambda->node,
                                   .args = {{"name", copied->name}}});
}

static bool judge_passing(CheckContext *cx, const Lambda *lambda)
{
    const LambdaFate *fate = &lambda->fate;
    const Capture *costly =
        fate->copying_layer || fate->copying_store ? costly_capture(cx, lambda) : NULL;
    if (!costly)
        return false;
    Report finding = {.at = lambda->node, .args = {{"name", costly->name}}};
    if (fate->copying_layer) {
        finding.message = "copied-through-layers";
        finding.args[1] = (TextArg){"function", fate->copying_layer->name};
    } else {
        finding.message = "stored-without-move";
        finding.args[1] = (TextArg){"holder", node_excerpt(cx->scratch, fate->copying_store)};
    }
    return report(cx, &finding);
}

static void on_lambda(CheckContext *cx, const Node *node)
{
    Site site = {cx->path, node};
    if (!node_child(node, ROLE_CAPTURE)
        || lambda_is_inside_device_code(cx->codebase, cx->scratch, site))
        return;
    Lambda lambda = {node, lambda_captures(cx->codebase, cx->scratch, site),
                     lambda_fate(cx->codebase, cx->scratch, site)};
    bool has_finding = lambda.fate.runs_on_device
                           ? judge_device_lambda(cx, &lambda)
                           : judge_lifetime(cx, &lambda) || judge_copy_in_place(cx, &lambda)
                                 || judge_passing(cx, &lambda);
    if (!has_finding && changed_file_touches(cx->file, node_line(node), node_last_line(node)))
        check_evidence(cx, lambda.fate.runs_on_device ? "device-lambda" : "host-lambda",
                       TEXT_ARGS({"place", check_place(cx, cx->path, node_line(node))}));
}

const Check check_lambda_capture = {
    .name = "lambda_capture",
    .languages = LANG_CPP,
    .on = {[NODE_LAMBDA] = on_lambda},
};
