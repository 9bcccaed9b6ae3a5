// One overload gets one kernel, unless the second is meant to override the first.
#include "checks/registration_findings.h"
#include "engine/model/integration/conflicts.h"
#include "engine/model/operators/differences.h"

static bool is_changed(CheckContext *cx, const Registration *registration)
{
    FOR_EACH(each, difference_of(cx->revisions, cx->codebase)->registrations) {
        if (*each == registration)
            return true;
    }
    return false;
}

static const char *message_for(const Conflict *conflict)
{
    if (!conflict->is_proven && !conflict->first->is_yielding)
        return conflict->kind == CONFLICT_OVERRIDE ? "maybe-override" : "maybe-exclusive";
    switch (conflict->kind) {
    case CONFLICT_REPEATED:
        return "repeated";
    case CONFLICT_OVERRIDE:
        return "silent-override";
    case CONFLICT_FALLBACK:
        return conflict->first->is_yielding ? "stale-fallback" : "fallback-and-kernel";
    default:
        return "two-functions";
    }
}

// The finding sits on the one that the change adds.
static void report_conflict(CheckContext *cx, const Conflict *conflict)
{
    const Registration *first = conflict->first;
    const Registration *second = conflict->second;
    Report report = report_on_registration(cx, first, message_for(conflict));
    if (!is_changed(cx, first) && is_changed(cx, second)) {
        report.path = second->path;
        report.line = second->line;
    }
    report_add_argument(&report, "place", registration_place(cx, first));
    report_add_argument(&report, "other", registration_place(cx, second));
    report.cause = str_format(cx->scratch, "%s %.*s", report.message, STR_ARG(first->family));
    check_report(cx, &report);
}

static void on_change(CheckContext *cx)
{
    RegistrationVec registrations = concerned_registrations(cx->revisions, cx->codebase);
    ConflictVec conflicts = find_conflicts(cx->codebase, registrations);
    Map explained = {0};
    FOR_EACH(conflict, conflicts) {
        if (conflict->kind != CONFLICT_OVERRIDE
            || !registration_is_explained(cx, &explained, conflict->first))
            report_conflict(cx, conflict);
    }
    FOR_EACH(each, registrations) {
        if ((*each)->purpose == PURPOSE_KERNEL && (*each)->schema.len)
            check_evidence(
                cx, "compared",
                TEXT_ARGS({"place", registration_place(cx, *each)}, {"schema", (*each)->schema}));
    }
}

const Check check_double_registration = {
    .name = "double_registration",
    .on_change = on_change,
    .names_own_evidence = true,
    .needs_tree = true,
};
