// A dispatch stub is called only through an operator that a list names.
#include "checks/registration_findings.h"
#include "engine/model/operators/stubs.h"

static void judge(CheckContext *cx, const Registration *stub)
{
    StrVec served = {0};
    bool is_known = stub_operators(&served, cx->codebase, stub->schema);
    Str entry = stub_missing_entry(cx->codebase, stub);
    if ((is_known && !entry.len) || stub_is_called_here(cx->codebase, stub->schema)) {
        check_evidence(
            cx, "registers",
            TEXT_ARGS({"place", registration_place(cx, stub)}, {"schema", stub->schema}));
        return;
    }
    if (!is_known) {
        Report unknown = report_on_registration(cx, stub, "unknown-stub");
        check_report(cx, &unknown);
        return;
    }
    bool is_certain = codebase_aten_is_exact(cx->codebase);
    Report report =
        report_on_registration(cx, stub, is_certain ? "unlisted-stub" : "stub-of-other-version");
    report.operator_name = served.items[0];
    report.cause = str_format(cx->scratch, "unregistered  %.*s", STR_ARG(entry));
    report_add_argument(&report, "lines", registration_lines(cx, NULL, (StrVec){&entry, 1}, S("")));
    report_add_argument(&report, "place", registration_spot(cx, NULL, served.items[0]));
    if (absence_is_proven(cx))
        check_report(cx, &report);
}

static void on_change(CheckContext *cx)
{
    RegistrationVec registrations = concerned_registrations(cx->revisions, cx->codebase);
    FOR_EACH(each, registrations) {
        if ((*each)->form == REGISTERED_AS_STUB && registry_has_lists(cx->codebase))
            judge(cx, *each);
    }
}

const Check check_unlisted_stub = {
    .name = "unlisted_stub",
    .on_change = on_change,
    .names_own_evidence = true,
    .needs_tree = true,
};
