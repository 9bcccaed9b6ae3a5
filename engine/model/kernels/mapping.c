#include "engine/model/kernels/mapping.h"

#include <ctype.h>

static Str wrapper_name(Arena *arena, const Rules *rules, Str kernel)
{
    Str capitalised =
        str_format(arena, "%c%s", kernel.len ? toupper((unsigned char)*kernel.ptr) : '_',
                   str_lower(arena, str_skip(kernel, 1)).ptr);
    Str pattern = setting_text(rules->settings, "kernels.wrapper_name");
    return str_join(arena, str_split(arena, pattern, S("{Name}")), capitalised);
}

static void find_missing_kernels(KernelMapping *mapping, Codebase *codebase)
{
    Map registered = {0};
    KernelVec all = kernels_all(codebase);
    FOR_EACH(kernel, all)
        map_put(codebase->arena, &registered, kernel->name, kernel);
    OperatorEntryVec entries = operator_entries(codebase);
    FOR_EACH(entry, entries) {
        FOR_EACH(name, entry->kernels) {
            if (!map_has(&registered, *name))
                VEC_PUSH(codebase->arena, &mapping->missing_kernels, (MissingKernel){entry, *name});
        }
    }
}

KernelMapping kernel_mapping(Codebase *codebase, KernelVec kernels)
{
    Arena *arena = codebase->arena;
    KernelMapping mapping = {0};
    Map unmatched = {0};
    FOR_EACH(kernel, kernels) {
        KernelMatch match = {kernel, operator_entry_of_kernel(codebase, kernel->name)};
        if (match.entry && match.entry->needs_wrapper)
            match.wrapper = wrapper_name(arena, codebase->rules, match.entry->kernels.items[0]);
        if (match.entry)
            VEC_PUSH(arena, &mapping.matches, match);
        else
            map_put(arena, &unmatched, kernel->name, kernel);
    }
    FOR_EACH(entry, unmatched.entries)
        VEC_PUSH(arena, &mapping.without_entry, entry->key);
    find_missing_kernels(&mapping, codebase);
    return mapping;
}

typedef struct {
    StrVec names;
    StrVec values;
} Placeholders;

static Placeholders placeholders_for(Arena *arena, const Rules *rules, const KernelMatch *match,
                                     Str dtype)
{
    const Kernel *kernel = match->kernel;
    Str type = kernel_table_text(rules, "dtypes", dtype, "type", dtype);
    Str context = kernel_table_text(rules, "backends", kernel->backend, "context", S(""));
    bool is_instantiated = str_contains(kernel->function, S("<"));
    bool takes_any_dtype = str_eq(dtype, setting_text(rules->settings, "kernels.any_dtype"));
    Str arguments = takes_any_dtype
                        ? str_format(arena, "<%.*s>", STR_ARG(context))
                        : str_format(arena, "<%.*s, %.*s>", STR_ARG(type), STR_ARG(context));
    const Str pairs[][2] = {
        {S("name"), kernel->name},
        {S("backend"), kernel->backend},
        {S("layout"), kernel->layout},
        {S("function"), kernel->function},
        {S("dtype"), dtype},
        {S("type"), type},
        {S("context"), context},
        {S("instance"), str_concat(arena, kernel->function, is_instantiated ? S("") : arguments)},
        {S("operator"), match->entry->name},
        {S("infer_meta"), match->wrapper.len ? match->wrapper : match->entry->infer_meta},
    };
    Placeholders placeholders = {0};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        VEC_PUSH(arena, &placeholders.names, pairs[i][0]);
        VEC_PUSH(arena, &placeholders.values, pairs[i][1]);
    }
    return placeholders;
}

// The word in `{word}`, if the text continues with one after its opening brace.
static Str placeholder_at(Str rest)
{
    size_t length = 0;
    while (length < rest.len && char_is_word(rest.ptr[length]))
        length++;
    return str_slice(rest, 0, length < rest.len && rest.ptr[length] == '}' ? length : 0);
}

static const Str *value_of(const Placeholders *placeholders, Str name)
{
    for (size_t i = 0; i < placeholders->names.count; i++) {
        if (str_eq(placeholders->names.items[i], name))
            return &placeholders->values.items[i];
    }
    return NULL;
}

static bool fill(Buf *out, Str rest, const Placeholders *placeholders, Error *error)
{
    Str before = {0};
    while (str_cut(&before, &rest, rest, S("{"))) {
        buf_add(out, before);
        Str name = placeholder_at(rest);
        const Str *value = value_of(placeholders, name);
        Str nearest = value || name.len == 0 ? (Str){0} : str_nearest(name, placeholders->names);
        if (nearest.len)
            return error_set(error,
                             "the template has `{%.*s}`; did you mean `{%.*s}`? To keep it as it "
                             "is, put a space after the brace",
                             STR_ARG(name), STR_ARG(nearest));
        buf_add(out, value ? *value : S("{"));
        rest = str_skip(rest, value ? name.len + 1 : 0);
    }
    buf_add(out, before);
    return true;
}

bool kernel_mapping_expand(Buf *out, const Rules *rules, const KernelMapping *mapping, Str pattern,
                           Error *error)
{
    Arena *arena = out->arena;
    Map written = {0}; // The arms of an #if repeat one another.
    FOR_EACH(match, mapping->matches) {
        const Kernel *kernel = match->kernel;
        FOR_EACH(dtype, kernel->dtypes) {
            Str key =
                str_format(arena, "%.*s %.*s %.*s %.*s", STR_ARG(kernel->name),
                           STR_ARG(kernel->backend), STR_ARG(kernel->layout), STR_ARG(*dtype));
            if (map_has(&written, key))
                continue;
            map_put(arena, &written, key, kernel);
            Placeholders placeholders = placeholders_for(arena, rules, match, *dtype);
            if (!fill(out, pattern, &placeholders, error))
                return false;
        }
    }
    return true;
}
