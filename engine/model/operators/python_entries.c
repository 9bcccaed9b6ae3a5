// The entries of operators that are written in Python.
#include "engine/base/path.h"
#include "engine/model/operators/entries.h"
#include "engine/model/operators/parts.h"
#include "engine/model/python/module.h"
#include "engine/model/python/names.h"

enum {
    MOST_ALIASES = 32,
};

bool python_is_decorated(Codebase *codebase, const Node *function, const char *setting_path)
{
    const Yaml *settings = setting(layout_of(codebase)->settings, "python");
    FOR_ROLE(decorator, function, ROLE_DECORATOR) {
        Str name = decorator->kind == NODE_CALL ? call_name(decorator) : decorator->name;
        if (setting_lists(settings, setting_path, name))
            return true;
    }
    return false;
}

// Indexes `import a as b`, `b = a` and `b = wrap(a)` under `a`.
static void index_renames(Codebase *codebase, Map *renames, Str path)
{
    UnitVec units = unit_file(codebase, path)->units;
    FOR_EACH(each, units) {
        const Unit *unit = *each;
        if (unit->node->kind != NODE_IMPORT_NAME && unit->node->kind != NODE_EXPRESSION)
            continue;
        const Node *value = node_child(unit->node->first_child, ROLE_VALUE);
        value = node_is(value, NODE_CALL) ? call_argument(value, 0) : value;
        Str old = unit->node->kind == NODE_IMPORT_NAME ? unit->node->name : node_name(value);
        if (old.len && unit->name.len && !str_eq(old, unit->name))
            strvec_add_once(codebase->arena, map_list(codebase->arena, renames, old), unit->name);
    }
}

static void *build_renames(Codebase *codebase)
{
    StrVec paths = {0};
    RegistrationVec registrations = registry_all_listed(codebase);
    FOR_EACH(each, registrations) {
        if ((*each)->python && (*each)->callable.node)
            strvec_add_once(codebase->arena, &paths, (*each)->callable.path);
    }
    FOR_EACH(backend, layout_of(codebase)->backends) {
        StrVec exports = codebase_files(codebase, backend->exports, "");
        FOR_EACH(path, exports)
            strvec_add_once(codebase->arena, &paths, *path);
    }
    Map *renames = NEW(codebase->arena, Map);
    FOR_EACH(path, paths)
        index_renames(codebase, renames, *path);
    return renames;
}

StrVec python_aliases(Codebase *codebase, Str path, Str name)
{
    const Map *renames = codebase_model(codebase, build_renames);
    StrVec names = {0};
    VEC_PUSH(codebase->arena, &names, name);
    for (size_t i = 0; i < names.count && i < MOST_ALIASES; i++) {
        const StrVec *others = map_get(renames, names.items[i]);
        for (size_t k = 0; others && k < others->count; k++)
            strvec_add_once(codebase->arena, &names, others->items[k]);
        UnitVec users = units_mentioning(unit_file(codebase, path), names.items[i]);
        FOR_EACH(user, users) {
            if ((*user)->node->kind == NODE_EXPRESSION && (*user)->name.len)
                strvec_add_once(codebase->arena, &names, (*user)->name);
        }
    }
    return names;
}

static StrVec modules_defining(Codebase *codebase, const Backend *backend, Str name)
{
    FileSet *kernels = file_set(codebase, backend->kernels, LANG_PYTHON);
    return file_set_with_word(kernels, str_concat(codebase->arena, S("def "), name));
}

const Unit *python_function_named(Codebase *codebase, const Backend *backend, Str name)
{
    StrVec paths = modules_defining(codebase, backend, name);
    FOR_EACH(path, paths) {
        UnitVec units = units_named(unit_file(codebase, *path), name);
        if (units.count && VEC_LAST(units)->node->kind == NODE_FUNCTION)
            return VEC_LAST(units);
    }
    return NULL;
}

