#include "engine/model/python/import_path.h"

#include "engine/base/map.h"
#include "engine/base/path.h"
#include "engine/model/python/names.h"

static Str package_file(Codebase *codebase, Str folder)
{
    Str path = path_join(codebase->arena, folder, S("__init__.py"));
    return snapshot_has(codebase->snapshot, path) ? path : (Str){0};
}

Str python_stem_file(Codebase *codebase, Str stem)
{
    Str package = package_file(codebase, stem);
    if (package.len)
        return package;
    Str path = str_concat(codebase->arena, stem, S(".py"));
    return snapshot_has(codebase->snapshot, path) ? path : (Str){0};
}

Str python_file_stem(Str path)
{
    return str_is(path_name(path), "__init__.py") ? path_folder(path)
                                                  : str_without_suffix(path, S(".py"));
}

bool python_stem_may_be_built(Codebase *codebase, Str stem)
{
    static const char *const SOURCES[] = {".pyi", ".pyx", ".py.in"};
    for (size_t i = 0; i < COUNT_OF(SOURCES); i++) {
        if (snapshot_has(codebase->snapshot,
                         str_concat(codebase->arena, stem, str_from(SOURCES[i]))))
            return true;
    }
    StrVec parts = str_split(codebase->arena, stem, S("/"));
    for (Str path = stem; parts.count && !snapshot_has(codebase->snapshot, path);
         path = path_folder(path)) {
        if (setting_lists(codebase->rules->settings, "python.built_modules",
                          parts.items[--parts.count]))
            return true;
    }
    return snapshot_is_partial(codebase->snapshot);
}

static Str stem_below(Arena *arena, Str folder, Str module)
{
    if (module.len == 0)
        return folder;
    return path_join(arena, folder, str_join(arena, str_split(arena, module, S(".")), S("/")));
}

// A folder without `__init__.py` counts only if it does hold the module: it may be named like a
// library by chance.
static bool is_below_root(Str *stem, Codebase *codebase, Str root, Str module)
{
    Str package = {0};
    str_cut(&package, NULL, module, S("."));
    Str top = path_join(codebase->arena, root, package);
    *stem = stem_below(codebase->arena, root, module);
    return python_stem_file(codebase, top).len
           || (snapshot_has(codebase->snapshot, top) && python_stem_file(codebase, *stem).len);
}

static bool find_absolute(Str *stem, Codebase *codebase, Str from, Str module)
{
    // Test runners put a test's own folder on the path even if it is a package.
    bool is_test = path_code_kind(codebase->rules, from) == CODE_TEST;
    for (Str folder = path_folder(from); folder.len; folder = path_folder(folder)) {
        bool is_root = is_test || package_file(codebase, folder).len == 0;
        if (is_root && is_below_root(stem, codebase, folder, module)
            && !str_eq(*stem, python_file_stem(from)))
            return true;
    }
    StrVec roots = setting_texts(codebase->rules->settings, "python.roots");
    FOR_EACH(root, roots) {
        if (is_below_root(stem, codebase, *root, module))
            return true;
    }
    return false;
}

static bool find_stem(Str *stem, Codebase *codebase, Str from, Str module)
{
    if (!str_starts_with(module, S(".")))
        return module.len && find_absolute(stem, codebase, from, module);
    Str folder = from;
    for (; str_starts_with(module, S(".")); module = str_skip(module, 1))
        folder = path_folder(folder);
    *stem = stem_below(codebase->arena, folder, module);
    return true;
}

typedef struct {
    Str stem;
    bool is_found;
} KnownStem;

static void *new_stem_cache(Codebase *codebase)
{
    return NEW(codebase->arena, Map);
}

// A KnownStem for each module that the file has asked for.
static Map *stems_known_to(Codebase *codebase, Str from)
{
    Map *by_file = codebase_model(codebase, new_stem_cache);
    Map *stems = map_get(by_file, from);
    if (!stems) {
        stems = NEW(codebase->arena, Map);
        map_put(codebase->arena, by_file, str_copy(codebase->arena, from), stems);
    }
    return stems;
}

bool python_module_stem(Str *stem, Codebase *codebase, Str from, Str module)
{
    Arena *arena = codebase->arena;
    Map *stems = stems_known_to(codebase, from);
    KnownStem *known = map_get(stems, module);
    if (!known) {
        known = NEW(arena, KnownStem);
        known->is_found = find_stem(&known->stem, codebase, str_copy(arena, from), module);
        map_put(arena, stems, str_copy(arena, module), known);
    }
    *stem = known->stem;
    return known->is_found;
}

Str python_module_path(Codebase *codebase, Str from, Str module)
{
    Str stem = {0};
    return python_module_stem(&stem, codebase, from, module) ? python_stem_file(codebase, stem)
                                                             : (Str){0};
}
