#include "engine/model/operators/differences.h"

#include "engine/model/operators/registry.h"

typedef struct {
    const Change *change; // what it was worked out for
    Difference difference;
} Cache;

static void *build_cache(Codebase *codebase)
{
    return NEW(codebase->arena, Cache);
}

// Empty if the file is not on that side, or is none of the layout's.
static Str path_on(const Revisions *revisions, Codebase *side, const ChangedFile *file)
{
    Str path = file->old_path;
    if (side == revisions->head)
        path = file->kind == FILE_DELETED ? S("") : file->path;
    return path.len && !file->is_link && layout_covers(side, path) ? path : S("");
}

static Str unit_key(Arena *arena, const Unit *unit)
{
    uint64_t *hash = NEW(arena, uint64_t);
    *hash = code_hash(unit->node);
    return (Str){(const char *)hash, sizeof *hash};
}

static void add_units(UnitVec *units, Codebase *side, Str path, const UnitFile *other)
{
    Map known = {0};
    FOR_EACH(unit, other->units)
        map_put(side->arena, &known, unit_key(side->arena, *unit), *unit);
    FOR_EACH(unit, unit_file(side, path)->units) {
        if (!map_has(&known, unit_key(side->arena, *unit)))
            VEC_PUSH(side->arena, units, *unit);
    }
}

static Str registration_key(Arena *arena, const Registration *registration)
{
    uint64_t rest = registration->options_hash + registration->purpose;
    if (!registration->function_name.len)
        rest += code_hash(registration->callable.node);
    Str arguments = registration->declared
                        ? schema_arguments_text(arena, registration->declared->arguments)
                        : S("");
    return str_format(arena, "%.*s %.*s::%.*s(%.*s) %.*s %.*s %d %llx",
                      STR_ARG(registration->backend), STR_ARG(registration->library),
                      STR_ARG(registration->schema), STR_ARG(arguments), STR_ARG(registration->key),
                      STR_ARG(registration->function_name), registration->is_autograd,
                      (unsigned long long)rest);
}

// A constant or helper in one Python file can change what another registers, so all are compared.
static RegistrationVec comparable_registrations(const Revisions *revisions, Codebase *side)
{
    RegistrationVec found = {0};
    bool has_listed = false;
    FOR_EACH(file, revisions->change->files) {
        Str path = path_on(revisions, side, file);
        has_listed |= layout_backend(side, file->path) || layout_is_list(side, file->path)
                      || layout_is_list(side, file->old_path);
        if (!path.len || !layout_is_cpp_source(side, path))
            continue;
        RegistrationVec in_file = registry_in_file(side, path);
        FOR_EACH(each, in_file)
            VEC_PUSH(side->arena, &found, *each);
    }
    RegistrationVec listed = has_listed ? registry_all_listed(side) : (RegistrationVec){0};
    FOR_EACH(each, listed)
        VEC_PUSH(side->arena, &found, *each);
    return found;
}

static RegistrationVec unmatched_registrations(Arena *arena, RegistrationVec own,
                                               RegistrationVec other)
{
    Map spare = {0};
    FOR_EACH(each, other) {
        RegistrationVec *equal = map_list(arena, &spare, registration_key(arena, *each));
        VEC_PUSH(arena, equal, *each);
    }
    RegistrationVec unmatched = {0};
    FOR_EACH(each, own) {
        RegistrationVec *equal = map_get(&spare, registration_key(arena, *each));
        if (equal && equal->count)
            equal->count--;
        else
            VEC_PUSH(arena, &unmatched, *each);
    }
    return unmatched;
}

const Difference *difference_of(const Revisions *revisions, Codebase *side)
{
    Cache *cache = codebase_model(side, build_cache);
    Difference *difference = &cache->difference;
    if (cache->change == revisions->change)
        return difference;
    *cache = (Cache){revisions->change};
    if (snapshot_is_partial(side->snapshot))
        return difference;
    Codebase *other = side == revisions->head ? revisions->base : revisions->head;
    FOR_EACH(file, revisions->change->files) {
        Str path = path_on(revisions, side, file);
        if (!path.len)
            continue;
        VEC_PUSH(side->arena, &difference->paths, path);
        if (!layout_is_list(side, path))
            add_units(&difference->units, side, path,
                      unit_file(other, path_on(revisions, other, file)));
    }
    difference->registrations =
        unmatched_registrations(side->arena, comparable_registrations(revisions, side),
                                comparable_registrations(revisions, other));
    return difference;
}
