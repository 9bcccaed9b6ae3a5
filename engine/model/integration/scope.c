#include "engine/model/integration/scope.h"

#include "engine/model/operators/differences.h"
#include "engine/model/operators/entries.h"

static void add_families(Arena *arena, Map *families, RegistrationVec registrations)
{
    FOR_EACH(each, registrations) {
        if ((*each)->form != REGISTERED_AS_STUB && (*each)->family.len)
            map_put(arena, families, (*each)->family, NULL);
    }
}

static StrVec concerned_families(const Revisions *revisions)
{
    Arena *arena = revisions->head->arena;
    Map families = {0};
    FOR_EACH(touched, operator_changes(revisions)->operators) {
        if (!touched->only_lost_test)
            map_put(arena, &families, touched->name, NULL);
    }
    add_families(arena, &families, difference_of(revisions, revisions->head)->registrations);
    add_families(arena, &families, difference_of(revisions, revisions->base)->registrations);
    StrVec names = {0};
    FOR_EACH(entry, families.entries)
        VEC_PUSH(arena, &names, entry->key);
    strvec_sort(&names);
    return names;
}

static void add_unseen(Arena *arena, RegistrationVec *found, Map *seen, RegistrationVec more)
{
    FOR_EACH(each, more) {
        if (map_get_pointer(seen, *each))
            continue;
        map_put_pointer(arena, seen, *each, *each);
        VEC_PUSH(arena, found, *each);
    }
}

RegistrationVec concerned_registrations(const Revisions *revisions, Codebase *side)
{
    RegistrationVec found = {0};
    Map seen = {0};
    StrVec families = concerned_families(revisions);
    FOR_EACH(family, families) {
        add_unseen(side->arena, &found, &seen, registry_of_family(side, *family));
        add_unseen(side->arena, &found, &seen, cpp_stubs_of(side, *family));
    }
    add_unseen(side->arena, &found, &seen, difference_of(revisions, side)->registrations);
    return found;
}

bool registrations_share_backend(const Registration *a, const Registration *b)
{
    return str_eq(a->backend, b->backend);
}

bool registration_covers(Codebase *codebase, const Registration *registration, Str schema)
{
    if (str_eq(registration->schema, schema))
        return true;
    if (registration->form != REGISTERED_IN_LIST
        || !setting_flag(layout_of(codebase)->cpp, "out_entry_covers_all_forms"))
        return false;
    const Schema *wanted = aten_schema(codebase_aten(codebase), schema);
    return wanted && str_eq(wanted->delegate, registration->schema);
}

// By name, because each side of a change has a layout of its own.
static bool is_made_by(const Registration *registration, const Backend *backend)
{
    return backend ? str_eq(registration->backend, backend->name) : !registration->python;
}

const Registration *backend_kernel(Codebase *codebase, const Backend *backend, Str schema)
{
    RegistrationVec family =
        registry_of_family(codebase, schema_family_of(codebase->arena, schema));
    FOR_EACH(each, family) {
        if (is_made_by(*each, backend) && registration_is_for_device(*each)
            && registration_covers(codebase, *each, schema))
            return *each;
    }
    return NULL;
}

bool registration_is_new(const Revisions *revisions, const Registration *registration)
{
    RegistrationVec before = registry_of_family(revisions->base, registration->family);
    FOR_EACH(each, before) {
        if (registrations_share_backend(*each, registration)
            && (*each)->purpose == registration->purpose
            && str_eq((*each)->schema, registration->schema))
            return false;
    }
    return true;
}

static const Registration *last_made_by(RegistrationVec registrations, const Backend *backend)
{
    const Registration *last = NULL;
    FOR_EACH(each, registrations) {
        if (is_made_by(*each, backend) && (*each)->purpose == PURPOSE_KERNEL)
            last = *each;
    }
    return last;
}

const Registration *last_registration(Codebase *codebase, const Backend *backend, Str family)
{
    const Registration *own = last_made_by(registry_listed(codebase, family), backend);
    return own ? own : last_made_by(registry_all_listed(codebase), backend);
}
