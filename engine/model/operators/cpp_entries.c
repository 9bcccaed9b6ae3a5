// The entries of operators that are written in C++.
#include "engine/model/cpp/value_type.h"
#include "engine/model/operators/entries.h"
#include "engine/model/operators/parts.h"
#include "engine/model/operators/stubs.h"

static const Yaml *cpp_settings(Codebase *codebase)
{
    return layout_of(codebase)->cpp;
}

bool cpp_is_structured_kernel(Codebase *codebase, const Node *function)
{
    return node_child(function, ROLE_MACRO)
           && setting_lists(cpp_settings(codebase), "structured_macros", function->name);
}

// `add_out` for `add.out`: the kernel that an entry gets if it names none.
static Str default_kernel_name(Codebase *codebase, const Registration *registration)
{
    const Schema *schema = registration_schema(codebase, registration);
    Str name;
    str_cut(&name, NULL, registration->schema, S("."));
    return schema && schema->is_out ? str_concat(codebase->arena, name, S("_out")) : name;
}

static bool is_default_kernel(Codebase *codebase, const Unit *unit)
{
    Str qualifier = str_without_suffix(str_without_suffix(unit->node->name, unit->name), S("::"));
    const Yaml *classes = setting(cpp_settings(codebase), "kernel_classes");
    if (unit->is_local || unit->node->kind != NODE_FUNCTION)
        return false;
    if (cpp_is_structured_kernel(codebase, unit->node))
        return true;
    return setting_lists_qualified(classes, "", qualifier)
           || (!classes->members.count && !qualifier.len && !file_is_header(codebase, unit->path));
}

static bool takes_default_kernel(const Registration *registration)
{
    return registration->form == REGISTERED_IN_LIST && !registration->function_name.len
           && !registration->is_native && registration->purpose == PURPOSE_KERNEL;
}

UnitVec cpp_registration_units(Codebase *codebase, const Registration *registration)
{
    Str name = registration->function_name;
    UnitVec found = {0};
    if (registration->node) {
        found = units_named(unit_file(codebase, registration->path), name);
        if (found.count || !name.len)
            return found;
    }
    bool is_default = takes_default_kernel(registration);
    UnitVec named =
        cpp_definitions(codebase, is_default ? default_kernel_name(codebase, registration) : name);
    FOR_EACH(each, named) {
        const Unit *unit = *each;
        bool is_function = unit->node->kind == NODE_FUNCTION || unit->node->kind == NODE_EXPRESSION;
        bool is_visible = !unit->is_local || file_is_header(codebase, unit->path);
        if (is_default ? is_default_kernel(codebase, unit) : is_function && is_visible)
            VEC_PUSH(codebase->arena, &found, unit);
    }
    return found;
}

static void add_naming(Codebase *codebase, RegistrationVec *found, RegistrationVec candidates,
                       const Unit *unit)
{
    FOR_EACH(each, candidates) {
        Registration *registration = *each;
        bool may_name = takes_default_kernel(registration)
                            ? str_eq(default_kernel_name(codebase, registration), unit->name)
                            : str_eq(registration->function_name, unit->name);
        if (registration->python || !may_name
            || !(registration->form == REGISTERED_AS_STUB
                 || registration_binds_operator(codebase, registration)))
            continue;
        UnitVec units = registration_units(codebase, registration);
        FOR_EACH(other, units) {
            if (*other == unit)
                VEC_PUSH(codebase->arena, found, registration);
        }
    }
}

static bool may_register(Codebase *codebase, Str path)
{
    return strvec_has(registry_library_files(codebase), path)
           || cpp_marked_names(codebase, path).count;
}

RegistrationVec cpp_unit_registrations(Codebase *codebase, const Unit *unit)
{
    RegistrationVec found = {0};
    add_naming(codebase, &found, registry_in_file(codebase, unit->path), unit);
    bool is_function = unit->node->kind == NODE_FUNCTION || unit->node->kind == NODE_EXPRESSION;
    if (!is_function || (unit->is_local && !file_is_header(codebase, unit->path)))
        return found;
    add_naming(codebase, &found, registry_naming(codebase, unit->name), unit);
    Str family = schema_family_of(codebase->arena, str_without_suffix(unit->name, S("_out")));
    RegistrationVec listed = registry_listed(codebase, family);
    FOR_EACH(each, listed) {
        if (takes_default_kernel(*each))
            add_naming(codebase, &found, (RegistrationVec){each, 1}, unit);
    }
    StrVec paths = file_set_with_word(layout_cpp_sources(codebase), unit->name);
    FOR_EACH(path, paths) {
        if (!str_eq(*path, unit->path) && may_register(codebase, *path))
            add_naming(codebase, &found, registry_in_file(codebase, *path), unit);
    }
    return found;
}

