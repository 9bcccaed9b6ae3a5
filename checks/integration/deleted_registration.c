// A kernel does not outlive its registration.
#include "checks/registration_findings.h"
#include "engine/model/operators/differences.h"

// The other checks of this item report what the head alone shows.
static bool is_reported_elsewhere(CheckContext *cx, const Registration *old, const Unit *kernel)
{
    const Operator *op = operator_find(cx->codebase, old->family);
    UnregisteredVec found = op ? unregistered_code(cx->codebase, op) : (UnregisteredVec){0};
    FOR_EACH(code, found) {
        if (code->function == kernel)
            return true;
    }
    return false;
}

static void judge(CheckContext *cx, Registration *old)
{
    const Unit *kernel = orphaned_kernel(cx->revisions, old);
    if (!kernel || is_reported_elsewhere(cx, old, kernel))
        return;
    Str place = old->path;
    const char *doubt = reason_to_doubt(&place, cx, kernel, old->family);
    Report report = report_on_registration(cx, old, doubt ? doubt : "deleted");
    report.path = kernel->path;
    report.line = definition_line(kernel->node);
    report.args[1].value = kernel->name;
    report_add_argument(&report, "place", place);
    if (absence_is_proven(cx))
        check_report(cx, &report);
}

static void on_change(CheckContext *cx)
{
    FOR_EACH(old, difference_of(cx->revisions, cx->revisions->base)->registrations)
        judge(cx, *old);
}

const Check check_deleted_registration = {
    .name = "deleted_registration",
    .on_change = on_change,
    .attributes_itself = true,
    .names_own_evidence = true,
    .needs_tree = true,
};
