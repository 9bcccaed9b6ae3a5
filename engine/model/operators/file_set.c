#include "engine/model/operators/file_set.h"

#include <limits.h>

#include "engine/base/map.h"

enum {
    // Indexing the words of a file costs about as much as searching it this many times.
    SEARCHES_BEFORE_INDEXING = 24,
    SOURCE_BYTES_PER_FILTER_BYTE = 8,
};

typedef struct {
    Str text;
    bool is_unreadable;
    uint8_t *filter; // a bit for the hash of each word
    size_t filter_bits;
} SearchedFile;

struct FileSet {
    Codebase *codebase;
    StrVec paths;
    SearchedFile *files; // NULL until the first search
    Map found;           // word to StrVec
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

size_t text_find_word(Str text, Str word, size_t from)
{
    while (word.len && from < text.len) {
        size_t found = str_find(str_skip(text, from), word);
        if (found == STR_NOT_FOUND)
            break;
        size_t start = from + found;
        size_t end = start + word.len;
        if ((start == 0 || !char_is_word(text.ptr[start - 1]))
            && (end == text.len || !char_is_word(text.ptr[end])))
            return start;
        from = start + 1;
    }
    return STR_NOT_FOUND;
}

StrVec file_set_with_any(FileSet *set, StrVec needles)
{
    return codebase_search(set->codebase, set->paths, needles);
}

static void read_files(FileSet *set)
{
    // A search reads on all cores, and the snapshot keeps what was read.
    file_set_with_any(set, (StrVec){0});
    set->files = NEW_ARRAY(set->codebase->arena, SearchedFile, set->paths.count);
    for (size_t i = 0; i < set->paths.count; i++) {
        Blob blob = snapshot_read(set->codebase->snapshot, set->paths.items[i]);
        set->files[i] = (SearchedFile){blob.bytes, blob.status != BLOB_READ};
    }
}

static size_t filter_bit(const SearchedFile *file, Str word)
{
    return str_hash(HASH_START, word) % file->filter_bits;
}

static void index_words(Arena *arena, SearchedFile *file)
{
    size_t size = file->text.len / SOURCE_BYTES_PER_FILTER_BYTE + 1;
    file->filter = NEW_ARRAY(arena, uint8_t, size);
    file->filter_bits = size * CHAR_BIT;
    for (size_t start = 0; start < file->text.len; start++) {
        size_t end = start;
        while (end < file->text.len && char_is_word(file->text.ptr[end]))
            end++;
        if (end == start)
            continue;
        size_t bit = filter_bit(file, (Str){file->text.ptr + start, end - start});
        file->filter[bit / CHAR_BIT] |= 1U << (bit % CHAR_BIT);
        start = end;
    }
}

static Str first_word(Str text)
{
    size_t end = 0;
    while (end < text.len && char_is_word(text.ptr[end]))
        end++;
    return str_slice(text, 0, end);
}

static bool has_word(FileSet *set, SearchedFile *file, Str word)
{
    if (set->found.entries.count >= SEARCHES_BEFORE_INDEXING) {
        if (!file->filter)
            index_words(set->codebase->arena, file);
        size_t bit = filter_bit(file, first_word(word));
        if (!(file->filter[bit / CHAR_BIT] & (1U << (bit % CHAR_BIT))))
            return false;
    }
    return str_contains_word(file->text, word);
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
    for (size_t i = 0; i < set->paths.count; i++) {
        if (set->files[i].is_unreadable || has_word(set, &set->files[i], word))
            VEC_PUSH(arena, found, set->paths.items[i]);
    }
    found->capacity = found->count;
    map_put(arena, &set->found, str_copy(arena, word), found);
    return *found;
}
