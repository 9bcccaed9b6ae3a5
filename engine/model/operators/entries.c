#include "engine/model/operators/entries.h"

typedef struct {
    Map operators;     // unit to StrVec
    Map definitions;   // registration to UnitVec
    Map registrations; // unit to RegistrationVec
} Cache;

static void *build_cache(Codebase *codebase)
{
    return NEW(codebase->arena, Cache);
}

static bool is_python(const Unit *unit)
{
    return unit->node->tree->language == LANG_PYTHON;
}

StrVec unit_operators(Codebase *codebase, const Unit *unit)
{
    Cache *cache = codebase_model(codebase, build_cache);
    StrVec *names = map_get_pointer(&cache->operators, unit);
    if (names)
        return *names;
    names = NEW(codebase->arena, StrVec);
    map_put_pointer(codebase->arena, &cache->operators, unit, names);
    if (unit->name.len && unit->node->kind != NODE_IMPORT_NAME)
        *names = is_python(unit) ? python_unit_operators(codebase, unit)
                                 : cpp_unit_operators(codebase, unit);
    return *names;
}

UnitVec registration_units(Codebase *codebase, Registration *registration)
{
    Cache *cache = codebase_model(codebase, build_cache);
    UnitVec *units = map_get_pointer(&cache->definitions, registration);
    if (units)
        return *units;
    units = NEW(codebase->arena, UnitVec);
    *units = registration->python ? python_registration_units(codebase, registration)
                                  : cpp_registration_units(codebase, registration);
    map_put_pointer(codebase->arena, &cache->definitions, registration, units);
    const Unit *first = units->count ? units->items[0] : NULL;
    if (node_is(registration->callable.node, NODE_LAMBDA)
        || node_is(registration->callable.node, NODE_FUNCTION))
        registration->function = registration->callable;
    else if (first && first->node->kind == NODE_FUNCTION
             && (registration->function_name.len || !registration->callable.node))
        registration->function = (Site){first->path, first->node};
    return *units;
}

RegistrationVec unit_registrations(Codebase *codebase, const Unit *unit)
{
    Cache *cache = codebase_model(codebase, build_cache);
    RegistrationVec *found = map_get_pointer(&cache->registrations, unit);
    if (!found) {
        found = NEW(codebase->arena, RegistrationVec);
        *found = is_python(unit) ? python_unit_registrations(codebase, unit)
                                 : cpp_unit_registrations(codebase, unit);
        map_put_pointer(codebase->arena, &cache->registrations, unit, found);
    }
    return *found;
}

bool unit_registers(Codebase *codebase, const Unit *unit)
{
    RegistrationVec registrations = registry_in_file(codebase, unit->path);
    FOR_EACH(each, registrations) {
        if (node_contains(unit->node, (*each)->node))
            return true;
    }
    return false;
}

static void add_if_entry(Codebase *codebase, UnitVec *entries, UnitVec candidates, Str name)
{
    FOR_EACH(unit, candidates) {
        if (strvec_has(unit_operators(codebase, *unit), name))
            units_add_once(codebase->arena, entries, *unit);
    }
}

UnitVec operator_entry_units(Codebase *codebase, Str name)
{
    UnitVec entries = {0};
    RegistrationVec registrations = registry_of_family(codebase, name);
    FOR_EACH(each, registrations) {
        if (!registration_binds_operator(codebase, *each))
            continue;
        UnitVec units = registration_units(codebase, *each);
        FOR_EACH(unit, units)
            units_add_once(codebase->arena, &entries, *unit);
    }
    StrVec modules = python_files_of_operator(codebase, name);
    FOR_EACH(path, modules)
        add_if_entry(codebase, &entries, unit_file(codebase, *path)->units, name);
    add_if_entry(codebase, &entries, cpp_entry_candidates(codebase, name), name);
    return entries;
}

static bool has_form(Codebase *codebase, NamedForm form)
{
    SchemaVec schemas = aten_family(codebase_aten(codebase), form.family);
    FOR_EACH(schema, schemas) {
        if ((*schema)->is_in_place == form.is_in_place && (*schema)->is_out == form.is_out)
            return true;
    }
    return false;
}

NamedForm form_named(Codebase *codebase, Str function_name)
{
    Str base = str_without_suffix(function_name, S("_out"));
    NamedForm form = {.family = schema_family_of(codebase->arena, base)};
    form.is_in_place = !str_eq(form.family, base);
    form.is_out = base.len < function_name.len;
    return has_form(codebase, form) ? form : (NamedForm){0};
}
