// An overload that PyTorch decomposes gets a kernel of its own only for a stated reason.
#include "checks/registration_findings.h"
#include "engine/model/operators/entries.h"

static bool is_exempt(CheckContext *cx, const Registration *registration)
{
    return (registration->is_autograd && setting_flag(cx->settings, "autograd_is_exempt"))
           || (registration->is_native && !registration->function_name.len);
}

static const char *message_for(CheckContext *cx, Registration *registration)
{
    if (!codebase_aten_is_exact(cx->codebase))
        return "composite-in-table";
    if (!registration->python)
        return "composite";
    if (!registration->key.len)
        return "unknown-key";
    bool is_found =
        registration_units(cx->codebase, registration).count || registration->function.node;
    return is_found ? "composite" : "unknown-function";
}

static void judge(CheckContext *cx, Map *explained, Registration *registration,
                  const Schema *schema)
{
    const char *evidence = NULL;
    if (!schema || !schema->is_composite)
        evidence = "primitive";
    else if (is_exempt(cx, registration))
        evidence = "exempt";
    else if (registration_is_explained(cx, explained, registration))
        evidence = "explained";
    if (evidence) {
        check_evidence(cx, evidence,
                       TEXT_ARGS({"place", registration_place(cx, registration)},
                                 {"schema", registration->schema}));
        return;
    }
    Report report = report_on_registration(cx, registration, message_for(cx, registration));
    report.identity = registration->schema;
    report.cause = str_concat(cx->scratch, S("composite "), registration->family);
    check_report(cx, &report);
}

static void on_change(CheckContext *cx)
{
    Map explained = {0};
    RegistrationVec registrations = concerned_registrations(cx->revisions, cx->codebase);
    FOR_EACH(each, registrations) {
        if ((*each)->purpose != PURPOSE_KERNEL || !registration_binds_operator(cx->codebase, *each))
            continue;
        bool is_aten = registration_is_in_aten_library(cx->codebase, *each);
        judge(cx, &explained, *each,
              is_aten ? aten_schema(codebase_aten(cx->codebase), (*each)->schema) : NULL);
    }
}

const Check check_composite_registration = {
    .name = "composite_registration",
    .on_change = on_change,
    .names_own_evidence = true,
    .needs_tree = true,
};
