#include "engine/model/operators/parts.h"

#include "engine/base/path.h"
#include "engine/model/operators/entries.h"
#include "engine/model/python/names.h"

// A walk over definitions that meets each once.
typedef struct {
    Codebase *codebase;
    Arena *arena; // holds the walk, not the definitions
    UnitVec units;
    Map seen;
} Walk;

static void walk_add(Walk *walk, const Unit *unit)
{
    if (!unit || map_get_pointer(&walk->seen, unit))
        return;
    map_put_pointer(walk->arena, &walk->seen, unit, unit);
    VEC_PUSH(walk->arena, &walk->units, unit);
}

static void walk_add_all(Walk *walk, UnitVec units)
{
    FOR_EACH(unit, units)
        walk_add(walk, *unit);
}

// A question about a name has one answer for all of a file, however many overloads ask it.
static bool is_first_to_ask(Arena *arena, Map *asked, Str path, Str name, Str detail)
{
    Str parts[] = {path, name, detail};
    Str question = str_join(arena, (StrVec){parts, COUNT_OF(parts)}, S("\0"));
    if (map_has(asked, question))
        return false;
    map_put(arena, asked, question, NULL);
    return true;
}

static bool is_python(const Unit *unit)
{
    return unit->node->tree->language == LANG_PYTHON;
}

// A C++ name that many files mention belongs to no one operator.
static StrVec files_sharing_name(Codebase *codebase, Str name)
{
    StrVec paths = file_set_with_word(layout_cpp_sources(codebase), name);
    size_t most = setting_count(layout_of(codebase)->cpp, "files_per_private_name");
    return paths.count <= most ? paths : (StrVec){0};
}

static StrVec files_that_may_use(Codebase *codebase, const Unit *unit)
{
    bool is_header = file_is_header(codebase, unit->path);
    if (is_python(unit) || is_header)
        return unit->node->kind == NODE_IMPORT_NAME ? (StrVec){0}
                                                    : file_users(codebase, unit->path);
    bool is_exported = !unit->is_local && unit->node->kind == NODE_FUNCTION;
    return is_exported ? files_sharing_name(codebase, unit->name) : (StrVec){0};
}

// `Plan::run` is used wherever `Plan` is.
static Str class_of_method(const Unit *unit)
{
    if (unit->node->kind != NODE_FUNCTION || is_python(unit) || node_child(unit->node, ROLE_MACRO))
        return S("");
    Str qualifier = str_without_suffix(str_without_suffix(unit->node->name, unit->name), S("::"));
    return name_last_part(qualifier);
}

UnitVec unit_users(Codebase *codebase, const Unit *unit)
{
    Walk users = {codebase, codebase->arena};
    if (!unit->name.len)
        return users.units;
    map_put_pointer(codebase->arena, &users.seen, unit, unit);
    const UnitFile *own = unit_file(codebase, unit->path);
    walk_add_all(&users, units_mentioning(own, unit->name));
    walk_add_all(&users, units_named(own, class_of_method(unit)));
    StrVec paths = files_that_may_use(codebase, unit);
    FOR_EACH(path, paths) {
        if (codebase_has_word(codebase, *path, unit->name))
            walk_add_all(&users, units_mentioning(unit_file(codebase, *path), unit->name));
    }
    UnitVec named = {0};
    FOR_EACH(user, users.units) {
        if ((*user)->name.len)
            VEC_PUSH(codebase->arena, &named, *user);
    }
    return named;
}

void add_operators_using(StrVec *names, Codebase *codebase, UnitVec units)
{
    Arena *scratch = arena_new();
    Walk walk = {codebase, scratch};
    Map asked = {0};
    walk_add_all(&walk, units);
    for (size_t i = 0; i < walk.units.count; i++) {
        const Unit *unit = walk.units.items[i];
        StrVec operators = unit_operators(codebase, unit);
        FOR_EACH(name, operators)
            VEC_PUSH(codebase->arena, names, *name);
        Str sort = str_format(scratch, "%d %d %.*s", unit->node->kind, unit->is_local,
                              STR_ARG(class_of_method(unit)));
        if (!operators.count && !file_is_shared(codebase, unit->path)
            && is_first_to_ask(scratch, &asked, unit->path, unit->name, sort))
            walk_add_all(&walk, unit_users(codebase, unit));
    }
    arena_free(scratch);
}

