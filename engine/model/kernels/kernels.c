#include "engine/model/kernels/kernels.h"

#include "engine/base/buf.h"
#include "engine/model/kernels/scan.h"

enum {
    MAX_ALIAS_STEPS = 8,
    MAX_SEARCHED_NAMES = 16, // for more, reading every registration is faster
    MAX_ALTERNATIVES = 16,   // of one name or back end, over the arms of an #if
};

bool kernels_are_configured(const Rules *rules)
{
    return setting(rules->settings, "kernels.forms")->members.count > 0;
}

Str kernel_table_text(const Rules *rules, const char *table, Str key, const char *field,
                      Str otherwise)
{
    const Yaml *entry = yaml_get(setting(setting(rules->settings, "kernels"), table), key);
    Str text = yaml_text(field ? yaml_get(entry, str_from(field)) : entry);
    return text.len ? text : otherwise;
}

// `::phi::dtype::complex<std::float_t>` becomes `complex<float_t>`.
static Str without_namespaces(Arena *arena, Str spelling)
{
    Buf plain = buf_new(arena);
    Str part = {0};
    while (str_cut(&part, &spelling, spelling, S("::"))) {
        while (part.len && char_is_word(part.ptr[part.len - 1]))
            part.len--;
        buf_add(&plain, part);
    }
    buf_add(&plain, part);
    return buf_text(&plain);
}

Str kernel_dtype_name(Arena *arena, const Rules *rules, Str spelling)
{
    Str name = without_namespaces(arena, spelling);
    FOR_EACH_MEMBER(dtype, setting(rules->settings, "kernels.dtypes")) {
        if (strvec_has(setting_texts(yaml_get(dtype, S("aliases")), ""), name))
            return dtype->key;
    }
    return name;
}

// The values of the argument with this role; the dtypes run to the end.
static StrVec values_of(Arena *arena, const FormUse *use, const char *role)
{
    StrVec roles = setting_texts(yaml_get(use->form, S("arguments")), "");
    StrVec values = {0};
    for (size_t i = 0; i < use->arguments.count && roles.count; i++) {
        if (!str_is(i < roles.count ? roles.items[i] : VEC_LAST(roles), role))
            continue;
        FOR_EACH(value, use->arguments.items[i])
            VEC_PUSH(arena, &values, *value);
    }
    return values;
}

static Str first_value(Arena *arena, const FormUse *use, const char *role)
{
    StrVec values = values_of(arena, use, role);
    return str_copy(arena, values.count ? values.items[0] : (Str){0});
}

static StrVec given_or_implied(Arena *arena, const FormUse *use, const char *role, const char *key)
{
    StrVec values = values_of(arena, use, role);
    return values.count ? values : setting_texts(yaml_get(use->form, str_from(key)), "");
}

static StrVec dtypes_of(Codebase *codebase, const FileScan *scan, const FormUse *use)
{
    Arena *arena = codebase->arena;
    StrVec spellings = given_or_implied(arena, use, "dtypes", "dtypes");
    StrVec dtypes = {0};
    Map seen = {0};
    FOR_EACH(written, spellings) {
        Str spelling = *written;
        for (int i = 0; i < MAX_ALIAS_STEPS && map_has(&scan->aliases, spelling); i++)
            spelling = *(const Str *)map_get(&scan->aliases, spelling);
        Str name = kernel_dtype_name(arena, codebase->rules, spelling);
        if (!map_has(&seen, name))
            VEC_PUSH(arena, &dtypes, name);
        map_put(arena, &seen, name, NULL);
    }
    return dtypes;
}

