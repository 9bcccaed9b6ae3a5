// A registered function can take the call that the dispatcher makes.
#include "checks/registration_findings.h"
#include "engine/model/integration/signature.h"
#include "engine/model/operators/entries.h"

static const char *const messages[SIGNATURE_FAULT_COUNT] = {
    [SIGNATURE_LACKS_POSITION] = "lacks-position",
    [SIGNATURE_LACKS_KEYWORD] = "lacks-keyword",
    [SIGNATURE_LACKS_DEFAULT] = "lacks-default",
    [SIGNATURE_EXTRA] = "extra-parameter",
    [SIGNATURE_ORDER] = "other-order",
    [SIGNATURE_OTHER_DEFAULT] = "other-default",
    [SIGNATURE_COUNT] = "other-count",
    [SIGNATURE_KIND] = "other-kind",
    [SIGNATURE_NO_RESULT] = "no-result",
};

static void conclude(CheckContext *cx, const Registration *registration, Site function,
                     SignatureFit fit)
{
    uint32_t line = definition_line(function.node);
    if (fit.fault == SIGNATURE_FITS) {
        check_evidence(cx, "fits",
                       TEXT_ARGS({"place", check_place(cx, function.path, line)},
                                 {"schema", registration->schema}));
        return;
    }
    Report report = report_on_registration(cx, registration, messages[fit.fault]);
    Str argument = fit.argument ? fit.argument->name : S("");
    report.path = function.path;
    report.line = line;
    report.identity = str_concat(cx->scratch, report.identity, argument);
    report.cause = str_format(cx->scratch, "signature %.*s %s %.*s",
                              STR_ARG(check_place(cx, function.path, line)), report.message,
                              STR_ARG(argument));
    if (!registration->function_name.len && !registration->callable.node)
        report.args[1].value = registration->family;
    report.args[2] = (TextArg){"argument", argument};
    report_add_argument(&report, "default", fit.argument ? fit.argument->default_value : S(""));
    report_add_argument(&report, "parameter",
                        fit.parameter ? node_excerpt(cx->scratch, fit.parameter) : S(""));
    report_add_argument(&report, "arguments", schema_arguments_text(cx->scratch, fit.arguments));
    check_report(cx, &report);
}

static void report_unverified(CheckContext *cx, const Registration *registration, const Node *code)
{
    Report report = report_on_registration(cx, registration, "unverified");
    report_add_argument(&report, "code", node_excerpt(cx->scratch, code));
    check_report(cx, &report);
}

// The head shows one fault at a time, so mending one brings out the next, which is just as old.
static void report_old_faults(CheckContext *cx, const Registration *registration,
                              const PythonCallable *callable, const Schema *schema)
{
    SignatureFitVec faults = python_signature_faults(cx->scratch, callable, schema);
    FOR_EACH(fault, faults)
        conclude(cx, registration, callable->function, *fault);
}

static void judge_python(CheckContext *cx, Registration *registration, const Schema *schema)
{
    PythonCallable callable = python_callable(cx->codebase, registration);
    if (!callable.function.node) {
        // A name that leads nowhere is a broken link, which B3 reports.
        if (callable.obstacle)
            report_unverified(cx, registration, callable.obstacle);
        return;
    }
    SignatureFit fit = python_signature_fit(cx->scratch, &callable, schema);
    if (fit.fault && callable.obstacle)
        report_unverified(cx, registration, callable.obstacle);
    else if (cx->codebase == cx->revisions->head)
        conclude(cx, registration, callable.function, fit);
    else
        report_old_faults(cx, registration, &callable, schema);
}

// C++ overloads share a name, and the compiler picks the one that fits.
static void judge_cpp(CheckContext *cx, Registration *registration, const Schema *schema)
{
    Site closest = {0};
    SignatureFit best = {0};
    SiteVec functions = cpp_kernels_of(cx->codebase, registration);
    FOR_EACH(function, functions) {
        SignatureFit fit = cpp_signature_fit(cx->codebase, function->node, schema);
        if (!closest.node || fit.fault == SIGNATURE_FITS || best.fault == SIGNATURE_COUNT) {
            closest = *function;
            best = fit;
        }
    }
    // C++ signatures and generators differ between PyTorch's versions, so with another version only
    // a library's own declaration is proof.
    bool is_certain = codebase_aten_is_exact(cx->codebase)
                      || !registration_is_in_aten_library(cx->codebase, registration);
    if (!closest.node || (best.fault && !is_certain))
        return;
    const Node *hidden = best.fault ? cpp_hidden_parameter(closest.node) : NULL;
    if (best.fault && !hidden)
        hidden = cpp_adapter(cx->codebase, registration);
    if (hidden)
        report_unverified(cx, registration, hidden);
    else
        conclude(cx, registration, closest, best);
}

static void on_change(CheckContext *cx)
{
    RegistrationVec registrations = concerned_registrations(cx->revisions, cx->codebase);
    FOR_EACH(each, registrations) {
        if (!registration_binds_operator(cx->codebase, *each))
            continue;
        const Schema *schema = registration_schema(cx->codebase, *each);
        if (!schema || schema->is_inferred)
            continue;
        if ((*each)->python)
            judge_python(cx, *each, schema);
        else
            judge_cpp(cx, *each, schema);
    }
}

const Check check_kernel_signature = {
    .name = "kernel_signature",
    .on_change = on_change,
    .names_own_evidence = true,
    .needs_tree = true,
};
