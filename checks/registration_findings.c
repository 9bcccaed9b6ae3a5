#include "checks/registration_findings.h"

#include <assert.h>

#include "engine/model/integration/doubts.h"
#include "engine/model/operators/entries.h"

void report_add_argument(Report *report, const char *name, Str value)
{
    size_t count = 0;
    while (count < MAX_TEXT_ARGS && report->args[count].name)
        count++;
    assert(count < MAX_TEXT_ARGS);
    report->args[count] = (TextArg){name, value};
}

Report report_on_registration(CheckContext *cx, const Registration *registration,
                              const char *message)
{
    Str function = registration->function_name.len || !registration->callable.node
                       ? registration->function_name
                       : node_excerpt(cx->scratch, registration->callable.node);
    return (Report){
        .message = message,
        .path = registration->path,
        .line = registration->line,
        .operator_name = registration->form == REGISTERED_AS_STUB ? S("") : registration->family,
        .identity = str_format(cx->scratch, "%.*s %.*s", STR_ARG(registration->backend),
                               STR_ARG(registration->schema)),
        .args = {{"schema", registration->schema},
                 {"function", function},
                 {"backend", registration->backend}},
    };
}

Str registration_place(const CheckContext *cx, const Registration *registration)
{
    return check_place(cx, registration->path, registration->line);
}

Str registration_lines(CheckContext *cx, const Backend *backend, StrVec schemas, Str function)
{
    Str pattern = backend ? backend->registration_line
                          : setting_text(layout_of(cx->codebase)->cpp, "entry_line");
    StrVec lines = {0};
    FOR_EACH(schema, schemas) {
        Text line =
            text_fill(cx->scratch, pattern, TEXT_ARGS({"schema", *schema}, {"function", function}));
        VEC_PUSH(cx->scratch, &lines, pattern.len ? text_plain(cx->scratch, line) : *schema);
    }
    return str_join(cx->scratch, lines, S("\n"));
}

Str registration_spot(CheckContext *cx, const Backend *backend, Str family)
{
    const Registration *last = last_registration(cx->codebase, backend, family);
    if (last)
        return registration_place(cx, last);
    return backend ? backend->name : layout_of(cx->codebase)->cpp_name;
}

static bool was_registered(CheckContext *cx, const Operator *op, const Unregistered *code)
{
    Codebase *base = cx->revisions->base;
    if (cx->codebase == base)
        return false;
    RegistrationVec before = registry_of_family(base, op->name);
    FOR_EACH(each, before) {
        const Unit *kernel = orphaned_kernel(cx->revisions, *each);
        if (kernel == code->function)
            return true;
    }
    return false;
}

const char *reason_to_doubt(Str *place, CheckContext *cx, const Unit *function, Str family)
{
    const Backend *backend = layout_backend(cx->codebase, function->path);
    const Registration *opaque = backend
                                     ? registry_opaque(cx->codebase, backend)
                                     : registry_opaque_naming(cx->codebase, family, function->name);
    if (opaque) {
        *place = registration_place(cx, opaque);
        return "maybe-registered";
    }
    Doubt doubt = doubt_about_registration(cx->codebase, function, family);
    if (!doubt.path.len)
        return NULL;
    *place = check_place(cx, doubt.path, doubt.line);
    return "maybe-handed-on";
}

void report_unregistered(CheckContext *cx, const Operator *op, const Unregistered *code,
                         const char *message)
{
    if (!absence_is_proven(cx))
        return;
    const Unit *function = code->function;
    Str place = registration_spot(cx, code->backend, op->name);
    const char *doubt = reason_to_doubt(&place, cx, function, op->name);
    Str identity = str_format(cx->scratch, "unregistered %.*s %.*s",
                              STR_ARG(code->backend ? code->backend->name : S("")),
                              STR_ARG(code->schemas.items[0]));
    if (doubt)
        message = doubt;
    else if (was_registered(cx, op, code))
        message = "no-longer-registered";
    else if (code->may_be_helper)
        message = "maybe-helper";
    check_report(cx, &(Report){
                         .message = message,
                         .path = function->path,
                         .line = definition_line(function->node),
                         .operator_name = op->name,
                         .identity = identity,
                         .cause = identity,
                         .args = {{"function", function->name},
                                  {"schema", code->schemas.items[0]},
                                  {"lines", registration_lines(cx, code->backend, code->schemas,
                                                               function->name)},
                                  {"place", place}},
                     });
}

bool absence_is_proven(CheckContext *cx)
{
    const SkippedFile *gap = layout_gap(cx->codebase);
    if (gap)
        check_report(cx, &(Report){.message = "file-skipped",
                                   .path = gap->path,
                                   .args = {{"file", gap->path}, {"reason", gap->reason}}});
    return !gap;
}

static bool has_own_explanation(CheckContext *cx, Registration *registration)
{
    if (!registration->node
        && comment_explains_yaml_line(cx->codebase, registration->path, registration->line,
                                      check_topic(cx)))
        return true;
    FOR_EACH(step, registration->route) {
        if (check_is_explained(cx, *step))
            return true;
    }
    UnitVec functions = registration_units(cx->codebase, registration);
    FOR_EACH(function, functions) {
        if (check_is_explained(cx, (*function)->node))
            return true;
    }
    return check_is_explained(cx, registration->node);
}

static bool any_overload_is_explained(CheckContext *cx, const Registration *registration)
{
    RegistrationVec family = registry_of_family(cx->codebase, registration->family);
    FOR_EACH(each, family) {
        if (str_eq((*each)->path, registration->path) && has_own_explanation(cx, *each))
            return true;
    }
    return false;
}

bool registration_is_explained(CheckContext *cx, Map *known, const Registration *registration)
{
    Str key = str_format(cx->scratch, "%.*s %.*s", STR_ARG(registration->family),
                         STR_ARG(registration->path));
    if (!map_has(known, key))
        map_put(cx->scratch, known, key,
                any_overload_is_explained(cx, registration) ? registration : NULL);
    return map_get(known, key);
}
