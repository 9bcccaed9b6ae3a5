#include "engine/base/word_search.h"

#include <limits.h>

#include "engine/base/word_reader.h"

enum {
    // Indexing the words of a text costs about as much as searching it this many times.
    SEARCHES_BEFORE_INDEXING = 16,
    SEARCHES_BEFORE_LISTING = 256,
    TEXT_BYTES_PER_FILTER_BYTE = 8,
    HASH_BITS = 32,
};

// Reads only the ends of a long word: they tell most names apart, and a clash only costs a search.
static uint32_t hash_of(Str word)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15U;
    uint64_t first = 0;
    uint64_t last = 0;
    if (word.len >= sizeof first) {
        memcpy(&first, word.ptr, sizeof first);
        memcpy(&last, word.ptr + word.len - sizeof last, sizeof last);
    } else {
        for (size_t i = 0; i < word.len; i++)
            first = first << CHAR_BIT | (unsigned char)word.ptr[i];
    }
    uint64_t hash = (first + word.len) * golden_ratio;
    return (uint32_t)((hash ^ (hash >> HASH_BITS) ^ last) * golden_ratio >> HASH_BITS);
}

static size_t filter_bit(const WordSearch *search, uint32_t hash)
{
    return (size_t)((uint64_t)hash * search->filter_bits >> HASH_BITS);
}

static void index_words(WordSearch *search)
{
    size_t size = search->text.len / TEXT_BYTES_PER_FILTER_BYTE + 1;
    search->filter = NEW_ARRAY(search->arena, uint8_t, size);
    search->filter_bits = size * CHAR_BIT;
    WordReader reader = {search->text};
    Str word;
    while (word_reader_next(&word, &reader)) {
        size_t bit = filter_bit(search, hash_of(word));
        search->filter[bit / CHAR_BIT] |= 1U << (bit % CHAR_BIT);
    }
}

static void list_words(WordSearch *search)
{
    WordReader reader = {search->text};
    Str word;
    while (word_reader_next(&word, &reader))
        map_put(search->arena, &search->words, word, NULL);
}

SoughtWord word_to_seek(Str word)
{
    WordReader reader = {word};
    Str longest = {0};
    Str run;
    while (word_reader_next(&run, &reader))
        longest = run.len >= longest.len ? run : longest;
    return (SoughtWord){word, longest, hash_of(longest)};
}

bool word_search_has(WordSearch *search, SoughtWord word)
{
    if (search->filter && word.run.len) {
        size_t bit = filter_bit(search, word.hash);
        if (!(search->filter[bit / CHAR_BIT] & (1U << (bit % CHAR_BIT))))
            return false;
    }
    if (search->words.entries.count && word.run.len == word.text.len)
        return map_has(&search->words, word.text);
    search->searches++;
    if (search->searches == SEARCHES_BEFORE_INDEXING)
        index_words(search);
    if (search->searches == SEARCHES_BEFORE_LISTING)
        list_words(search);
    return str_contains_word(search->text, word.text);
}
