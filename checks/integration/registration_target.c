// A registration names a schema that exists, the device's key, and a function that exists.
#include "checks/registration_findings.h"
#include "engine/model/integration/doubts.h"
#include "engine/model/operators/entries.h"

static void report(CheckContext *cx, const Registration *registration, const char *message,
                   const char *name, Str value)
{
    Report finding = report_on_registration(cx, registration, message);
    report_add_argument(&finding, name, value);
    check_report(cx, &finding);
}

// The overloads that ATen has of the operator.
static Str known_names(CheckContext *cx, const Registration *registration)
{
    StrVec names = {0};
    if (registration_is_in_aten_library(cx->codebase, registration)) {
        SchemaVec schemas = aten_family(codebase_aten(cx->codebase), registration->family);
        FOR_EACH(schema, schemas)
            VEC_PUSH(cx->scratch, &names, (*schema)->name);
    }
    return str_join(cx->scratch, names, S(", "));
}

static void report_unknown_schema(CheckContext *cx, const Registration *registration)
{
    bool is_aten = registration_is_in_aten_library(cx->codebase, registration);
    bool is_certain = !is_aten || codebase_aten_is_exact(cx->codebase);
    // The generator refuses a name that its own PyTorch lacks, so this is only another version.
    if ((!is_certain && registration->form == REGISTERED_IN_LIST) || !absence_is_proven(cx))
        return;
    Str overloads = known_names(cx, registration);
    Doubt doubt = doubt_about_declaration(cx->codebase, registration);
    if (doubt.path.len)
        report(cx, registration, "maybe-declared", "place",
               check_place(cx, doubt.path, doubt.line));
    else if (!is_aten)
        report(cx, registration, "undeclared-schema", "library", registration->library);
    else if (!overloads.len)
        report(cx, registration, is_certain ? "unknown-operator" : "operator-of-other-version",
               "overloads", overloads);
    else
        report(cx, registration, is_certain ? "unknown-overload" : "overload-of-other-version",
               "overloads", overloads);
}

// An operator of the project's own may have kernels for other devices too.
static bool has_wrong_key(CheckContext *cx, const Registration *registration)
{
    if (registration->purpose != PURPOSE_WRONG_KEY)
        return false;
    if (registration_is_in_aten_library(cx->codebase, registration) && registration->node)
        return true;
    RegistrationVec family = registry_of_family(cx->codebase, registration->family);
    FOR_EACH(each, family) {
        if ((*each)->purpose == PURPOSE_KERNEL && str_eq((*each)->schema, registration->schema))
            return false;
    }
    return !setting_lists(cx->settings, "keys_for_any_device", registration->key)
           || !registration->node;
}

static void report_wrong_key(CheckContext *cx, const Registration *registration)
{
    const Layout *layout = layout_of(cx->codebase);
    StrVec keys = registration->node ? setting_texts(layout->settings, "keys")
                                     : setting_texts(layout->cpp, "list_keys");
    Report finding = report_on_registration(cx, registration, "wrong-key");
    report_add_argument(&finding, "key", registration->key);
    report_add_argument(&finding, "wanted", keys.count ? keys.items[0] : S(""));
    check_report(cx, &finding);
}

static bool lacks_function(CheckContext *cx, Registration *registration)
{
    return registration->form == REGISTERED_IN_LIST && registration->function_name.len
           && !registration->is_native && registration->purpose == PURPOSE_KERNEL
           && !setting_flag(layout_of(cx->codebase)->cpp, "entries_may_name_pytorch")
           && !registration_units(cx->codebase, registration).count;
}

// PyTorch's kernels for views touch no data, so they serve any device.
static bool may_name_native_view(CheckContext *cx, const Registration *registration)
{
    const Schema *schema = aten_schema(codebase_aten(cx->codebase), registration->schema);
    return schema && str_starts_with(schema->returns, S("Tensor(a)"))
           && !cpp_definitions(cx->revisions->base, registration->function_name).count;
}

static void report_missing_function(CheckContext *cx, const Registration *registration)
{
    if (!absence_is_proven(cx))
        return;
    Doubt doubt = doubt_about_definition(cx->codebase, registration->function_name);
    const char *message = "no-function";
    if (doubt.path.len)
        message = "maybe-defined";
    else if (cpp_name_may_be_pasted(cx->codebase, registration->function_name))
        message = "pasted-function";
    else if (may_name_native_view(cx, registration))
        message = "maybe-native";
    report(cx, registration, message, "place",
           doubt.path.len ? check_place(cx, doubt.path, doubt.line) : S(""));
}

static bool has_unknown_key(CheckContext *cx, const Registration *registration)
{
    return registration->python && !registration->key.len && !registration->declared
           && !setting_lists(layout_of(cx->codebase)->settings, "keys", S("any"));
}

static void judge(CheckContext *cx, Registration *registration)
{
    Str code = registration->node ? node_excerpt(cx->scratch, registration->node) : S("");
    if (!registration->schema.len)
        report(cx, registration, "computed-name", "code", code);
    else if (!registration_binds_operator(cx->codebase, registration))
        return;
    else if (!registration_schema(cx->codebase, registration))
        report_unknown_schema(cx, registration);
    else if (has_wrong_key(cx, registration))
        report_wrong_key(cx, registration);
    else if (has_unknown_key(cx, registration))
        report(cx, registration, "computed-key", "code", code);
    else if (lacks_function(cx, registration))
        report_missing_function(cx, registration);
    else if (passed_over_function(cx->codebase, registration))
        report(cx, registration, "other-function", "meant", registration->family);
    else
        check_evidence(cx, "registers",
                       TEXT_ARGS({"place", registration_place(cx, registration)},
                                 {"schema", registration->schema}));
}

static void on_change(CheckContext *cx)
{
    RegistrationVec registrations = concerned_registrations(cx->revisions, cx->codebase);
    FOR_EACH(each, registrations) {
        if ((*each)->form != REGISTERED_AS_STUB && (*each)->purpose != PURPOSE_DECLARATION
            && (*each)->purpose != PURPOSE_FALLBACK)
            judge(cx, *each);
    }
}

const Check check_registration_target = {
    .name = "registration_target",
    .on_change = on_change,
    .names_own_evidence = true,
    .needs_tree = true,
};
