#include "engine/model/integration/links.h"

#include "engine/base/path.h"
#include "engine/model/integration/doubts.h"
#include "engine/model/integration/scope.h"
#include "engine/model/operators/differences.h"
#include "engine/model/operators/entries.h"
#include "engine/model/operators/parts.h"
#include "engine/model/python/import_path.h"
#include "engine/model/python/module.h"
#include "engine/model/python/names.h"

typedef struct {
    Codebase *codebase;
    Map names; // those whose meaning the change may have altered
    Map files; // those that may mention them
    Map seen;  // the nodes of `links`
    LinkVec links;
} Search;

static void add_name(Search *search, Str path, Str name)
{
    StrVec aliases = python_aliases(search->codebase, path, name);
    FOR_EACH(alias, aliases)
        map_put(search->codebase->arena, &search->names, *alias, NULL);
}

static void add_keys_missing_from(Search *search, Str path, const Map *own, const Map *other)
{
    FOR_EACH(entry, own->entries) {
        if (!other || !map_has(other, entry->key))
            add_name(search, path, entry->key);
    }
}

// The names that `own` binds or exports and `other` does not; all of them if there is no `other`.
static void add_module_names(Search *search, Str path, const PythonModule *own,
                             const PythonModule *other)
{
    if (!own)
        return;
    bool is_comparable = other && other->has_export_list == own->has_export_list;
    add_keys_missing_from(search, path, &own->vars, is_comparable ? &other->vars : NULL);
    add_keys_missing_from(search, path, &own->exports, is_comparable ? &other->exports : NULL);
}

static void add_changed_file(Search *search, const Revisions *revisions, const ChangedFile *file)
{
    Codebase *side = search->codebase;
    Str path = side == revisions->head ? file->path : file->old_path;
    if (!layout_backend(side, file->path) && !layout_backend(side, file->old_path))
        return;
    const PythonModule *before = python_module(revisions->base, file->old_path);
    const PythonModule *after = python_module(revisions->head, file->path);
    bool is_same_module = before && after && str_eq(file->path, file->old_path);
    add_module_names(search, path, before, is_same_module ? after : NULL);
    add_module_names(search, path, after, is_same_module ? before : NULL);
    if (!is_same_module)
        add_name(search, path, path_stem(before ? file->old_path : file->path));
    map_put(side->arena, &search->files, path, NULL);
    StrVec users = before ? file_users(revisions->base, file->old_path) : (StrVec){0};
    FOR_EACH(user, users)
        map_put(side->arena, &search->files, *user, NULL);
}

// An import that is added, removed or pointed elsewhere; for `*`, all that it brings.
static void add_changed_imports(Search *search, const Revisions *revisions, Codebase *side)
{
    FOR_EACH(each, difference_of(revisions, side)->units) {
        const Unit *unit = *each;
        if (unit->node->kind != NODE_IMPORT_NAME)
            continue;
        add_name(search, unit->path, unit->node->name);
        if (!str_is(unit->node->name, "*"))
            continue;
        Str source = python_module_path(side, unit->path, unit->node->parent->name);
        add_module_names(search, unit->path, source.len ? python_module(side, source) : NULL, NULL);
    }
}

// The export file of the back end that `user` imports with `*`; empty if there is none.
static Str starred_export_file(Codebase *codebase, const Backend *backend, Str user)
{
    const PythonModule *module = python_module(codebase, user);
    for (size_t i = 0; module && i < module->star_imports.count; i++) {
        Str source =
            python_module_path(codebase, user, module->star_imports.items[i]->parent->name);
        if (source.len && setting_selects(backend->exports, "", source))
            return source;
    }
    return S("");
}

