#include "engine/model/tests/word_index.h"

#include "engine/base/map.h"
#include "engine/base/word_reader.h"
#include "engine/model/operators/unit.h"

enum {
    FIRST_CAPACITY = 256,
    LONGEST_TEST_NAME = 200,
    // Listing the files of every word costs about as much as asking each file this many times.
    SEARCHES_BEFORE_LISTING = 1000,
    RECENT_WORDS = 1024,
    LOWER_CASE_BIT = 0x20,
    HASH_FACTOR = 1000003,
    HASH_FOLD = 29,
};

// Hashes stand for the words: a clash only gets a file parsed in vain.
typedef struct {
    uint64_t *slots; // zero is free
    size_t capacity;
    size_t count;
} WordSet;

static uint64_t word_hash(Str word)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < word.len; i++) {
        if (word.ptr[i] != '_')
            hash = (hash + (uint8_t)(word.ptr[i] | LOWER_CASE_BIT)) * HASH_FACTOR;
    }
    hash *= HASH_START;
    return (hash ^ (hash >> HASH_FOLD)) + 1;
}

static uint64_t *slot_for(const WordSet *set, uint64_t hash)
{
    size_t index = hash & (set->capacity - 1);
    while (set->slots[index] && set->slots[index] != hash)
        index = (index + 1) & (set->capacity - 1);
    return &set->slots[index];
}

static void grow(Arena *arena, WordSet *set)
{
    WordSet old = *set;
    set->capacity = old.capacity ? old.capacity * 4 : FIRST_CAPACITY;
    set->slots = NEW_ARRAY(arena, uint64_t, set->capacity);
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.slots[i])
            *slot_for(set, old.slots[i]) = old.slots[i];
    }
}

static void add_word(Arena *arena, WordSet *set, Str word)
{
    uint64_t hash = word_hash(word);
    uint64_t *slot = slot_for(set, hash);
    set->count += *slot == 0;
    *slot = hash;
    if (set->count * 2 > set->capacity)
        grow(arena, set);
}

// Most words were met a few lines before, and comparing costs less than hashing.
static bool is_recent(Str *recent, Str word)
{
    size_t first = (uint8_t)word.ptr[0];
    size_t last = (uint8_t)word.ptr[word.len - 1];
    Str *slot = &recent[((word.len * HASH_FACTOR + first) * HASH_FACTOR + last) % RECENT_WORDS];
    bool is_same = str_eq(*slot, word);
    *slot = word;
    return is_same;
}

static WordSet *index_words(Arena *arena, Str text)
{
    WordSet *set = NEW(arena, WordSet);
    grow(arena, set);
    if (str_contains(text, S("import *")))
        add_word(arena, set, S("*"));
    WordReader reader = {text};
    Str word;
    Str recent[RECENT_WORDS] = {0};
    while (word_reader_next(&word, &reader)) {
        if (is_recent(recent, word))
            continue;
        add_word(arena, set, word);
        if (word.ptr[0] == 't' && word.len < LONGEST_TEST_NAME
            && str_starts_with(word, S("test"))) {
            while (str_cut(NULL, &word, word, S("_")))
                add_word(arena, set, word);
        }
    }
    return set;
}

static void *new_index_cache(Codebase *codebase)
{
    return NEW(codebase->arena, Map);
}

static const WordSet *words_of(Codebase *codebase, Str path)
{
    Map *cache = codebase_model(codebase, new_index_cache);
    WordSet *set = map_get(cache, path);
    if (!set) {
        Str text = {0};
        codebase_text(&text, codebase, path);
        set = index_words(codebase->arena, text);
        map_put(codebase->arena, cache, str_copy(codebase->arena, path), set);
    }
    return set;
}

bool file_has_word(Codebase *codebase, Str path, Str key)
{
    return *slot_for(words_of(codebase, path), word_hash(key)) != 0;
}

struct WordIndex {
    Codebase *codebase;
    StrVec paths;
    const WordSet **sets; // NULL until the first search
    size_t searches;
    Map holders; // StrVec by a word's hash; empty until there were many searches
};

WordIndex *word_index_new(Codebase *codebase, StrVec paths)
{
    WordIndex *index = NEW(codebase->arena, WordIndex);
    *index = (WordIndex){codebase, paths};
    return index;
}

static void read_sets(WordIndex *index)
{
    // A search for nothing reads on all cores, and the snapshot keeps what was read.
    codebase_search(index->codebase, index->paths, (StrVec){0});
    index->sets = NEW_ARRAY(index->codebase->arena, const WordSet *, index->paths.count);
    for (size_t i = 0; i < index->paths.count; i++)
        index->sets[i] = words_of(index->codebase, index->paths.items[i]);
}

static Str as_key(const uint64_t *hash)
{
    return (Str){(const char *)hash, sizeof *hash};
}

static void list_holders(WordIndex *index)
{
    Arena *arena = index->codebase->arena;
    for (size_t i = 0; i < index->paths.count; i++) {
        const WordSet *set = index->sets[i];
        for (size_t slot = 0; slot < set->capacity; slot++) {
            if (!set->slots[slot])
                continue;
            StrVec *holders = map_list(arena, &index->holders, as_key(&set->slots[slot]));
            VEC_PUSH(arena, holders, index->paths.items[i]);
        }
    }
}

static void add_holders(StrVec *found, Arena *arena, WordIndex *index, Str key)
{
    uint64_t hash = word_hash(key);
    if (++index->searches == SEARCHES_BEFORE_LISTING)
        list_holders(index);
    if (index->searches >= SEARCHES_BEFORE_LISTING) {
        const StrVec *holders = map_get(&index->holders, as_key(&hash));
        for (size_t i = 0; holders && i < holders->count; i++)
            VEC_PUSH(arena, found, holders->items[i]);
        return;
    }
    for (size_t i = 0; i < index->paths.count; i++) {
        if (*slot_for(index->sets[i], hash))
            VEC_PUSH(arena, found, index->paths.items[i]);
    }
}

StrVec word_index_find(Arena *arena, WordIndex *index, StrVec keys)
{
    if (!index->sets)
        read_sets(index);
    StrVec found = {0};
    FOR_EACH(key, keys)
        add_holders(&found, arena, index, *key);
    strvec_sort(&found);
    StrVec distinct = {0};
    FOR_EACH(path, found) {
        if (distinct.count == 0 || !str_eq(VEC_LAST(distinct), *path))
            VEC_PUSH(arena, &distinct, *path);
    }
    return distinct;
}
