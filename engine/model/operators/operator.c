#include "engine/model/operators/operator.h"

#include "engine/model/operators/entries.h"
#include "engine/model/operators/parts.h"
#include "engine/model/operators/restrictions.h"

static uint64_t registration_hash(const Registration *registration)
{
    const Str fields[] = {registration->schema, registration->key, registration->backend,
                          registration->function_name};
    uint64_t hash = HASH_START + registration->options_hash;
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        hash = str_hash(str_hash(hash, fields[i]), S(" "));
    return registration->function_name.len ? hash : hash + code_hash(registration->callable.node);
}

static void add_schema(Arena *arena, Operator *op, const Schema *schema)
{
    FOR_EACH(known, op->schemas) {
        if (str_eq((*known)->name, schema->name))
            return;
    }
    VEC_PUSH(arena, &op->schemas, schema);
}

static void add_registrations(Codebase *codebase, Operator *op)
{
    op->schemas = aten_family(codebase_aten(codebase), op->name);
    op->is_in_aten = op->schemas.count > 0;
    RegistrationVec registrations = registry_of_family(codebase, op->name);
    FOR_EACH(each, registrations) {
        if ((*each)->declared)
            add_schema(codebase->arena, op, (*each)->declared);
        if (!registration_binds_operator(codebase, *each))
            continue;
        VEC_PUSH(codebase->arena, &op->registrations, *each);
        op->code_hash += registration_hash(*each);
    }
    RegistrationVec stubs = cpp_stubs_of(codebase, op->name);
    FOR_EACH(stub, stubs)
        op->code_hash += registration_hash(*stub);
}

static void add_functions(Arena *arena, SiteVec *sites, const Unit *unit)
{
    for (const Node *node = unit->node; node;) {
        bool is_function = node->kind == NODE_FUNCTION;
        if (is_function && node_child(node, ROLE_BODY))
            VEC_PUSH(arena, sites, (Site){unit->path, node});
        node = is_function ? node_walk_past(node, unit->node) : node_walk(node, unit->node);
    }
}

static void add_code(Codebase *codebase, Operator *op, UnitVec entries)
{
    UnitVec parts = operator_parts(codebase, op->name, entries);
    FOR_EACH(part, parts) {
        add_functions(codebase->arena, &op->functions, *part);
        op->code_hash += code_hash((*part)->node);
    }
    op->restrictions = parts_restrictions(codebase, parts);
    op->dtypes = entries.count ? 0 : DTYPES_ALL;
    FOR_EACH(entry, entries) {
        add_functions(codebase->arena, &op->entries, *entry);
        if (op->dtypes != DTYPES_ALL)
            op->dtypes |= parts_allowed_dtypes(
                codebase, operator_parts(codebase, op->name, (UnitVec){entry, 1}));
    }
}

static void set_place(Codebase *codebase, Operator *op, UnitVec entries)
{
    if (!entries.count) {
        const Registration *first = op->registrations.items[0];
        op->backend = first->backend;
        op->path = first->path;
        op->line = first->line;
        return;
    }
    const Backend *backend = layout_backend(codebase, entries.items[0]->path);
    op->backend = backend ? backend->name : layout_of(codebase)->cpp_name;
    op->path = entries.items[0]->path;
    op->line = definition_line(entries.items[0]->node);
}

static const Operator *build_operator(Codebase *codebase, Str name)
{
    Operator *op = NEW(codebase->arena, Operator);
    op->name = name;
    add_registrations(codebase, op);
    UnitVec entries = operator_entry_units(codebase, name);
    if (!op->registrations.count && !entries.count)
        return NULL;
    add_code(codebase, op, entries);
    set_place(codebase, op, entries);
    return op;
}

static void *build_cache(Codebase *codebase)
{
    return NEW(codebase->arena, Map);
}

const Operator *operator_find(Codebase *codebase, Str name)
{
    Map *cache = codebase_model(codebase, build_cache);
    if (name.len && !map_has(cache, name)) {
        name = str_copy(codebase->arena, name);
        map_put(codebase->arena, cache, name, build_operator(codebase, name));
    }
    return map_get(cache, name);
}

static void add_names_in(Codebase *codebase, Map *names, StrVec paths)
{
    codebase_prefetch(codebase, paths);
    FOR_EACH(path, paths) {
        UnitVec units = unit_file(codebase, *path)->units;
        FOR_EACH(unit, units) {
            StrVec entered = unit_operators(codebase, *unit);
            FOR_EACH(name, entered)
                map_put(codebase->arena, names, *name, NULL);
        }
    }
}

static void add_registered_names(Codebase *codebase, Map *names, RegistrationVec registrations)
{
    FOR_EACH(each, registrations) {
        if (registration_binds_operator(codebase, *each))
            map_put(codebase->arena, names, (*each)->family, NULL);
    }
}

StrVec operator_names(Codebase *codebase)
{
    Map found = {0};
    add_names_in(codebase, &found, file_set_paths(layout_cpp_sources(codebase)));
    FOR_EACH(backend, layout_of(codebase)->backends)
        add_names_in(codebase, &found,
                     file_set_paths(file_set(codebase, backend->kernels, LANG_PYTHON)));
    add_registered_names(codebase, &found, registry_all_listed(codebase));
    StrVec libraries = registry_library_files(codebase);
    FOR_EACH(path, libraries)
        add_registered_names(codebase, &found, registry_in_file(codebase, *path));
    StrVec names = {0};
    FOR_EACH(entry, found.entries) {
        if (operator_find(codebase, entry->key))
            VEC_PUSH(codebase->arena, &names, entry->key);
    }
    strvec_sort(&names);
    return names;
}

bool function_implements_schema(Codebase *codebase, Site function)
{
    if (cpp_is_structured_kernel(codebase, function.node))
        return true;
    const Unit *unit = layout_covers(codebase, function.path) ? unit_at(codebase, function) : NULL;
    return unit && unit->node == function.node && unit_operators(codebase, unit).count;
}
