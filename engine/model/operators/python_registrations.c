// Collects what a Python back end registers.
#include "engine/model/operators/python_call.h"
#include "engine/model/operators/python_helpers.h"
#include "engine/model/operators/python_tables.h"

static Registration draft_of(const Walk *walk, Frame frame)
{
    return (Registration){
        .backend = walk->backend->name,
        .form = REGISTERED_IN_PYTHON,
        .python = walk->backend,
        .route = {frame.route.items, frame.route.count, frame.route.count},
        .is_overriding = frame.is_overriding,
    };
}

static void add(Walk *walk, Registration *registration)
{
    RegistrationVec *found = walk->state;
    VEC_PUSH(walk->codebase->arena, found, registration);
}

// Stands for whatever is registered there.
static void add_unknown(Walk *walk, Frame frame, Site site)
{
    Registration draft = draft_of(walk, frame);
    draft.path = site.path;
    draft.node = site.node;
    add(walk, registration_new(walk->codebase, draft, S("")));
}

static bool is_registrar(const Walk *walk, Site site)
{
    return python_is_registrar(walk->codebase, site);
}

static bool take_call(Walk *walk, Frame frame, Constant call)
{
    const Node *node = call.site.node;
    Site callee = {call.site.path, node_child(node, ROLE_CALLEE)};
    if (!is_registrar(walk, callee) && !helper_named(walk, callee))
        return false;
    PythonArguments arguments = python_arguments(walk->codebase, call);
    if (!is_registrar(walk, arguments.callee.site))
        return false;
    Registration draft = draft_of(walk, frame_through(walk, frame, node));
    Site decorated = frame_decorated_by(walk, frame, node);
    add(walk, python_call_registration(walk->codebase, draft, &arguments, decorated));
    return true;
}

static bool take_row(Walk *walk, Frame frame, Site row)
{
    Registration *registration =
        python_row_registration(walk->codebase, draft_of(walk, frame), row);
    if (registration)
        add(walk, registration);
    return registration;
}

static bool take_registration(Walk *walk, Frame frame, const Node *node)
{
    Constant here = constant_beside(frame.here, node);
    if (walk->backend->has_tables && take_row(walk, frame, here.site))
        return true;
    if (node->kind == NODE_CALL)
        return take_call(walk, frame, here);
    // `lib.impl` is handed to code that is not followed.
    bool is_handed_on = node->role != ROLE_OBJECT && is_registrar(walk, here.site);
    if (is_handed_on)
        add_unknown(walk, frame, here.site);
    return is_handed_on;
}

static StrVec registering_files(Codebase *codebase, FileSet *files)
{
    const Yaml *settings = layout_of(codebase)->settings;
    StrVec needles = setting_texts(settings, "python.signs");
    needles.capacity = needles.count;
    StrVec markers = setting_texts(settings, "python.markers");
    FOR_EACH(marker, markers)
        VEC_PUSH(codebase->arena, &needles, str_concat(codebase->arena, *marker, S("(")));
    return file_set_with_any(files, needles);
}

static StrVec lending_files(Codebase *codebase)
{
    StrVec lenders = {0};
    StrVec paths = registering_files(codebase, layout_python_package(codebase));
    FOR_EACH(path, paths) {
        if (!layout_backend(codebase, *path))
            VEC_PUSH(codebase->arena, &lenders, *path);
    }
    return lenders;
}

RegistrationVec read_python_registrations(Codebase *codebase, const Backend *backend)
{
    FileSet *registries = file_set(codebase, backend->registries, LANG_PYTHON);
    RegistrationVec found = {0};
    Walk walk = {
        .codebase = codebase,
        .backend = backend,
        .paths = backend->has_tables ? file_set_paths(registries)
                                     : registering_files(codebase, registries),
        .lenders = lending_files(codebase),
        .is_goal = is_registrar,
        .take = take_registration,
        .amend_rows = backend->has_tables ? NULL : amend_table_rows,
        .state = &found,
    };
    if (!walk_run(&walk))
        add_unknown(&walk, (Frame){0}, (Site){walk.paths.items[0]});
    return found;
}
