// Runs a Python back end's registration code in the abstract: loops, tables, helpers, decorators.
#include "engine/base/map.h"
#include "engine/model/operators/python_call.h"

enum {
    DEEPEST_CALL = 8,
    MOST_VISITS = 4000000,
};

// A top-level function that registers, itself or through others.
typedef struct {
    Site site;
    bool is_called;
} Helper;

typedef struct {
    Codebase *codebase;
    const Backend *backend;
    StrVec paths;
    Map helpers; // by name
    RegistrationVec found;
    size_t visits;
} Reader;

typedef struct {
    Constant here; // the file and the bindings
    NodeVec route;
    bool is_overriding;
    Site decorated; // what the helper that is running was put above
} Frame;

static void visit(Reader *reader, Frame frame, const Node *node);

static Helper *called_helper(const Reader *reader, const Node *node)
{
    if (node->kind == NODE_CALL)
        return map_get(&reader->helpers, call_name(node));
    return node->role == ROLE_DECORATOR ? map_get(&reader->helpers, node->name) : NULL;
}

static bool registers(const Reader *reader, const Node *root)
{
    FOR_DESCENDANT(node, root) {
        if (python_call_registers(reader->codebase, node) || called_helper(reader, node))
            return true;
    }
    return false;
}

static Frame frame_through(const Reader *reader, Frame frame, const Node *call)
{
    frame.route.capacity = frame.route.count; // so that the caller's route is copied, not changed
    VEC_PUSH(reader->codebase->arena, &frame.route, call);
    return frame;
}

static Registration draft_of(const Reader *reader, Frame frame)
{
    return (Registration){
        .backend = reader->backend->name,
        .form = REGISTERED_IN_PYTHON,
        .python = reader->backend,
        .route = {frame.route.items, frame.route.count, frame.route.count},
        .is_overriding = frame.is_overriding,
    };
}

// The function below a decorator, or the argument of `decorator(...)(function)`.
static Site decorated_by(const Reader *reader, Frame frame, const Node *call)
{
    if (call->role == ROLE_DECORATOR)
        return (Site){frame.here.site.path, call->parent};
    const Node *argument = call->role == ROLE_CALLEE ? call_argument(call->parent, 0) : NULL;
    return constant_substitute(reader->codebase, constant_beside(frame.here, argument)).site;
}

static const Binding *bind_parameters(const Reader *reader, Frame frame, const Node *call,
                                      Site helper)
{
    const Binding *bindings = NULL;
    size_t position = 0;
    FOR_ROLE(parameter, helper.node, ROLE_PARAMETER) {
        const Node *given = call_keyword(call, parameter->name);
        if (!given && !node_has(parameter, FLAG_KEYWORD_ONLY))
            given = call_argument(call, position++);
        Constant value = constant_beside(frame.here, given);
        if (!given && call->kind != NODE_CALL && position == 1)
            value = (Constant){decorated_by(reader, frame, call)};
        else if (!given)
            value = (Constant){{helper.path, node_child(parameter, ROLE_VALUE)}};
        if (value.site.node && !node_has(parameter, FLAG_VARIADIC))
            bindings = constant_bind(reader->codebase, bindings, parameter, value);
    }
    return bindings;
}

static void visit_body(Reader *reader, Frame frame, const Node *function)
{
    frame.is_overriding |= setting_lists(reader->backend->overriding_functions, "", function->name);
    visit(reader, frame, node_child(function, ROLE_BODY));
}

static void call_helper(Reader *reader, Frame frame, const Node *call, const Helper *helper)
{
    if (frame.route.count >= DEEPEST_CALL)
        return;
    Frame inner = frame_through(reader, frame, call);
    inner.here = (Constant){helper->site, bind_parameters(reader, frame, call, helper->site)};
    inner.decorated = decorated_by(reader, frame, call);
    visit_body(reader, inner, helper->site.node);
}

static void visit_function(Reader *reader, Frame frame, const Node *function)
{
    FOR_ROLE(decorator, function, ROLE_DECORATOR)
        visit(reader, frame, decorator);
    const Helper *helper = map_get(&reader->helpers, function->name);
    if (helper && helper->site.node == function && helper->is_called)
        return;
    if (frame.decorated.node)
        frame.here.bindings =
            constant_bind(reader->codebase, frame.here.bindings,
                          node_child(function, ROLE_PARAMETER), (Constant){frame.decorated});
    visit_body(reader, frame, function);
}