static const Unit *unit_of_name(Codebase *codebase, const Registration *registration, Site name)
{
    PythonTarget target = python_resolve(codebase, name.path, name.node);
    if (target.found == PYTHON_DEFINED) {
        const Unit *unit = unit_at(codebase, target.site);
        bool is_top_level = !node_function(target.site.node);
        return is_top_level && !file_is_utility(codebase, target.site.path) ? unit : NULL;
    }
    bool is_builtin = target.found == PYTHON_EXTERNAL && !str_contains(target.name, S("."));
    if (target.found == PYTHON_MODULE || target.found == PYTHON_MISSING
        || target.found == PYTHON_UNKNOWN || is_builtin)
        return python_function_named(codebase, registration->python,
                                     target.found == PYTHON_MISSING ? target.name
                                                                    : name.node->name);
    return NULL;
}

UnitVec python_registration_units(Codebase *codebase, const Registration *registration)
{
    UnitVec units = {0};
    const Node *callable = registration->callable.node;
    if (node_is(callable, NODE_FUNCTION) && !node_function(callable)) {
        units_add_once(codebase->arena, &units, unit_at(codebase, registration->callable));
        return units;
    }
    if (registration->function_name.len
        && (node_is(callable, NODE_CALL) || node_is(callable, NODE_INDEX))) {
        units_add_once(
            codebase->arena, &units,
            python_function_named(codebase, registration->python, registration->function_name));
        return units;
    }
    FOR_DESCENDANT(node, callable) {
        bool is_parameter = node->var && node_is(node->var->declaration, NODE_PARAMETER);
        if ((node->kind == NODE_NAME || node->kind == NODE_MEMBER) && node->role != ROLE_OBJECT
            && !is_parameter)
            units_add_once(
                codebase->arena, &units,
                unit_of_name(codebase, registration, (Site){registration->callable.path, node}));
    }
    if (registration->wrapped.node)
        units_add_once(codebase->arena, &units,
                       unit_of_name(codebase, registration, registration->wrapped));
    return units;
}

RegistrationVec python_unit_registrations(Codebase *codebase, const Unit *unit)
{
    RegistrationVec found = {0};
    StrVec names = python_aliases(codebase, unit->path, unit->name);
    FOR_EACH(name, names) {
        RegistrationVec naming = registry_naming(codebase, *name);
        FOR_EACH(each, naming) {
            if (!(*each)->python || !registration_binds_operator(codebase, *each))
                continue;
            UnitVec units = registration_units(codebase, *each);
            FOR_EACH(other, units) {
                if (*other == unit)
                    VEC_PUSH(codebase->arena, &found, *each);
            }
        }
    }
    return found;
}

static bool is_exported(Codebase *codebase, const Backend *backend, const Unit *unit)
{
    StrVec exports = codebase_files(codebase, backend->exports, "");
    FOR_EACH(path, exports) {
        UnitVec imports = units_mentioning(unit_file(codebase, *path), unit->name);
        FOR_EACH(import, imports) {
            if ((*import)->node->kind == NODE_IMPORT_NAME
                && python_resolve_in_module(codebase, *path, (*import)->name).site.node
                       == unit->node)
                return true;
        }
    }
    const PythonModule *module = python_module(codebase, unit->path);
    return module && map_has(&module->exports, unit->name);
}

static bool may_be_wrapper(Codebase *codebase, const Unit *unit)
{
    return unit->node->kind == NODE_FUNCTION
           && !python_is_decorated(codebase, unit->node, "kernel_decorators");
}

// The operator that a module is about: that of its first registered or ATen-named function.
static Str module_operator(Codebase *codebase, Str path)
{
    UnitVec units = unit_file(codebase, path)->units;
    FOR_EACH(unit, units) {
        if (!may_be_wrapper(codebase, *unit))
            continue;
        RegistrationVec registrations = unit_registrations(codebase, *unit);
        if (registrations.count)
            return registrations.items[0]->family;
        Str family = form_named(codebase, (*unit)->name).family;
        if (family.len)
            return family;
    }
    return form_named(codebase, path_stem(path)).family;
}

