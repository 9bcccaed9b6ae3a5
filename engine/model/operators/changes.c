// Which operators a change touches: guessed from what differs, then confirmed on both sides.
#include "engine/model/operators/differences.h"
#include "engine/model/operators/entries.h"
#include "engine/model/operators/parts.h"
#include "engine/model/tests/coverage.h"

typedef struct {
    const Change *change; // what it was worked out for
    OperatorChanges changes;
} Cache;

static void *build_cache(Codebase *codebase)
{
    return NEW(codebase->arena, Cache);
}

// An import that now brings another function changes what is registered under that name.
static void add_importers(StrVec *names, Codebase *side, const Unit *import)
{
    StrVec aliases = python_aliases(side, import->path, import->name);
    FOR_EACH(alias, aliases) {
        RegistrationVec naming = registry_naming(side, *alias);
        FOR_EACH(each, naming)
            VEC_PUSH(side->arena, names, (*each)->family);
    }
}

static void add_candidates(StrVec *names, const Revisions *revisions, Codebase *side)
{
    const Difference *difference = difference_of(revisions, side);
    UnitVec units = {0};
    FOR_EACH(each, difference->units) {
        const Unit *unit = *each;
        const Backend *backend = layout_backend(side, unit->path);
        if (unit->node->kind == NODE_IMPORT_NAME && backend
            && (setting_selects(backend->exports, "", unit->path)
                || registry_in_file(side, unit->path).count))
            add_importers(names, side, unit);
        VEC_PUSH(side->arena, &units, unit);
    }
    add_operators_using(names, side, units);
    FOR_EACH(each, difference->registrations) {
        StrVec served = {&(*each)->family, 1};
        if ((*each)->form == REGISTERED_AS_STUB)
            served = cpp_stub_operators(side, (*each)->schema);
        FOR_EACH(name, served)
            VEC_PUSH(side->arena, names, *name);
    }
}

static void add_if_touched(OperatorChanges *changes, const Revisions *revisions, Str name,
                           bool has_lost_test)
{
    TouchedOperator touched = {name, operator_find(revisions->head, name),
                               operator_find(revisions->base, name)};
    if (!touched.head && !touched.base)
        return;
    bool is_same =
        touched.head && touched.base && touched.head->code_hash == touched.base->code_hash;
    touched.only_lost_test = is_same;
    if (!is_same || has_lost_test)
        VEC_PUSH(revisions->head->arena, &changes->operators, touched);
}

// A kernel file that names no operator in a macro still holds the code of one.
static size_t operators_in(Codebase *codebase, Str path)
{
    if (file_is_header(codebase, path) || file_is_utility(codebase, path))
        return 0;
    size_t marked = cpp_marked_names(codebase, path).count;
    bool is_kernel_file = layout_kernel_backend(codebase, path)
                          || setting_texts(layout_of(codebase)->cpp, "stub_macros").count
                          || strvec_has(registry_library_files(codebase), path);
    return marked ? marked : is_kernel_file;
}

// Users of a shared file that uses it count too.
static SharedFile describe_shared(Codebase *codebase, Str path)
{
    SharedFile shared = {path};
    Map users = {0};
    map_put(codebase->arena, &users, path, NULL);
    for (size_t i = 0; i < users.entries.count; i++) {
        Str user = users.entries.items[i].key;
        shared.operator_count += i ? operators_in(codebase, user) : 0;
        if (i && !file_is_header(codebase, user) && !file_is_utility(codebase, user))
            continue;
        StrVec more = file_users(codebase, user);
        FOR_EACH(other, more)
            map_put(codebase->arena, &users, *other, NULL);
    }
    shared.user_count = users.entries.count - 1;
    return shared;
}

// Exports and registrations concern the operators that they name, not all users of their file.
static bool only_links_operators(Codebase *codebase, const Unit *unit)
{
    const Backend *backend = layout_backend(codebase, unit->path);
    if (!backend)
        return false;
    if (unit_registers(codebase, unit))
        return true;
    bool is_registry = registry_in_file(codebase, unit->path).count > 0;
    bool is_link = unit->node->kind == NODE_IMPORT_NAME || str_is(unit->name, "__all__");
    return is_link && (is_registry || setting_selects(backend->exports, "", unit->path));
}

static bool has_changed_code(Codebase *codebase, const Difference *difference, Str path)
{
    FOR_EACH(unit, difference->units) {
        if (str_eq((*unit)->path, path) && !only_links_operators(codebase, *unit))
            return true;
    }
    return false;
}

static void add_shared_files(OperatorChanges *changes, const Revisions *revisions)
{
    Codebase *head = revisions->head;
    const Difference *added = difference_of(revisions, head);
    const Difference *removed = difference_of(revisions, revisions->base);
    FOR_EACH(path, added->paths) {
        const ChangedFile *file = change_file(revisions->change, *path);
        if (file->kind == FILE_ADDED
            || !(has_changed_code(head, added, *path)
                 || has_changed_code(revisions->base, removed, file->old_path))
            || !file_is_shared(head, *path))
            continue;
        SharedFile shared = describe_shared(head, *path);
        if (shared.user_count)
            VEC_PUSH(head->arena, &changes->shared_files, shared);
    }
}

const OperatorChanges *operator_changes(const Revisions *revisions)
{
    Cache *cache = codebase_model(revisions->head, build_cache);
    if (cache->change == revisions->change)
        return &cache->changes;
    *cache = (Cache){revisions->change};
    if (snapshot_is_partial(revisions->head->snapshot))
        return &cache->changes;
    StrVec names = {0};
    add_candidates(&names, revisions, revisions->head);
    add_candidates(&names, revisions, revisions->base);
    StrVec losing_tests = operators_losing_tests(revisions);
    FOR_EACH(name, losing_tests)
        VEC_PUSH(revisions->head->arena, &names, *name);
    strvec_sort(&names);
    FOR_EACH(name, names) {
        if (name == names.items || !str_eq(name[-1], *name))
            add_if_touched(&cache->changes, revisions, *name, strvec_has(losing_tests, *name));
    }
    add_shared_files(&cache->changes, revisions);
    return &cache->changes;
}
