// A touched operator has a test that compares its results on the device with a reference.
#include "checks/test_findings.h"
#include "engine/model/tests/tolerance.h"

static const char *const messages[GRADE_COUNT] = {
    [GRADE_NO_TEST] = "no-test",           [GRADE_HOST_ONLY] = "never-on-device",
    [GRADE_SKIPPED] = "skipped",           [GRADE_NOT_COMPARED] = "not-compared",
    [GRADE_BOTH_ON_HOST] = "both-on-host", [GRADE_BOTH_ON_DEVICE] = "both-on-device",
    [GRADE_EXACT_FLOATS] = "exact-floats", [GRADE_NO_TOLERANCES] = "no-tolerances",
    [GRADE_OPINFO_ONLY] = "opinfo-only",   [GRADE_RANDOM] = "no-reference-possible",
    [GRADE_NO_TENSOR] = "gives-no-tensor", [GRADE_OTHER_REFERENCE] = "other-reference",
    [GRADE_EXACT_MOVE] = "exact-move",     [GRADE_OTHER_COMPARISON] = "other-comparison",
};

static void report_fault(CheckContext *cx, const Operator *op, const TouchedOperator *touched,
                         const Grading *grading)
{
    const Comparison *comparison = grading->comparison;
    Report report = report_about_tests(op, messages[grading->grade], grading->site);
    if (grading->grade <= GRADE_SKIPPED
        && setting_lists(cx->settings, "reached_indirectly", op->name))
        report = report_about_tests(op, "no-direct-test", (Site){0});
    report.args[0] = (TextArg){"device", device_name(cx->rules)};
    report.args[1] = (TextArg){"dtypes", dtypes_text(cx->scratch, grading->dtypes)};
    if (comparison) {
        report.args[2] = (TextArg){"comparison", comparison->name};
        report.args[3] =
            (TextArg){"baseline", baseline_text(cx->scratch, cx->rules, comparison->dtype)};
        report.args[4] = (TextArg){"place", site_text(cx, comparison->site)};
    }
    if (grading->grade == GRADE_EXACT_FLOATS || grading->grade == GRADE_NO_TOLERANCES)
        report.cause = comparison_cause(cx->scratch, comparison);
    const OperatorTests *old =
        grading->grade < GRADE_UNVERIFIED ? tests_in_base(cx, touched) : NULL;
    report.is_old_gap = old && old->results.grade < GRADE_UNVERIFIED;
    check_report(cx, &report);
}

static const Registration *registration_of(const Operator *op, const Schema *schema)
{
    for (size_t i = 0; op && i < op->registrations.count; i++) {
        if (str_eq(op->registrations.items[i]->schema, schema->name))
            return op->registrations.items[i];
    }
    return NULL;
}

static void judge_new_overloads(CheckContext *cx, const Operator *op, const Operator *old)
{
    FOR_EACH(schema, op->schemas) {
        const Registration *registration = registration_of(op, *schema);
        OverloadGap gap = overload_gap(operator_tests(cx->codebase, op), *schema);
        if (!registration || registration_of(old, *schema)
            || !(gap.lacks_in_place_call || gap.missing_keyword.len))
            continue;
        check_report(
            cx, &(Report){
                    .message = gap.lacks_in_place_call ? "in-place-not-run" : "overload-not-run",
                    .path = registration->path,
                    .line = registration->line,
                    .args = {{"overload", (*schema)->name}, {"keyword", gap.missing_keyword}},
                });
    }
}

static void on_operator(CheckContext *cx, const Operator *op, const TouchedOperator *touched)
{
    const Grading *grading = &operator_tests(cx->codebase, op)->results;
    Str dtypes = dtypes_text(cx->scratch, grading->dtypes);
    if (grading->grade == GRADE_PROPER)
        check_evidence(cx, dtypes.len ? "compares" : "compares-some",
                       TEXT_ARGS({"place", site_text(cx, grading->site)}, {"operator", op->name},
                                 {"dtypes", dtypes}));
    else if (grading->grade == GRADE_UNVERIFIED)
        report_obstacle(cx, op, grading->site, grading->obstacle);
    else
        report_fault(cx, op, touched, grading);
    if (grading->grade == GRADE_PROPER && setting_flag(cx->settings, "new_overloads"))
        judge_new_overloads(cx, op, touched->base);
}

const Check check_reference_test = {
    .name = "reference_test",
    .on_operator = on_operator,
    .attributes_itself = true,
    .names_own_evidence = true,
    .needs_tree = true,
};
