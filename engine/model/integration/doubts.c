#include "engine/model/integration/doubts.h"

#include "engine/base/path.h"
#include "engine/model/flow/shapes.h"
#include "engine/model/operators/entries.h"
#include "engine/model/operators/python_call.h"
#include "engine/model/python/module.h"
#include "engine/model/python/names.h"

enum {
    DEEPEST_STAR_IMPORT = 8,
};

static Doubt doubt_at(Site site)
{
    return (Doubt){site.path, node_line(site.node)};
}

// All nodes of these files whose name is or ends in `name`.
static SiteVec mentions_in(Codebase *codebase, FileSet *files, Str name)
{
    SiteVec mentions = {0};
    StrVec paths = file_set_with_word(files, name);
    FOR_EACH(path, paths) {
        const Tree *tree = codebase_tree(codebase, *path);
        FOR_DESCENDANT(node, tree ? tree->root : NULL) {
            if (str_eq(name_last_part(node->name), name))
                VEC_PUSH(codebase->arena, &mentions, (Site){*path, node});
        }
    }
    return mentions;
}

static bool is_used_as_value(const Node *node)
{
    return (node->kind == NODE_NAME || node->kind == NODE_MEMBER) && node->role != ROLE_CALLEE
           && node->role != ROLE_OBJECT && node->role != ROLE_TARGET && node->role != ROLE_DECORATOR
           && node->parent->role != ROLE_MACRO;
}

static bool is_in_registration(RegistrationVec registrations, const Node *node)
{
    FOR_EACH(each, registrations) {
        if (node_contains((*each)->callable.node, node) || (*each)->wrapped.node == node)
            return true;
    }
    return false;
}

static bool means_function(Codebase *codebase, Site use, const Unit *function)
{
    if (node_is_python(use.node))
        return python_resolve(codebase, use.path, use.node).site.node == function->node;
    bool is_variable = use.node->var && use.node->var->declaration->kind != NODE_FUNCTION;
    return use.node->kind == NODE_NAME && !is_variable
           && (!function->is_local || str_eq(use.path, function->path));
}

// `b = a` at the top of a module, which the search for registrations follows.
static bool is_renaming(const Node *use)
{
    return node_is_python(use) && use->parent->kind == NODE_ASSIGN && !node_function(use)
           && node_is(node_child(use->parent, ROLE_TARGET), NODE_NAME)
           && !node_enclosing(use, NODE_CLASS);
}

// The function goes into a table, a call or a macro that is no known registration.
static Doubt handed_on(Codebase *codebase, const Unit *function)
{
    bool is_python = node_is_python(function->node);
    FileSet *files = is_python ? layout_python_package(codebase) : layout_cpp_sources(codebase);
    StrVec names = {0};
    if (is_python)
        names = python_aliases(codebase, function->path, function->name);
    strvec_add_once(codebase->arena, &names, function->name);
    FOR_EACH(name, names) {
        SiteVec uses = mentions_in(codebase, files, *name);
        FOR_EACH(use, uses) {
            if (!is_used_as_value(use->node) || is_renaming(use->node)
                || !means_function(codebase, *use, function))
                continue;
            RegistrationVec known =
                is_python ? registry_all_listed(codebase) : registry_in_file(codebase, use->path);
            if (!is_in_registration(known, use->node))
                return doubt_at(*use);
        }
    }
    return (Doubt){0};
}

bool python_package_calls(Codebase *codebase, const Unit *function)
{
    SiteVec uses = mentions_in(codebase, layout_python_package(codebase), function->name);
    FOR_EACH(use, uses) {
        if (use->node->role == ROLE_CALLEE && !node_contains(function->node, use->node)
            && means_function(codebase, *use, function))
            return true;
    }
    return false;
}

static bool is_followed(Codebase *codebase, const Node *code)
{
    RegistrationVec registrations = registry_all_listed(codebase);
    FOR_EACH(each, registrations) {
        FOR_EACH(step, (*each)->route) {
            if (*step == code)
                return true;
        }
    }
    return false;
}