// Whether something other than a form of `family` uses it, as one uses a helper.
static bool serves_others(Codebase *codebase, const Unit *unit, Str family)
{
    UnitVec users = unit_users(codebase, unit);
    FOR_EACH(user, users) {
        Str user_family = form_named(codebase, (*user)->name).family;
        if (!family.len || !str_eq(user_family, family))
            return true;
    }
    return false;
}

static bool has_kernel(Codebase *codebase, const Backend *backend, Str family)
{
    RegistrationVec registrations = registry_listed(codebase, family);
    FOR_EACH(each, registrations) {
        if ((*each)->python == backend)
            return true;
    }
    return false;
}

// A function that no registration names is an operator if it is presented as one.
static Str unregistered_operator(Codebase *codebase, const Backend *backend, const Unit *unit)
{
    bool is_marked = python_is_decorated(codebase, unit->node, "operator_decorators");
    NamedForm form = form_named(codebase, unit->name);
    if (form.family.len) {
        bool is_sibling = form.is_in_place && has_kernel(codebase, backend, form.family);
        if (is_marked || is_sibling)
            return form.family;
        if (!str_starts_with(unit->name, S("_")) && !serves_others(codebase, unit, form.family))
            return form.family;
        return is_exported(codebase, backend, unit) ? form.family : S("");
    }
    bool is_namesake = str_eq(unit->name, path_stem(unit->path));
    if (str_starts_with(unit->name, S("_"))
        || !(is_marked || is_exported(codebase, backend, unit)
             || (is_namesake && !serves_others(codebase, unit, S("")))))
        return S("");
    Str family = module_operator(codebase, unit->path);
    // `fill_tensor_` is a form of the `fill` beside it.
    bool is_variant = has_kernel(codebase, backend, family) && family.len
                      && str_starts_with(unit->name, str_concat(codebase->arena, family, S("_")));
    if (backend->must_register != MUST_REGISTER_ALL && !is_variant)
        return serves_others(codebase, unit, S("")) && !is_namesake ? S("") : unit->name;
    if (!is_marked && serves_others(codebase, unit, family))
        return S("");
    return family.len ? family : schema_family_of(codebase->arena, unit->name);
}

StrVec python_unit_operators(Codebase *codebase, const Unit *unit)
{
    StrVec names = {0};
    RegistrationVec registrations = unit_registrations(codebase, unit);
    FOR_EACH(each, registrations)
        strvec_add_once(codebase->arena, &names, (*each)->family);
    const Backend *backend = layout_kernel_backend(codebase, unit->path);
    if (names.count || !backend || !may_be_wrapper(codebase, unit)
        || file_is_utility(codebase, unit->path) || unit_registers(codebase, unit))
        return names;
    Str name = unregistered_operator(codebase, backend, unit);
    if (name.len)
        VEC_PUSH(codebase->arena, &names, name);
    return names;
}

StrVec python_files_of_operator(Codebase *codebase, Str name)
{
    Arena *arena = codebase->arena;
    StrVec paths = {0};
    RegistrationVec registrations = registry_listed(codebase, name);
    FOR_EACH(each, registrations) {
        UnitVec units = (*each)->python ? registration_units(codebase, *each) : (UnitVec){0};
        FOR_EACH(unit, units)
            strvec_add_once(arena, &paths, (*unit)->path);
    }
    static const char *const forms[] = {"", "_", "_out"};
    FOR_EACH(backend, layout_of(codebase)->backends) {
        StrVec modules =
            file_set_with_stem(file_set(codebase, backend->kernels, LANG_PYTHON), name);
        FOR_EACH(path, modules)
            strvec_add_once(arena, &paths, *path);
        for (size_t i = 0; i < COUNT_OF(forms); i++) {
            modules =
                modules_defining(codebase, backend, str_concat(arena, name, str_from(forms[i])));
            FOR_EACH(path, modules)
                strvec_add_once(arena, &paths, *path);
        }
    }
    return paths;
}