static Link describe_missing(Codebase *codebase, Link link)
{
    const Backend *backend = layout_backend(codebase, link.site.path);
    const Unit *function = backend ? python_function_named(codebase, backend, link.name) : NULL;
    if (function)
        link.definition = (Site){function->path, function->node};
    if (!snapshot_has(codebase->snapshot, link.module)) {
        link.state = LINK_NO_MODULE;
    } else if (doubt_about_module(codebase, link.module, link.name).path.len) {
        link.state = LINK_UNKNOWN;
    } else if (!function) {
        link.state = LINK_NOT_DEFINED;
    } else if (!str_eq(link.module, link.site.path)) {
        link.state = LINK_NOT_EXPORTED;
    } else {
        Str hiding = starred_export_file(codebase, backend, link.site.path);
        link.state = hiding.len ? LINK_NOT_EXPORTED : LINK_NOT_IMPORTED;
        link.module = hiding.len ? hiding : link.module;
    }
    return link;
}

static void add_link(Search *search, Link link)
{
    if (link.state != LINK_HOLDS && map_get_pointer(&search->seen, link.site.node))
        return;
    if (link.state != LINK_HOLDS)
        map_put_pointer(search->codebase->arena, &search->seen, link.site.node, link.site.node);
    VEC_PUSH(search->codebase->arena, &search->links, link);
}

static void add_if_missing(Search *search, PythonTarget target, Site site)
{
    if (target.found != PYTHON_MISSING)
        return;
    Link link = {.site = target.site.node ? target.site : site,
                 .name = target.name,
                 .module = target.missing_from};
    add_link(search, describe_missing(search->codebase, link));
}

static void follow_star(Search *search, Site star)
{
    Codebase *codebase = search->codebase;
    Str stem = {0};
    if (!python_module_stem(&stem, codebase, star.path, star.node->parent->name)
        || python_stem_file(codebase, stem).len || snapshot_has(codebase->snapshot, stem)
        || python_stem_may_be_built(codebase, stem))
        return;
    Str module = str_concat(codebase->arena, stem, S(".py"));
    add_link(search, (Link){LINK_NO_MODULE, star, star.node->name, module});
}

static void follow_file(Search *search, Str path)
{
    Codebase *codebase = search->codebase;
    const PythonModule *module = python_module(codebase, path);
    if (!module)
        return;
    FOR_EACH(each, unit_file(codebase, path)->units) {
        Site site = {path, (*each)->node};
        // An import in a `try` is allowed to fail.
        if (site.node->kind != NODE_IMPORT_NAME || node_enclosing(site.node, NODE_TRY))
            continue;
        if (str_is(site.node->name, "*"))
            follow_star(search, site);
        else if (map_has(&search->names, name_last_part(site.node->name)))
            add_if_missing(search, python_resolve(codebase, path, site.node), site);
    }
    FOR_EACH(export, module->exports.entries) {
        if (map_has(&search->names, export->key))
            add_if_missing(search, python_resolve_in_module(codebase, path, export->key),
                           (Site){path, export->value});
    }
}

// `getattr(ops, "cos")` is followed as `ops.cos` is.
static PythonTarget resolve_function(Codebase *codebase, const Registration *registration)
{
    Site callable = registration->callable;
    if (!str_is(call_name(callable.node), "getattr"))
        return python_resolve(codebase, callable.path, callable.node);
    PythonTarget owner = python_resolve(codebase, callable.path, call_argument(callable.node, 0));
    if (owner.found != PYTHON_MODULE)
        return (PythonTarget){.found = PYTHON_UNKNOWN};
    return python_resolve_in_module(codebase, owner.site.path, registration->function_name);
}

// An import under `if TYPE_CHECKING:` that nothing makes up for at run time.
static bool is_only_for_type_checkers(Codebase *codebase, Site import)
{
    const Node *arm = import.node->parent->parent;
    Str condition = node_name(node_child(arm->parent, ROLE_CONDITION));
    const PythonModule *module = python_module(codebase, import.path);
    return arm->role == ROLE_BODY && str_is(condition, "TYPE_CHECKING") && import.node->var
           && python_binding_count(import.node->var) == 1 && !module->star_imports.count
           && !python_module_is_dynamic(codebase, import.path);
}