static bool stores_something(const Node *code)
{
    FOR_DESCENDANT(node, code) {
        bool is_entry = node->kind == NODE_INDEX && node->role == ROLE_TARGET;
        if (is_entry || (call_receiver(node) && python_method_adds(call_name(node))))
            return true;
    }
    return false;
}

// A decorator that may register the function, or keep it in a table which was not followed.
static Doubt kept_by_decorator(Codebase *codebase, const Unit *function)
{
    const Yaml *settings = setting(layout_of(codebase)->settings, "python");
    FOR_ROLE(decorator, function->node, ROLE_DECORATOR) {
        const Node *callee =
            decorator->kind == NODE_CALL ? node_child(decorator, ROLE_CALLEE) : decorator;
        if (setting_lists(settings, "operator_decorators", callee->name)
            || setting_lists(settings, "transparent_decorators", callee->name)
            || is_followed(codebase, decorator))
            continue;
        PythonTarget target = python_resolve(codebase, function->path, callee);
        if (target.found == PYTHON_UNKNOWN || target.found == PYTHON_EXTERNAL
            || (target.found == PYTHON_DEFINED && stores_something(target.site.node)))
            return doubt_at((Site){function->path, decorator});
    }
    return (Doubt){0};
}

// The operator is registered, with something that could not be traced to a plain function.
static Doubt untraced_function(Codebase *codebase, const Unit *function, Str family)
{
    if (unit_registrations(codebase, function).count)
        return (Doubt){0};
    RegistrationVec registrations = registry_listed(codebase, family);
    FOR_EACH(each, registrations) {
        Site callable = (*each)->callable;
        if ((*each)->python != layout_backend(codebase, function->path)
            || (*each)->purpose != PURPOSE_KERNEL)
            continue;
        bool is_traced = registration_units(codebase, *each).count && (*each)->function.node;
        bool dangles =
            python_resolve(codebase, callable.path, callable.node).found == PYTHON_MISSING;
        if (!is_traced && !dangles)
            return (Doubt){(*each)->path, (*each)->line};
    }
    return (Doubt){0};
}

// A file that speaks of the operator makes a registration which no back end's code leads to.
static Doubt unread_registrar(Codebase *codebase, Str family)
{
    StrVec paths = file_set_with_word(layout_python_package(codebase), family);
    FOR_EACH(path, paths) {
        const Tree *tree = layout_backend(codebase, *path) ? NULL : codebase_tree(codebase, *path);
        FOR_DESCENDANT(node, tree ? tree->root : NULL) {
            Site site = {*path, node};
            if (python_is_registrar(codebase, site) && !is_followed(codebase, node->parent))
                return doubt_at(site);
        }
    }
    return (Doubt){0};
}

Doubt doubt_about_registration(Codebase *codebase, const Unit *function, Str family)
{
    Doubt doubt = handed_on(codebase, function);
    if (doubt.path.len || !node_is_python(function->node))
        return doubt;
    doubt = kept_by_decorator(codebase, function);
    if (!doubt.path.len)
        doubt = untraced_function(codebase, function, family);
    return doubt.path.len ? doubt : unread_registrar(codebase, family);
}

// A call of a defining function from which no schema was read, unless it spells another name.
static bool may_declare(Codebase *codebase, Site call, Str family)
{
    const Node *text = call_argument(call.node, 0);
    if (node_is(text, NODE_STRING) && !node_has(text, FLAG_FORMATTED)
        && !str_contains(text->name, family))
        return false;
    RegistrationVec in_file = registry_in_file(codebase, call.path);
    FOR_EACH(each, in_file) {
        if ((*each)->schema.len && (*each)->route.count && VEC_LAST((*each)->route) == call.node)
            return false;
    }
    return true;
}

