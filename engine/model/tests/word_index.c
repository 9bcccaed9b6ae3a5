#include "engine/model/tests/word_index.h"

#include "engine/base/map.h"
#include "engine/base/word_reader.h"

enum {
    FIRST_CAPACITY = 256,
    LONGEST_TEST_NAME = 200,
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

bool file_has_word(Codebase *codebase, Str path, Str key)
{
    Map *cache = codebase_model(codebase, new_index_cache);
    WordSet *set = map_get(cache, path);
    if (!set) {
        Str text = {0};
        codebase_text(&text, codebase, path);
        set = index_words(codebase->arena, text);
        map_put(codebase->arena, cache, str_copy(codebase->arena, path), set);
    }
    return *slot_for(set, word_hash(key)) != 0;
}