static PythonTarget at_run_time(Codebase *codebase, PythonTarget target)
{
    FOR_EACH(import, target.links) {
        if (is_only_for_type_checkers(codebase, *import))
            return (PythonTarget){PYTHON_MISSING, *import, target.name, import->path};
    }
    return target;
}

static void follow_function(Search *search, const Registration *registration, PythonTarget target,
                            Site use)
{
    Codebase *codebase = search->codebase;
    target = at_run_time(codebase, target);
    Link link = {.site = use, .name = target.name, .registration = registration};
    // A package that does not export `cos` gives its module `cos` instead, which cannot be called.
    if (target.found == PYTHON_MODULE) {
        // A module may well be the argument of a call that picks a function from it.
        if (!registration->function_name.len
            && !python_function_named(codebase, registration->python, target.name))
            return;
        link.module = python_stem_file(codebase, path_folder(python_file_stem(target.site.path)));
        add_link(search, describe_missing(codebase, link));
    } else if (target.found == PYTHON_MISSING) {
        add_if_missing(search, target, use);
    } else if (target.found == PYTHON_DEFINED) {
        link.definition = target.site;
        add_link(search, link);
    } else if (target.found == PYTHON_UNKNOWN && registration->function_name.len) {
        link.state = LINK_UNKNOWN;
        link.name = registration->function_name;
        add_link(search, link);
    }
}

static void follow_registration(Search *search, const Registration *registration)
{
    Codebase *codebase = search->codebase;
    Site callable = registration->callable;
    if (!registration->python || !callable.node || registration->purpose == PURPOSE_DECLARATION)
        return;
    if (callable.node->kind == NODE_FUNCTION) {
        add_link(search, (Link){LINK_HOLDS, callable, callable.node->name, .definition = callable,
                                .registration = registration});
        return;
    }
    if (registration->function_name.len) {
        Site use = callable.node->kind == NODE_CALL ? (Site){registration->path, registration->node}
                                                    : callable;
        follow_function(search, registration, resolve_function(codebase, registration), use);
        return;
    }
    // `partial(f, ...)` or a lambda: each name in it that is no local must exist.
    FOR_DESCENDANT(node, callable.node) {
        bool is_local = node->var && node->var->scope->kind != NODE_FILE;
        if (node->kind == NODE_NAME && node->role != ROLE_OBJECT && !is_local)
            follow_function(search, registration, python_resolve(codebase, callable.path, node),
                            (Site){callable.path, node});
    }
}

static void follow_registrations(Search *search, const Revisions *revisions)
{
    Codebase *side = search->codebase;
    Map followed = {0};
    RegistrationVec registrations = concerned_registrations(revisions, side);
    FOR_EACH(name, search->names.entries) {
        RegistrationVec naming = registry_naming(side, name->key);
        FOR_EACH(each, naming)
            VEC_PUSH(side->arena, &registrations, *each);
    }
    FOR_EACH(each, registrations) {
        if (!map_get_pointer(&followed, *each))
            follow_registration(search, *each);
        map_put_pointer(side->arena, &followed, *each, *each);
    }
}

LinkVec concerned_links(const Revisions *revisions, Codebase *side)
{
    Search search = {side};
    if (!layout_of(side)->backends.count)
        return search.links;
    FOR_EACH(file, revisions->change->files)
        add_changed_file(&search, revisions, file);
    add_changed_imports(&search, revisions, revisions->base);
    add_changed_imports(&search, revisions, revisions->head);
    follow_registrations(&search, revisions);
    StrVec paths = {0};
    FOR_EACH(file, search.files.entries) {
        if (layout_backend(side, file->key))
            VEC_PUSH(side->arena, &paths, file->key);
    }
    codebase_prefetch(side, paths);
    FOR_EACH(path, paths)
        follow_file(&search, *path);
    return search.links;
}
