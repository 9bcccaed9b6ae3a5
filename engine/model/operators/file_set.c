#include "engine/model/operators/file_set.h"

#include "engine/base/map.h"

struct FileSet {
    Codebase *codebase;
    StrVec paths;
    WordSearch **files; // NULL until the first search; then NULL for a file that cannot be read
    Map found;          // word to StrVec
};

static void *build_sets(Codebase *codebase)
{
    return NEW(codebase->arena, Map);
}

FileSet *file_set(Codebase *codebase, const Yaml *patterns, Language language)
{
    Map *sets = codebase_model(codebase, build_sets);
    FileSet *set = map_get_pointer(sets, patterns);
    if (set)
        return set;
    set = NEW(codebase->arena, FileSet);
    set->codebase = codebase;
    StrVec selected = codebase_files(codebase, patterns, "");
    FOR_EACH(path, selected) {
        if (path_language(codebase->rules, *path) == language
            && path_code_kind(codebase->rules, *path) == CODE_PRODUCT)
            VEC_PUSH(codebase->arena, &set->paths, *path);
    }
    map_put_pointer(codebase->arena, sets, patterns, set);
    return set;
}

StrVec file_set_paths(const FileSet *set)
{
    return set->paths;
}

Str file_text(Codebase *codebase, Str path)
{
    Str text = {0};
    return codebase_text(&text, codebase, path) ? text : S("");
}

StrVec file_set_with_any(FileSet *set, StrVec needles)
{
    return codebase_search(set->codebase, set->paths, needles);
}

static void read_files(FileSet *set)
{
    // A search reads on all cores, and the snapshot keeps what was read.
    file_set_with_any(set, (StrVec){0});
    set->files = NEW_ARRAY(set->codebase->arena, WordSearch *, set->paths.count);
    for (size_t i = 0; i < set->paths.count; i++)
        set->files[i] = codebase_words(set->codebase, set->paths.items[i]);
}

StrVec file_set_with_word(FileSet *set, Str word)
{
    Arena *arena = set->codebase->arena;
    StrVec *found = map_get(&set->found, word);
    if (found)
        return *found;
    if (!set->files)
        read_files(set);
    found = NEW(arena, StrVec);
    SoughtWord sought = word_to_seek(word);
    for (size_t i = 0; i < set->paths.count; i++) {
        if (!set->files[i] || word_search_has(set->files[i], sought))
            VEC_PUSH(arena, found, set->paths.items[i]);
    }
    found->capacity = found->count;
    map_put(arena, &set->found, str_copy(arena, word), found);
    return *found;
}