static bool is_listed(Codebase *codebase, Str family)
{
    RegistrationVec listed = registry_listed(codebase, family);
    FOR_EACH(each, listed) {
        if ((*each)->form == REGISTERED_IN_LIST && (*each)->purpose == PURPOSE_KERNEL)
            return true;
    }
    return false;
}

static StrVec find_stub_operators(Codebase *codebase, Str stub)
{
    StrVec served = {0};
    StrVec names = {0};
    stub_operators(&served, codebase, stub);
    FOR_EACH(name, served) {
        if (is_listed(codebase, *name))
            VEC_PUSH(codebase->arena, &names, *name);
    }
    if (!names.count && served.count)
        VEC_PUSH(codebase->arena, &names, served.items[0]);
    return names;
}

static void *new_stub_cache(Codebase *codebase)
{
    return NEW(codebase->arena, Map);
}

StrVec cpp_stub_operators(Codebase *codebase, Str stub)
{
    Map *cache = codebase_model(codebase, new_stub_cache);
    StrVec *names = map_get(cache, stub);
    if (!names) {
        names = map_list(codebase->arena, cache, str_copy(codebase->arena, stub));
        *names = find_stub_operators(codebase, stub);
    }
    return (StrVec){names->items, names->count, names->count};
}

Str cpp_without_device_words(Codebase *codebase, Str name)
{
    StrVec words = str_split(codebase->arena, name, S("_"));
    StrVec kept = {0};
    FOR_EACH(word, words) {
        if (!setting_lists(cpp_settings(codebase), "device_words", *word))
            VEC_PUSH(codebase->arena, &kept, *word);
    }
    return str_join(codebase->arena, kept, S("_"));
}

static bool has_structured_form(Codebase *codebase, Str family)
{
    SchemaVec schemas = aten_family(codebase_aten(codebase), family);
    FOR_EACH(schema, schemas) {
        if ((*schema)->is_structured)
            return true;
    }
    return false;
}

// A structured kernel is named after its operator, perhaps with its overload: `all_dims_out`.
static Str operator_of_structured(Codebase *codebase, Str kernel)
{
    static const char *const affixes[][2] = {{"", ""}, {"_", ""}, {"_", "_data"}, {"special_", ""}};
    Str name = cpp_without_device_words(codebase, kernel);
    Str whole = str_without_suffix(name, S("_out"));
    if (!has_structured_form(codebase, str_concat(codebase->arena, S("_"), whole))
        && aten_family(codebase_aten(codebase), whole).count)
        return whole;
    for (size_t end = name.len; end && end != STR_NOT_FOUND; end = str_find_last(name, S("_"))) {
        name = str_slice(name, 0, end);
        for (size_t i = 0; i < COUNT_OF(affixes); i++) {
            Str family = str_format(codebase->arena, "%s%.*s%s", affixes[i][0], STR_ARG(name),
                                    affixes[i][1]);
            if (has_structured_form(codebase, family))
                return family;
        }
    }
    return whole;
}

static bool entries_name_free_functions(Codebase *codebase)
{
    return !setting_texts(cpp_settings(codebase), "kernel_classes").count
           && registry_has_lists(codebase);
}

// Where entries name free functions, one that returns a tensor may be a kernel by its name alone.
static bool may_be_plain_kernel(Codebase *codebase, const Unit *unit)
{
    Type result = type_resolve(node_child(unit->node, ROLE_TYPE));
    return str_eq(unit->node->name, unit->name) && type_is_tensor(codebase->rules, result)
           && entries_name_free_functions(codebase);
}

// An exported function that is named after an operator, and that nothing calls.
static Str unregistered_operator(Codebase *codebase, const Unit *unit)
{
    if (cpp_is_structured_kernel(codebase, unit->node))
        return operator_of_structured(codebase, unit->name);
    if (unit->is_local || unit->node->kind != NODE_FUNCTION || file_is_header(codebase, unit->path))
        return S("");
    Str plain = cpp_without_device_words(codebase, unit->name);
    bool is_marked = plain.len < unit->name.len || may_be_plain_kernel(codebase, unit);
    Str family = is_marked ? form_named(codebase, plain).family : S("");
    return family.len && !unit_users(codebase, unit).count ? family : S("");
}

