#include "engine/model/operators/registry.h"

#include "engine/model/operators/unit.h"

typedef struct {
    RegistrationVec all;
    Map by_family;
    Map by_function;
    Map by_path;
} Listed;

typedef struct {
    const Aten *aten;
    Map cpp_files;    // path to RegistrationVec
    Map families;     // name to RegistrationVec
    Map declarations; // the same, but only those that give a signature
} Registry;

static void *build_registry(Codebase *codebase)
{
    return NEW(codebase->arena, Registry);
}

const Aten *codebase_aten(Codebase *codebase)
{
    Registry *registry = codebase_model(codebase, build_registry);
    if (!registry->aten)
        registry->aten = aten_embedded(codebase->arena, codebase->rules);
    return registry->aten;
}

void codebase_set_aten(Codebase *codebase, const Aten *aten)
{
    Registry *registry = codebase_model(codebase, build_registry);
    registry->aten = aten;
}

bool codebase_aten_is_exact(Codebase *codebase)
{
    return !aten_is_embedded(codebase_aten(codebase))
           || setting_flag(layout_of(codebase)->settings, "aten_table_is_exact");
}

static void index_under(Arena *arena, Map *map, Str key, Registration *registration)
{
    RegistrationVec *list = map_list(arena, map, key);
    if (!list->count || VEC_LAST(*list) != registration)
        VEC_PUSH(arena, list, registration);
}

static RegistrationVec found_under(const Map *map, Str key)
{
    const RegistrationVec *list = map_get(map, key);
    return list ? (RegistrationVec){list->items, list->count, list->count} : (RegistrationVec){0};
}

static void add_listed(Arena *arena, Listed *listed, RegistrationVec registrations)
{
    FOR_EACH(each, registrations) {
        Registration *registration = *each;
        VEC_PUSH(arena, &listed->all, registration);
        index_under(arena, &listed->by_family, registration->family, registration);
        index_under(arena, &listed->by_path, registration->path, registration);
        index_under(arena, &listed->by_function, registration->function_name, registration);
        if (registration->function_name.len)
            continue;
        index_under(arena, &listed->by_function, node_name(registration->wrapped.node),
                    registration);
        FOR_DESCENDANT(node, registration->callable.node) {
            if (node->kind == NODE_NAME || node->kind == NODE_MEMBER)
                index_under(arena, &listed->by_function, node->name, registration);
        }
    }
}

static void *build_listed(Codebase *codebase)
{
    Listed *listed = NEW(codebase->arena, Listed);
    const Layout *layout = layout_of(codebase);
    FOR_EACH(backend, layout->backends)
        add_listed(codebase->arena, listed, read_python_registrations(codebase, backend));
    StrVec lists = codebase_files(codebase, layout->cpp, "lists");
    FOR_EACH(path, lists)
        add_listed(codebase->arena, listed, read_list_registrations(codebase, *path));
    return listed;
}

static const Listed *listed_of(Codebase *codebase)
{
    return codebase_model(codebase, build_listed);
}

RegistrationVec registry_listed(Codebase *codebase, Str family)
{
    return found_under(&listed_of(codebase)->by_family, family);
}

RegistrationVec registry_naming(Codebase *codebase, Str function_name)
{
    return function_name.len ? found_under(&listed_of(codebase)->by_function, function_name)
                             : (RegistrationVec){0};
}

RegistrationVec registry_all_listed(Codebase *codebase)
{
    return listed_of(codebase)->all;
}

bool registry_has_lists(Codebase *codebase)
{
    return codebase_files(codebase, layout_of(codebase)->cpp, "lists").count > 0;
}

const Registration *registry_opaque(Codebase *codebase, const Backend *backend)
{
    RegistrationVec nameless = registry_listed(codebase, S(""));
    FOR_EACH(each, nameless) {
        if ((*each)->python == backend && (*each)->purpose != PURPOSE_DECLARATION)
            return *each;
    }
    return NULL;
}

const Registration *registry_opaque_naming(Codebase *codebase, Str family, Str function)
{
    StrVec paths = registry_library_files(codebase);
    FOR_EACH(path, paths) {
        if (!codebase_has_word(codebase, *path, family)
            && !codebase_has_word(codebase, *path, function))
            continue;
        RegistrationVec in_file = registry_in_file(codebase, *path);
        FOR_EACH(each, in_file) {
            if (!(*each)->schema.len && str_eq((*each)->function_name, function))
                return *each;
        }
    }
    return NULL;
}

