#include "engine/model/kernels/manifest.h"

#include <jansson.h>

#include "engine/base/path.h"

// With an empty dtype it stands for all keys that share the other fields.
static Str identity(Arena *arena, Str name, const KernelKey *key, Str dtype)
{
    return str_format(arena, "%.*s\n%.*s\n%.*s\n%.*s\n%.*s", STR_ARG(name), STR_ARG(key->layout),
                      STR_ARG(key->place), STR_ARG(key->library), STR_ARG(dtype));
}

static Str full_identity(Arena *arena, const Rules *rules, Str name, const KernelKey *key)
{
    return identity(arena, name, key, kernel_dtype_name(arena, rules, key->dtype));
}

static ManifestKernel *kernel_for(Manifest *manifest, Arena *arena, Str name)
{
    ManifestKernel *kernel = map_get(&manifest->kernels, name);
    if (!kernel) {
        kernel = NEW(arena, ManifestKernel);
        kernel->name = str_copy(arena, name);
        map_put(arena, &manifest->kernels, kernel->name, kernel);
    }
    return kernel;
}

static void add_key(Manifest *manifest, Arena *arena, const Rules *rules, Str name, KernelKey key)
{
    Str joined = full_identity(arena, rules, name, &key);
    if (map_has(&manifest->keys, joined))
        return;
    map_put(arena, &manifest->keys, joined, NULL);
    map_put(arena, &manifest->keys, identity(arena, name, &key, S("")), NULL);
    ManifestKernel *kernel = kernel_for(manifest, arena, name);
    VEC_PUSH(arena, &kernel->keys, key);
}

static void append(Arena *arena, StrVec *texts, StrVec more)
{
    FOR_EACH(text, more)
        VEC_PUSH(arena, texts, *text);
}

static StrVec concrete_dtypes(Arena *arena, const Rules *rules, const Kernel *kernel)
{
    const Yaml *settings = setting(rules->settings, "kernels");
    StrVec all = setting_texts(settings, "all_dtypes");
    if (all.count == 0 || !strvec_has(kernel->dtypes, setting_text(settings, "any_dtype")))
        return kernel->dtypes;
    StrVec dtypes = {0};
    append(arena, &dtypes, all);
    FOR_EACH_MEMBER(extra, setting(settings, "all_dtypes_by_name")) {
        if (wildcard_match(extra->key, kernel->name))
            append(arena, &dtypes, setting_texts(extra, ""));
    }
    return dtypes;
}

void manifest_add_kernels(Manifest *manifest, Arena *arena, const Rules *rules, KernelVec kernels)
{
    FOR_EACH(kernel, kernels) {
        Str own_place = str_format(arena, "Place(%s)", str_lower(arena, kernel->backend).ptr);
        KernelKey key = {
            .layout = kernel_table_text(rules, "layouts", kernel->layout, NULL, kernel->layout),
            .place = kernel_table_text(rules, "backends", kernel->backend, "place", own_place),
            .library = kernel_table_text(rules, "backends", kernel->backend, "library", S("PLAIN")),
            .source = kernel,
        };
        StrVec dtypes = concrete_dtypes(arena, rules, kernel);
        FOR_EACH(dtype, dtypes) {
            key.dtype = kernel_table_text(rules, "dtypes", *dtype, "type", *dtype);
            add_key(manifest, arena, rules, kernel->name, key);
        }
    }
}

Str manifest_key_text(Arena *arena, const KernelKey *key)
{
    return str_format(
        arena, "{data_type[%.*s]; data_layout[%.*s]; place[%.*s]; library_type[%.*s]}",
        STR_ARG(key->dtype), STR_ARG(key->layout), STR_ARG(key->place), STR_ARG(key->library));
}

static bool read_field(Str *value, Str text, Str start)
{
    bool is_there = str_cut(NULL, &text, text, start) && !str_contains(text, start)
                    && str_cut(value, NULL, text, S("]"));
    *value = str_trim(*value);
    return is_there && value->len > 0;
}

static bool read_key(KernelKey *key, Str text)
{
    return read_field(&key->dtype, text, S("data_type["))
           && read_field(&key->layout, text, S("data_layout["))
           && read_field(&key->place, text, S("place["))
           && read_field(&key->library, text, S("library_type["));
}

