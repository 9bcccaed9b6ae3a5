// A newly registered operator comes with its functional, out and in-place forms.
#include "checks/registration_findings.h"

// Python back ends exclude each other, so each needs all forms; C++ works beside any of them.
static bool was_registered(const Operator *before, const Registration *registration)
{
    for (size_t i = 0; before && i < before->registrations.count; i++) {
        if (!registration->python
            || registrations_share_backend(before->registrations.items[i], registration))
            return true;
    }
    return false;
}

static void report_missing(CheckContext *cx, const Registration *registration, const Schema *schema)
{
    const char *message = "missing-cpp-form";
    Str function = registration->function_name;
    if (registration->python && schema->is_out) {
        message = "missing-out-form";
    } else if (registration->python) {
        message = "missing-form";
        str_cut(&function, NULL, schema->name, S("."));
    }
    Str name = schema->name;
    Report report = report_on_registration(cx, registration, message);
    report.identity = name;
    report_add_argument(&report, "missing", name);
    report_add_argument(&report, "output", VEC_LAST(schema->arguments).name);
    report_add_argument(&report, "lines",
                        registration_lines(cx, registration->python, (StrVec){&name, 1}, function));
    check_report(cx, &report);
}

static void on_operator(CheckContext *cx, const Operator *op, const TouchedOperator *touched)
{
    StrVec reported = {0};
    FOR_EACH(each, op->registrations) {
        const Registration *registration = *each;
        if (registration->purpose != PURPOSE_KERNEL || registration->is_native
            || was_registered(touched->base, registration))
            continue;
        SchemaVec missing = missing_forms(cx->codebase, op, registration);
        FOR_EACH(schema, missing) {
            if (!strvec_has(reported, (*schema)->name) && (*schema)->arguments.count)
                report_missing(cx, registration, *schema);
            VEC_PUSH(cx->scratch, &reported, (*schema)->name);
        }
    }
}

const Check check_missing_overload = {
    .name = "missing_overload",
    .on_operator = on_operator,
    .attributes_itself = true,
    .names_own_evidence = true,
    .needs_tree = true,
};