RegistrationVec registry_in_file(Codebase *codebase, Str path)
{
    if (!layout_is_cpp_source(codebase, path))
        return found_under(&listed_of(codebase)->by_path, path);
    Registry *registry = codebase_model(codebase, build_registry);
    if (!map_has(&registry->cpp_files, path)) {
        path = str_copy(codebase->arena, path);
        RegistrationVec *read = map_list(codebase->arena, &registry->cpp_files, path);
        *read = read_cpp_registrations(codebase, path);
    }
    return found_under(&registry->cpp_files, path);
}

static void *find_library_files(Codebase *codebase)
{
    const Yaml *cpp = layout_of(codebase)->cpp;
    StrVec needles = {0};
    const Yaml *blocks = setting(cpp, "library_macros");
    const Yaml *macros = setting(cpp, "registration_macros");
    FOR_EACH_MEMBER(block, blocks)
        VEC_PUSH(codebase->arena, &needles, block->text);
    FOR_EACH_MEMBER(macro, macros)
        VEC_PUSH(codebase->arena, &needles, macro->key);
    StrVec *paths = NEW(codebase->arena, StrVec);
    *paths = file_set_with_any(layout_cpp_sources(codebase), needles);
    return paths;
}

StrVec registry_library_files(Codebase *codebase)
{
    return *(StrVec *)codebase_model(codebase, find_library_files);
}

// The families that the strings of a file may name, to that file. Parses nothing.
static void index_strings(Arena *arena, Map *index, Str path, Str text)
{
    for (Str rest = text; str_cut(NULL, &rest, rest, S("\""));) {
        size_t end = 0;
        while (end < rest.len && (char_is_word(rest.ptr[end]) || rest.ptr[end] == ':'))
            end++;
        Str family = schema_family_of(arena, schema_name_of(str_slice(rest, 0, end)));
        StrVec *paths = map_list(arena, index, family);
        if (!paths->count || !str_eq(VEC_LAST(*paths), path))
            VEC_PUSH(arena, paths, path);
    }
}

static void *build_string_index(Codebase *codebase)
{
    Map *index = NEW(codebase->arena, Map);
    StrVec paths = registry_library_files(codebase);
    FOR_EACH(path, paths)
        index_strings(codebase->arena, index, *path, file_text(codebase, *path));
    return index;
}

RegistrationVec registry_of_family(Codebase *codebase, Str family)
{
    Arena *arena = codebase->arena;
    Registry *registry = codebase_model(codebase, build_registry);
    if (!family.len || map_has(&registry->families, family))
        return found_under(&registry->families, family);
    RegistrationVec *found = map_list(arena, &registry->families, str_copy(arena, family));
    *found = registry_listed(codebase, family);
    const StrVec *paths = map_get(codebase_model(codebase, build_string_index), family);
    for (size_t i = 0; paths && i < paths->count; i++) {
        RegistrationVec in_file = registry_in_file(codebase, paths->items[i]);
        FOR_EACH(each, in_file) {
            if ((*each)->form != REGISTERED_AS_STUB && str_eq((*each)->family, family))
                VEC_PUSH(arena, found, *each);
        }
    }
    return found_under(&registry->families, family);
}

static RegistrationVec declarations_of(Codebase *codebase, Str family)
{
    Registry *registry = codebase_model(codebase, build_registry);
    if (!map_has(&registry->declarations, family)) {
        RegistrationVec all = registry_of_family(codebase, family);
        RegistrationVec *declaring = map_list(codebase->arena, &registry->declarations, family);
        FOR_EACH(each, all) {
            if ((*each)->declared)
                VEC_PUSH(codebase->arena, declaring, *each);
        }
    }
    return found_under(&registry->declarations, family);
}

const Schema *registration_schema(Codebase *codebase, const Registration *registration)
{
    if (registration->declared)
        return registration->declared;
    RegistrationVec family = declarations_of(codebase, registration->family);
    FOR_EACH(each, family) {
        const Registration *other = *each;
        if (str_eq(other->schema, registration->schema)
            && (!other->library.len || str_eq(other->library, registration->library)))
            return other->declared;
    }
    return registration_is_in_aten_library(codebase, registration)
               ? aten_schema(codebase_aten(codebase), registration->schema)
               : NULL;
}

bool registration_binds_operator(Codebase *codebase, const Registration *registration)
{
    if (!registration->schema.len || registration->form == REGISTERED_AS_STUB
        || registration->purpose == PURPOSE_FALLBACK
        || registration->purpose == PURPOSE_DECLARATION)
        return false;
    return registration_is_in_aten_library(codebase, registration) || registration->owns_library
           || registration_schema(codebase, registration);
}
