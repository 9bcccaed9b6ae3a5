#include "engine/model/cpp/nearby.h"

#include "engine/base/map.h"
#include "engine/base/path.h"

static void add_folder(Codebase *codebase, StrVec *paths, Str folder, Str except)
{
    Language language = path_language(codebase->rules, except);
    StrVec files = snapshot_list(codebase->arena, codebase->snapshot, folder);
    FOR_EACH(file, files) {
        if (!str_eq(*file, except) && path_language(codebase->rules, *file) == language
            && path_code_kind(codebase->rules, *file) == CODE_PRODUCT)
            VEC_PUSH(codebase->arena, paths, *file);
    }
}

static void *new_neighbour_cache(Codebase *codebase)
{
    return NEW(codebase->arena, Map);
}

static StrVec neighbours_of(Codebase *codebase, Str path)
{
    Map *cache = codebase_model(codebase, new_neighbour_cache);
    StrVec *neighbours = map_get(cache, path);
    if (neighbours)
        return *neighbours;
    neighbours = NEW(codebase->arena, StrVec);
    Str folder = path_folder(path);
    add_folder(codebase, neighbours, folder, path);
    if (folder.len)
        add_folder(codebase, neighbours, path_folder(folder), path);
    map_put(codebase->arena, cache, str_copy(codebase->arena, path), neighbours);
    return *neighbours;
}

StrVec nearby_files_with(Codebase *codebase, Str path, StrVec names)
{
    StrVec neighbours = neighbours_of(codebase, path);
    StrVec found = {0};
    FOR_EACH(name, names) {
        StrVec candidates = codebase_search_word(codebase, neighbours, *name);
        FOR_EACH(candidate, candidates) {
            if (codebase_has_word(codebase, *candidate, *name))
                strvec_add_once(codebase->arena, &found, *candidate);
        }
    }
    return found;
}