// A table that is not wholly known gets one more round with its variables unknown.
static void visit_loop(Reader *reader, Frame frame, const Node *loop)
{
    const Node *body = node_child(loop, ROLE_BODY);
    ConstantVec items = {0};
    Constant table = constant_beside(frame.here, node_child(loop, ROLE_VALUE));
    bool is_known = constant_items(&items, reader->codebase, table);
    FOR_EACH(item, items) {
        Frame round = frame;
        round.here.bindings = constant_bind(reader->codebase, frame.here.bindings,
                                            node_child(loop, ROLE_TARGET), *item);
        visit(reader, round, body);
    }
    if (!is_known)
        visit(reader, frame, body);
}

static void add_call(Reader *reader, Frame frame, const Node *call)
{
    Registration draft = draft_of(reader, frame_through(reader, frame, call));
    Registration *registration =
        python_call_registration(reader->codebase, draft, constant_beside(frame.here, call),
                                 decorated_by(reader, frame, call));
    VEC_PUSH(reader->codebase->arena, &reader->found, registration);
}

static bool add_row(Reader *reader, Frame frame, const Node *node)
{
    if (!reader->backend->has_tables)
        return false;
    Registration *registration = python_row_registration(reader->codebase, draft_of(reader, frame),
                                                         (Site){frame.here.site.path, node});
    if (registration)
        VEC_PUSH(reader->codebase->arena, &reader->found, registration);
    return registration;
}

static void visit(Reader *reader, Frame frame, const Node *node)
{
    if (!node || ++reader->visits > MOST_VISITS || add_row(reader, frame, node))
        return;
    const Helper *helper = called_helper(reader, node);
    if (python_call_registers(reader->codebase, node)) {
        add_call(reader, frame, node);
    } else if (helper) {
        call_helper(reader, frame, node, helper);
    } else if (node->kind == NODE_FUNCTION) {
        visit_function(reader, frame, node);
    } else if (node->kind == NODE_FOR_EACH && registers(reader, node)) {
        visit_loop(reader, frame, node);
    } else {
        FOR_CHILD(child, node)
            visit(reader, frame, child);
    }
}

static const Node *root_of(const Reader *reader, Str path)
{
    const Tree *tree = codebase_tree(reader->codebase, path);
    return tree ? tree->root : NULL;
}

// Adds the functions of known files that register, and the files that use those.
static bool find_more_helpers(Reader *reader, FileSet *registries)
{
    Arena *arena = reader->codebase->arena;
    size_t known_helpers = reader->helpers.entries.count;
    for (size_t i = 0; i < reader->paths.count; i++) {
        FOR_CHILD(function, root_of(reader, reader->paths.items[i])) {
            if (function->kind != NODE_FUNCTION || map_has(&reader->helpers, function->name)
                || !registers(reader, node_child(function, ROLE_BODY)))
                continue;
            Helper *helper = NEW(arena, Helper);
            helper->site = (Site){reader->paths.items[i], function};
            map_put(arena, &reader->helpers, function->name, helper);
            StrVec users = file_set_with_word(registries, function->name);
            FOR_EACH(user, users)
                strvec_add_once(arena, &reader->paths, *user);
        }
    }
    return reader->helpers.entries.count > known_helpers;
}

static void mark_called_helpers(Reader *reader, const Node *root)
{
    FOR_DESCENDANT(node, root) {
        Helper *helper = called_helper(reader, node);
        if (helper && !node_contains(helper->site.node, node))
            helper->is_called = true;
    }
}

static StrVec registering_files(Codebase *codebase, const Backend *backend, FileSet *registries)
{
    StrVec paths = file_set_paths(registries);
    paths.capacity = paths.count;
    if (backend->has_tables)
        return paths;
    StrVec needles = {0};
    StrVec markers = setting_texts(layout_of(codebase)->settings, "python.markers");
    FOR_EACH(marker, markers)
        VEC_PUSH(codebase->arena, &needles, str_concat(codebase->arena, *marker, S("(")));
    return file_set_with_any(registries, needles);
}

RegistrationVec read_python_registrations(Codebase *codebase, const Backend *backend)
{
    FileSet *registries = file_set(codebase, backend->registries, LANG_PYTHON);
    Reader reader = {codebase, backend, registering_files(codebase, backend, registries)};
    for (unsigned round = 0; round < DEEPEST_CALL && !backend->has_tables; round++) {
        if (!find_more_helpers(&reader, registries))
            break;
    }
    FOR_EACH(path, reader.paths)
        mark_called_helpers(&reader, root_of(&reader, *path));
    FOR_EACH(path, reader.paths)
        visit(&reader, (Frame){.here = {{*path}}}, root_of(&reader, *path));
    if (reader.visits > MOST_VISITS) {
        Registration rest = draft_of(&reader, (Frame){0});
        rest.path = reader.paths.items[0];
        VEC_PUSH(codebase->arena, &reader.found, registration_new(codebase, rest, S("")));
    }
    return reader.found;
}
