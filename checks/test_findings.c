#include "checks/test_findings.h"

Report report_about_tests(const Operator *op, const char *message, Site site)
{
    if (site.path.len == 0 && op)
        return (Report){.message = message, .path = op->path, .line = op->line};
    return (Report){
        .message = message, .path = site.path, .at = site.node, .line = site.node ? 0 : 1};
}

Str site_text(const CheckContext *cx, Site site)
{
    return check_place(cx, site.path, node_line(site.node));
}

static Str obstacle_code(const CheckContext *cx, Site site)
{
    if (node_is(site.node, NODE_FUNCTION))
        return site.node->name;
    if (node_is(site.node, NODE_CALL))
        return node_excerpt(cx->scratch, node_child(site.node, ROLE_CALLEE));
    return site.node ? node_excerpt(cx->scratch, site.node) : site.path;
}

void report_obstacle(CheckContext *cx, const Operator *op, Site site, Obstacle obstacle)
{
    Report report = report_about_tests(op, "unverified", site);
    report.args[0] = (TextArg){"code", obstacle_code(cx, obstacle.site)};
    report.args[1] = (TextArg){"reason", obstacle_reason(cx->rules, obstacle.kind)};
    report.args[2] =
        (TextArg){"place", obstacle.site.node ? site_text(cx, obstacle.site) : obstacle.site.path};
    check_report(cx, &report);
}

const OperatorTests *tests_in_base(const CheckContext *cx, const TouchedOperator *touched)
{
    return touched->base ? operator_tests(cx->revisions->base, touched->base) : NULL;
}

void report_inputs(CheckContext *cx, const Operator *op, const InputJudgement *judgement)
{
    const OperatorTests *tests = operator_tests(cx->codebase, op);
    Site call = tests->first_call;
    if (tests->runs.count == 0)
        return;
    if (judgement->is_tested) {
        check_evidence(
            cx, "tested",
            TEXT_ARGS({"operator", op->name}, {"place", site_text(cx, call)}, judgement->found));
    } else if (tests->inputs.traits & judgement->unknown) {
        report_obstacle(cx, op, call, (Obstacle){judgement->obstacle, call});
    } else if (tests->obstacle.kind) {
        report_obstacle(cx, op, call, tests->obstacle);
    } else {
        Report report = report_about_tests(op, judgement->message, call);
        report.args[0] = judgement->found;
        report.args[1] = judgement->missing;
        report.is_old_gap = judgement->is_old_gap;
        check_report(cx, &report);
    }
}
