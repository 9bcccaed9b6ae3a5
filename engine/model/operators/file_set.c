#include "engine/model/operators/file_set.h"

#include "engine/base/map.h"
#include "engine/base/path.h"
#include "engine/base/word_reader.h"
#include "engine/model/operators/unit.h"

enum {
    // A change that asks for more words than this mostly goes on to ask for dozens.
    SEARCHES_BEFORE_INDEXING = 4,
    // Listing the files of every word costs about as much as asking each file this many times.
    SEARCHES_BEFORE_LISTING = 1000,
};

typedef VEC(uint32_t) FileNumbers;

struct FileSet {
    Codebase *codebase;
    StrVec paths;
    WordSearch **files; // NULL until the first search; then NULL for a file that cannot be read
    bool has_unreadable;
    Map found;   // word to StrVec
    Map holders; // word to FileNumbers; empty until there were many searches
    Map by_stem; // StrVec; empty until it is asked for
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
    for (size_t i = 0; i < set->paths.count; i++) {
        set->files[i] = codebase_words(set->codebase, set->paths.items[i]);
        set->has_unreadable |= !set->files[i];
    }
}

static void list_holders(FileSet *set)
{
    Arena *arena = set->codebase->arena;
    for (uint32_t i = 0; i < set->paths.count; i++) {
        WordReader reader = {set->files[i]->text};
        Str word;
        while (word_reader_next(&word, &reader)) {
            FileNumbers *holders = map_list(arena, &set->holders, word);
            if (holders->count == 0 || VEC_LAST(*holders) != i)
                VEC_PUSH(arena, holders, i);
        }
    }
}

static StrVec files_with(FileSet *set, SoughtWord word)
{
    bool is_listed = set->holders.entries.count && word.run.len;
    const FileNumbers *holders = is_listed ? map_get(&set->holders, word.run) : NULL;
    size_t count = is_listed ? (holders ? holders->count : 0) : set->paths.count;
    StrVec found = {0};
    for (size_t i = 0; i < count; i++) {
        size_t number = holders ? holders->items[i] : i;
        if (!set->files[number] || word_search_has(set->files[number], word))
            VEC_PUSH(set->codebase->arena, &found, set->paths.items[number]);
    }
    found.capacity = found.count;
    return found;
}

StrVec file_set_with_word(FileSet *set, Str word)
{
    Arena *arena = set->codebase->arena;
    StrVec *found = map_get(&set->found, word);
    if (found)
        return *found;
    if (!set->files)
        read_files(set);
    if (set->found.entries.count == SEARCHES_BEFORE_INDEXING)
        codebase_index_words(set->codebase, set->paths);
    if (set->found.entries.count == SEARCHES_BEFORE_LISTING && !set->has_unreadable)
        list_holders(set);
    found = NEW(arena, StrVec);
    *found = files_with(set, word_to_seek(word));
    map_put(arena, &set->found, str_copy(arena, word), found);
    return *found;
}

StrVec file_set_with_stem(FileSet *set, Str stem)
{
    Arena *arena = set->codebase->arena;
    if (set->by_stem.entries.count == 0) {
        FOR_EACH(path, set->paths) {
            StrVec *paths = map_list(arena, &set->by_stem, path_stem(*path));
            VEC_PUSH(arena, paths, *path);
        }
    }
    const StrVec *paths = map_get(&set->by_stem, stem);
    return paths ? (StrVec){paths->items, paths->count} : (StrVec){0};
}