static UnitVec python_meanings(Codebase *codebase, const Unit *user, const Node *mention)
{
    UnitVec units = units_named(unit_file(codebase, user->path), mention->name);
    if (mention->kind == NODE_NAME && units.count && units.items[0]->node->kind != NODE_IMPORT_NAME)
        return units;
    units = (UnitVec){0};
    PythonTarget target = python_resolve(codebase, user->path, mention);
    if (target.found == PYTHON_DEFINED && layout_backend(codebase, target.site.path))
        units_add_once(codebase->arena, &units, unit_at(codebase, target.site));
    return units;
}

static void add_methods(Walk *found, const Unit *class)
{
    UnitVec units = unit_file(found->codebase, class->path)->units;
    FOR_EACH(unit, units) {
        if (str_eq(class_of_method(*unit), class->name))
            walk_add(found, *unit);
    }
}

static void *new_header_cache(Codebase *codebase)
{
    return NEW(codebase->arena, Map);
}

// The C++ sources of the tree that a file includes.
static StrVec included_sources(Codebase *codebase, Str path)
{
    Map *cache = codebase_model(codebase, new_header_cache);
    StrVec *headers = map_get(cache, path);
    if (headers)
        return *headers;
    headers = map_list(codebase->arena, cache, path);
    const UnitFile *file = unit_file(codebase, path);
    FOR_EACH(include, file->includes) {
        Str header = codebase_included_path(codebase, path, *include);
        if (header.len && layout_is_cpp_source(codebase, header))
            VEC_PUSH(codebase->arena, headers, header);
    }
    return *headers;
}

static UnitVec cpp_meanings(Arena *scratch, Codebase *codebase, const Unit *user,
                            const Node *mention)
{
    const UnitFile *file = unit_file(codebase, user->path);
    Walk found = {codebase, scratch};
    StrVec words = str_split(scratch, mention->name, S("::"));
    FOR_EACH(word, words)
        walk_add_all(&found, units_named(file, *word));
    if (found.units.count && found.units.items[0]->node->kind == NODE_CLASS)
        add_methods(&found, found.units.items[0]);
    Str name = name_last_part(mention->name);
    if (units_named(file, name).count)
        return found.units;
    bool is_declared = map_has(&file->prototypes, name);
    StrVec headers = included_sources(codebase, user->path);
    FOR_EACH(header, headers) {
        if (!codebase_has_word(codebase, *header, name))
            continue;
        is_declared |= mention->role == ROLE_CALLEE;
        if (!file_is_shared(codebase, *header))
            walk_add_all(&found, units_named(unit_file(codebase, *header), name));
    }
    if (!is_declared || !files_sharing_name(codebase, name).count)
        return found.units;
    UnitVec definitions = cpp_definitions(codebase, name);
    FOR_EACH(unit, definitions) {
        if (!(*unit)->is_local)
            walk_add(&found, *unit);
    }
    return found.units;
}

static bool is_part(Codebase *codebase, Str name, const Unit *user, const Unit *unit)
{
    if (!str_eq(user->path, unit->path) && file_is_shared(codebase, unit->path))
        return false;
    StrVec operators = unit_operators(codebase, unit);
    return !operators.count || strvec_has(operators, name);
}

UnitVec operator_parts(Codebase *codebase, Str name, UnitVec entries)
{
    Arena *scratch = arena_new();
    Walk walk = {codebase, scratch};
    Map asked = {0};
    walk_add_all(&walk, entries);
    for (size_t i = 0; i < walk.units.count; i++) {
        const Unit *user = walk.units.items[i];
        FOR_EACH(mention, user->mentions) {
            Str use = (*mention)->role == ROLE_CALLEE ? S("call") : S("");
            if (!is_python(user)
                && !is_first_to_ask(scratch, &asked, user->path, (*mention)->name, use))
                continue;
            UnitVec meanings = is_python(user) ? python_meanings(codebase, user, *mention)
                                               : cpp_meanings(scratch, codebase, user, *mention);
            FOR_EACH(unit, meanings) {
                if (is_part(codebase, name, user, *unit))
                    walk_add(&walk, *unit);
            }
        }
    }
    VEC_MOVE(codebase->arena, &walk.units);
    arena_free(scratch);
    return walk.units;
}