static bool read_kernels(Manifest *manifest, Arena *arena, const Rules *rules, json_t *root,
                         Error *why)
{
    if (!json_is_object(root))
        return error_set(why, "it must be an object that maps each kernel's name to a list");
    for (void *at = json_object_iter(root); at; at = json_object_iter_next(root, at)) {
        Str name = kernel_for(manifest, arena, str_from(json_object_iter_key(at)))->name;
        const json_t *keys = json_object_iter_value(at);
        if (!json_is_array(keys))
            return error_set(why, "the value of `%s` is not a list", name.ptr);
        for (size_t i = 0; i < json_array_size(keys); i++) {
            KernelKey key = {0};
            Str text = str_copy(arena, str_from(json_string_value(json_array_get(keys, i))));
            if (!read_key(&key, text))
                return error_set(why,
                                 "entry %zu of `%s` is not a text with one each of data_type[..], "
                                 "data_layout[..], place[..] and library_type[..]",
                                 i + 1, name.ptr);
            add_key(manifest, arena, rules, name, key);
        }
    }
    return true;
}

bool manifest_read(Manifest *manifest, Arena *arena, const Rules *rules, Str path, Str bytes,
                   Error *error)
{
    bytes = str_without_prefix(bytes, S("\xef\xbb\xbf"));
    json_error_t fault;
    json_t *root =
        json_loadb(bytes.len ? bytes.ptr : "", bytes.len, JSON_REJECT_DUPLICATES, &fault);
    if (!root)
        return error_set(error, "%.*s:%d: not a kernel manifest: %s", STR_ARG(path), fault.line,
                         fault.text);
    Error why = {arena};
    bool is_read = read_kernels(manifest, arena, rules, root, &why);
    json_decref(root);
    return is_read
           || error_set(error, "%.*s: not a kernel manifest: %s", STR_ARG(path), why.message.ptr);
}

static int compare_names(const void *a, const void *b)
{
    return str_compare((*(const ManifestKernel *const *)a)->name,
                       (*(const ManifestKernel *const *)b)->name);
}

ManifestKernelVec manifest_kernels(Arena *arena, const Manifest *manifest)
{
    ManifestKernelVec kernels = {0};
    FOR_EACH(entry, manifest->kernels.entries)
        VEC_PUSH(arena, &kernels, entry->value);
    VEC_SORT(&kernels, compare_names);
    return kernels;
}

bool kernel_key_is_gpu(const Rules *rules, const KernelKey *key)
{
    Str word = setting_text(rules->settings, "kernels.gpu_place");
    for (size_t at = 0; at + word.len <= key->place.len; at++) {
        if (str_eq_ignoring_case(str_slice(key->place, at, at + word.len), word))
            return true;
    }
    return false;
}

static void sort_without_repeats(StrVec *texts)
{
    strvec_sort(texts);
    size_t count = 0;
    FOR_EACH(text, *texts) {
        if (count == 0 || !str_eq(texts->items[count - 1], *text))
            texts->items[count++] = *text;
    }
    texts->count = count;
}

static GpuAddition addition_of(Arena *arena, const Rules *rules, const Manifest *old,
                               const ManifestKernel *kernel)
{
    GpuAddition addition = {kernel->name, !map_has(&old->kernels, kernel->name)};
    FOR_EACH(key, kernel->keys) {
        if (!kernel_key_is_gpu(rules, key)
            || map_has(&old->keys, full_identity(arena, rules, kernel->name, key)))
            continue;
        bool is_dtype_only = map_has(&old->keys, identity(arena, kernel->name, key, S("")));
        if (!addition.source || (!is_dtype_only && !addition.has_new_support))
            addition.source = key->source;
        if (is_dtype_only)
            VEC_PUSH(arena, &addition.new_dtypes, key->dtype);
        else
            addition.has_new_support = true;
    }
    sort_without_repeats(&addition.new_dtypes);
    return addition;
}

GpuAdditionVec manifest_gpu_additions(Arena *arena, const Rules *rules, const Manifest *old,
                                      const Manifest *new)
{
    GpuAdditionVec additions = {0};
    ManifestKernelVec kernels = manifest_kernels(arena, new);
    FOR_EACH(kernel, kernels) {
        GpuAddition addition = addition_of(arena, rules, old, *kernel);
        if (addition.has_new_support || addition.new_dtypes.count)
            VEC_PUSH(arena, &additions, addition);
    }
    return additions;
}