static void add_kernels(KernelVec *kernels, Codebase *codebase, Str path, const FileScan *scan,
                        const FormUse *use)
{
    Arena *arena = codebase->arena;
    Kernel kernel = {
        .layout = first_value(arena, use, "layout"),
        .function = first_value(arena, use, "function"),
        .dtypes = dtypes_of(codebase, scan, use),
        .macro = str_copy(arena, use->written_macro),
        .condition = str_copy(arena, use->condition),
        .path = path,
        .line = use->line,
        .is_legacy = setting_flag(yaml_get(use->form, S("legacy")), ""),
    };
    StrVec names = values_of(arena, use, "name");
    StrVec backends = given_or_implied(arena, use, "backend", "backends");
    if (names.count > MAX_ALTERNATIVES || backends.count > MAX_ALTERNATIVES) {
        codebase_skip(codebase, path, S("one registration has too many names or back ends"));
        return;
    }
    FOR_EACH(name, names) {
        kernel.name =
            str_copy(arena, str_without_suffix(str_without_prefix(*name, S("\"")), S("\"")));
        FOR_EACH(backend, backends) {
            kernel.backend = str_copy(arena, *backend);
            VEC_PUSH(arena, kernels, kernel);
        }
    }
}

static KernelVec kernels_in(Codebase *codebase, StrVec paths)
{
    KernelVec kernels = {0};
    Arena *scratch = arena_new();
    FOR_EACH(path, paths) {
        FileScan scan = kernel_scan_file(scratch, codebase, *path);
        FOR_EACH(use, scan.uses)
            add_kernels(&kernels, codebase, *path, &scan, use);
        arena_reset(scratch);
    }
    arena_free(scratch);
    return kernels;
}

// The macros with which files that include one of these can register kernels.
static StrVec shared_wrappers(Codebase *codebase, StrVec paths)
{
    StrVec names = {0};
    Arena *scratch = arena_new();
    FOR_EACH(path, paths) {
        if (!setting_selects(codebase->rules->settings, "kernels.headers", *path))
            continue;
        FileScan scan = kernel_scan_file(scratch, codebase, *path);
        FOR_EACH(name, scan.wrappers)
            VEC_PUSH(codebase->arena, &names, str_copy(codebase->arena, *name));
        arena_reset(scratch);
    }
    arena_free(scratch);
    return names;
}

static StrVec registering_files(Codebase *codebase)
{
    StrVec sources = codebase_files(codebase, codebase->rules->settings, "kernels.sources");
    StrVec form_needles = kernel_form_needles(codebase);
    StrVec files = codebase_search(codebase, sources, form_needles);
    StrVec needles = shared_wrappers(codebase, files);
    if (needles.count == 0)
        return files;
    FOR_EACH(needle, form_needles)
        VEC_PUSH(codebase->arena, &needles, *needle);
    return codebase_search(codebase, sources, needles);
}

static void *find_all(Codebase *codebase)
{
    KernelVec *kernels = NEW(codebase->arena, KernelVec);
    *kernels = kernels_in(codebase, registering_files(codebase));
    return kernels;
}

KernelVec kernels_all(Codebase *codebase)
{
    return *(KernelVec *)codebase_model(codebase, find_all);
}

KernelVec kernels_named(Codebase *codebase, StrVec names)
{
    StrVec files = codebase_files(codebase, codebase->rules->settings, "kernels.library");
    if (names.count > MAX_SEARCHED_NAMES || files.count == 0)
        return kernels_all(codebase);
    // A name that is not in the file as such can only come from pasting.
    StrVec needles = {0};
    VEC_PUSH(codebase->arena, &needles, S("##"));
    FOR_EACH(name, names)
        VEC_PUSH(codebase->arena, &needles, *name);
    return kernels_in(codebase, codebase_search(codebase, files, needles));
}

KernelVec kernels_affected_by(Codebase *codebase, StrVec paths)
{
    StrVec sources = {0};
    FOR_EACH(path, paths) {
        if (setting_selects(codebase->rules->settings, "kernels.sources", *path)
            && !setting_selects(codebase->rules->settings, "paths.exclude", *path))
            VEC_PUSH(codebase->arena, &sources, *path);
    }
    StrVec with_forms = codebase_search(codebase, sources, kernel_form_needles(codebase));
    return shared_wrappers(codebase, with_forms).count ? kernels_all(codebase)
                                                       : kernels_in(codebase, sources);
}

Str kernels_skipped_file(const Codebase *codebase, const char *setting_path)
{
    SkippedFileVec skipped = codebase_skipped(codebase);
    FOR_EACH(file, skipped) {
        if (setting_selects(codebase->rules->settings, setting_path, file->path))
            return file->path;
    }
    return (Str){0};
}
