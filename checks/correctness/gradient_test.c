// An operator with its own autograd registration has a gradient test, and no other gets one.
#include "checks/test_findings.h"
#include "engine/model/tests/changed_tests.h"

static void judge_gradients(CheckContext *cx, const Operator *op, const TouchedOperator *touched,
                            const Registration *registration)
{
    const Grading *grading = &operator_tests(cx->codebase, op)->gradients;
    if (grading->grade == GRADE_PROPER) {
        check_evidence(cx, "compares",
                       TEXT_ARGS({"place", site_text(cx, grading->site)}, {"operator", op->name}));
        return;
    }
    if (grading->grade == GRADE_UNVERIFIED) {
        report_obstacle(cx, op, grading->site, grading->obstacle);
        return;
    }
    Report report = {
        .message = "no-gradient-test", .path = registration->path, .line = registration->line};
    if (grading->grade == GRADE_OTHER_UPSTREAM)
        report = report_about_tests(op, "different-upstream", grading->site);
    else if (grading->grade >= GRADE_NOT_COMPARED)
        report = report_about_tests(op, "gradients-not-compared", grading->site);
    report.args[0] = (TextArg){"key", registration->key};
    report.args[1] = (TextArg){"device", device_name(cx->rules)};
    const OperatorTests *old =
        autograd_registration(touched->base) ? tests_in_base(cx, touched) : NULL;
    report.is_old_gap = old && old->gradients.grade < GRADE_UNVERIFIED;
    check_report(cx, &report);
}

static void report_dropped(CheckContext *cx, const Operator *op, const Registration *dropped)
{
    Report report = {.message = "registration-dropped",
                     .path = op->path,
                     .line = op->line,
                     .args = {{"key", dropped->key}}};
    FOR_EACH(registration, op->registrations) {
        if (str_eq((*registration)->schema, dropped->schema)) {
            report.path = (*registration)->path;
            report.line = (*registration)->line;
        }
    }
    check_report(cx, &report);
}

static void on_operator(CheckContext *cx, const Operator *op, const TouchedOperator *touched)
{
    const Registration *registration = autograd_registration(op);
    const Registration *old = autograd_registration(touched->base);
    if (registration)
        judge_gradients(cx, op, touched, registration);
    else if (old)
        report_dropped(cx, op, old);
}

// A pass through an operator that has a gradient of its own is there to test that one.
static void judge_backward_pass(CheckContext *cx, const BackwardPass *pass)
{
    StrVec names = operators_called(cx->codebase, pass->through);
    FOR_EACH(name, names) {
        if (autograd_registration(operator_find(cx->codebase, *name)))
            return;
    }
    FOR_EACH(name, names) {
        Report report = report_about_tests(NULL, "needless-backward-test", pass->site);
        report.operator_name = *name;
        check_report(cx, &report);
    }
}

static void on_change(CheckContext *cx)
{
    if (!setting_flag(cx->settings, "inference_only"))
        return;
    BackwardPassVec passes = new_backward_passes(cx->revisions);
    FOR_EACH(pass, passes)
        judge_backward_pass(cx, pass);
}

const Check check_gradient_test = {
    .name = "gradient_test",
    .on_operator = on_operator,
    .on_change = on_change,
    .attributes_itself = true,
    .names_own_evidence = true,
    .needs_tree = true,
};