StrVec cpp_unit_operators(Codebase *codebase, const Unit *unit)
{
    StrVec names = {0};
    RegistrationVec registrations = unit_registrations(codebase, unit);
    FOR_EACH(each, registrations) {
        StrVec served = {&(*each)->family, 1};
        if ((*each)->form == REGISTERED_AS_STUB)
            served = cpp_stub_operators(codebase, (*each)->schema);
        FOR_EACH(name, served)
            strvec_add_once(codebase->arena, &names, *name);
    }
    Str name = registrations.count ? S("") : unregistered_operator(codebase, unit);
    if (name.len)
        VEC_PUSH(codebase->arena, &names, name);
    return names;
}

// From each operator to the files whose stub or structured macros may serve it.
static void *build_marked_files(Codebase *codebase)
{
    Arena *arena = codebase->arena;
    Map *index = NEW(arena, Map);
    StrVec paths = file_set_paths(layout_cpp_sources(codebase));
    FOR_EACH(path, paths) {
        StrVec marked = cpp_marked_names(codebase, *path);
        FOR_EACH(name, marked) {
            StrVec served = {0};
            if (!stub_operators(&served, codebase, *name))
                VEC_PUSH(arena, &served, operator_of_structured(codebase, *name));
            FOR_EACH(family, served)
                strvec_add_once(arena, map_list(arena, index, *family), *path);
        }
    }
    return index;
}

static StrVec marked_files(Codebase *codebase, Str name)
{
    const StrVec *paths = map_get(codebase_model(codebase, build_marked_files), name);
    return paths ? *paths : (StrVec){0};
}

RegistrationVec cpp_stubs_of(Codebase *codebase, Str name)
{
    RegistrationVec stubs = {0};
    StrVec paths = marked_files(codebase, name);
    FOR_EACH(path, paths) {
        RegistrationVec in_file = registry_in_file(codebase, *path);
        FOR_EACH(each, in_file) {
            if ((*each)->form == REGISTERED_AS_STUB
                && strvec_has(cpp_stub_operators(codebase, (*each)->schema), name))
                VEC_PUSH(codebase->arena, &stubs, *each);
        }
    }
    return stubs;
}

static void add_units(Arena *arena, UnitVec *units, UnitVec more)
{
    FOR_EACH(unit, more)
        VEC_PUSH(arena, units, *unit);
}

static const char *const forms[] = {"", "_", "_out"};

// `cos_out_gpu`, `cos_gpu_out` and `gpu_cos_out`, and the same for the other forms.
static void add_named_with_word(Codebase *codebase, UnitVec *units, Str name, Str word)
{
    Arena *arena = codebase->arena;
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        const Str spellings[] = {
            str_format(arena, "%.*s%s_%.*s", STR_ARG(name), forms[i], STR_ARG(word)),
            str_format(arena, "%.*s_%.*s%s", STR_ARG(name), STR_ARG(word), forms[i]),
            str_format(arena, "%.*s_%.*s%s", STR_ARG(word), STR_ARG(name), forms[i]),
        };
        for (size_t k = 0; k < COUNT_OF(spellings); k++)
            add_units(arena, units, cpp_definitions(codebase, spellings[k]));
    }
}

UnitVec cpp_entry_candidates(Codebase *codebase, Str name)
{
    UnitVec units = {0};
    RegistrationVec stubs = cpp_stubs_of(codebase, name);
    FOR_EACH(stub, stubs)
        add_units(codebase->arena, &units, registration_units(codebase, *stub));
    StrVec paths = marked_files(codebase, name);
    FOR_EACH(path, paths) {
        UnitVec in_file = unit_file(codebase, *path)->units;
        FOR_EACH(unit, in_file) {
            if (cpp_is_structured_kernel(codebase, (*unit)->node))
                VEC_PUSH(codebase->arena, &units, *unit);
        }
    }
    StrVec words = setting_texts(cpp_settings(codebase), "device_words");
    FOR_EACH(word, words)
        add_named_with_word(codebase, &units, name, *word);
    for (size_t i = 0; i < COUNT_OF(forms) && entries_name_free_functions(codebase); i++)
        add_units(codebase->arena, &units,
                  cpp_definitions(codebase, str_concat(codebase->arena, name, str_from(forms[i]))));
    return units;
}
