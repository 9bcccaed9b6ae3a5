// Which files are shared between operators, and who uses them.
#include "engine/base/path.h"
#include "engine/model/operators/entries.h"
#include "engine/model/operators/parts.h"

typedef struct {
    Map users;  // path to StrVec
    Map shared; // path to bool
} Cache;

static void *build_cache(Codebase *codebase)
{
    return NEW(codebase->arena, Cache);
}

bool file_is_header(Codebase *codebase, Str path)
{
    return setting_selects(layout_of(codebase)->cpp, "headers", path);
}

bool file_is_utility(Codebase *codebase, Str path)
{
    return setting_selects(layout_of(codebase)->settings, "shared", path);
}

// Whether `word` stands on a line that includes or imports.
static bool is_imported_in(Str text, Str word)
{
    for (size_t at = str_find_word(text, word, 0); at != STR_NOT_FOUND;
         at = str_find_word(text, word, at + 1)) {
        size_t start = at;
        while (start && text.ptr[start - 1] != '\n')
            start--;
        Str line;
        Str rest = str_skip(text, start);
        str_next_line(&line, &rest);
        at = start + line.len;
        line = str_trim(line);
        if (str_starts_with(line, S("from ")) || str_starts_with(line, S("import "))
            || (str_starts_with(line, S("#")) && str_contains_word(line, S("include"))))
            return true;
    }
    return false;
}

static StrVec find_users(Codebase *codebase, Str path)
{
    const Backend *backend = layout_backend(codebase, path);
    Str word = backend ? path_stem(path) : path_name(path);
    if (str_is(word, "__init__"))
        word = path_name(path_folder(path));
    FileSet *set =
        backend ? file_set(codebase, backend->kernels, LANG_PYTHON) : layout_cpp_sources(codebase);
    StrVec users = {0};
    StrVec candidates = file_set_with_word(set, word);
    FOR_EACH(other, candidates) {
        bool only_exports = backend && setting_selects(backend->exports, "", *other);
        if (!str_eq(*other, path) && !only_exports
            && is_imported_in(file_text(codebase, *other), word))
            VEC_PUSH(codebase->arena, &users, *other);
    }
    return users;
}

StrVec file_users(Codebase *codebase, Str path)
{
    Cache *cache = codebase_model(codebase, build_cache);
    StrVec *users = map_get(&cache->users, path);
    if (!users) {
        users = map_list(codebase->arena, &cache->users, str_copy(codebase->arena, path));
        *users = find_users(codebase, path);
    }
    return *users;
}

static bool header_is_shared(Codebase *codebase, Str path)
{
    StrVec users = file_users(codebase, path);
    FOR_EACH(user, users) {
        if (!str_starts_with(path_stem(*user), path_stem(path))
            && !str_starts_with(path_stem(path), path_stem(*user)))
            return true;
    }
    return !users.count;
}

static bool module_is_shared(Codebase *codebase, Str path)
{
    UnitVec units = unit_file(codebase, path)->units;
    FOR_EACH(unit, units) {
        if (unit_operators(codebase, *unit).count)
            return false;
    }
    return file_users(codebase, path).count > 1;
}

bool file_is_shared(Codebase *codebase, Str path)
{
    Cache *cache = codebase_model(codebase, build_cache);
    bool *is_shared = map_get(&cache->shared, path);
    if (is_shared)
        return *is_shared;
    is_shared = NEW(codebase->arena, bool);
    map_put(codebase->arena, &cache->shared, str_copy(codebase->arena, path), is_shared);
    if (file_is_utility(codebase, path))
        *is_shared = true;
    else if (file_is_header(codebase, path))
        *is_shared = header_is_shared(codebase, path);
    else if (layout_backend(codebase, path))
        *is_shared = module_is_shared(codebase, path);
    return *is_shared;
}