static Doubt unread_declaration(Codebase *codebase, StrVec paths, StrVec definers, Str family)
{
    FOR_EACH(path, paths) {
        const Tree *tree = codebase_tree(codebase, *path);
        FOR_DESCENDANT(node, tree ? tree->root : NULL) {
            Site call = {*path, node};
            if (strvec_has(definers, call_name(node)) && may_declare(codebase, call, family))
                return doubt_at(call);
        }
    }
    return (Doubt){0};
}

Doubt doubt_about_declaration(Codebase *codebase, const Registration *registration)
{
    Str family = registration->family;
    if (registration_is_in_aten_library(codebase, registration)) {
        bool may_be_other_library = registration->python && !registration->library.len
                                    && !aten_family(codebase_aten(codebase), family).count;
        return may_be_other_library ? (Doubt){registration->path, registration->line} : (Doubt){0};
    }
    const Layout *layout = layout_of(codebase);
    StrVec definers = setting_texts(layout->settings, "python.defining");
    StrVec paths = file_set_with_any(layout_python_package(codebase), definers);
    Doubt doubt = unread_declaration(codebase, paths, definers, family);
    if (doubt.path.len)
        return doubt;
    paths = codebase_search_word(codebase, registry_library_files(codebase), registration->library);
    return unread_declaration(codebase, paths, setting_texts(layout->cpp, "define_methods"),
                              family);
}

// A file that is not read as C++ although a source names it, such as a list for a macro.
static Doubt included_text(Codebase *codebase, Str name)
{
    StrVec paths = codebase_files(codebase, layout_of(codebase)->cpp, "sources");
    paths = codebase_search_word(codebase, paths, name);
    FOR_EACH(path, paths) {
        Str file = path_name(*path);
        if (!layout_covers(codebase, *path)
            && file_set_with_any(layout_cpp_sources(codebase), (StrVec){&file, 1}).count)
            return (Doubt){*path, 1};
    }
    return (Doubt){0};
}

// Outside functions, the name may be that of a variable, an alias, a macro or a macro's product.
Doubt doubt_about_definition(Codebase *codebase, Str name)
{
    SiteVec mentions = mentions_in(codebase, layout_cpp_sources(codebase), name);
    FOR_EACH(mention, mentions) {
        const Node *node = mention->node;
        if (node->kind != NODE_FUNCTION && node->kind != NODE_STRING
            && !node_enclosing(node, NODE_FUNCTION))
            return doubt_at(*mention);
    }
    return included_text(codebase, name);
}

static bool hides_names(Codebase *codebase, Str path, unsigned depth)
{
    const PythonModule *module = python_module(codebase, path);
    if (!module || module->tree->unknown_count || python_module_is_dynamic(codebase, path))
        return true;
    for (size_t i = 0; i < module->star_imports.count && depth < DEEPEST_STAR_IMPORT; i++) {
        Str source =
            python_module_path(codebase, path, module->star_imports.items[i]->parent->name);
        if (source.len && hides_names(codebase, source, depth + 1))
            return true;
    }
    return false;
}

static bool is_module(Codebase *codebase, Site name, Str path)
{
    PythonTarget target = python_resolve(codebase, name.path, name.node);
    return target.found == PYTHON_MODULE && str_eq(target.site.path, path);
}

Doubt doubt_about_module(Codebase *codebase, Str path, Str name)
{
    if (!python_module(codebase, path))
        return (Doubt){0};
    if (hides_names(codebase, path, 0))
        return (Doubt){path, 1};
    SiteVec setters = mentions_in(codebase, layout_python_package(codebase), S("setattr"));
    FOR_EACH(use, setters) {
        if (is_module(codebase, (Site){use->path, call_argument(use->node->parent, 0)}, path))
            return doubt_at(*use);
    }
    SiteVec members = mentions_in(codebase, layout_python_package(codebase), name);
    FOR_EACH(use, members) {
        if (use->node->role == ROLE_TARGET
            && is_module(codebase, (Site){use->path, node_child(use->node, ROLE_OBJECT)}, path))
            return doubt_at(*use);
    }
    return (Doubt){0};
}
