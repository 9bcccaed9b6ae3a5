#include "engine/base/word_search.h"

#include <limits.h>

#include "engine/base/quick_hash.h"
#include "engine/base/word_reader.h"

enum {
    // Indexing the words of a text costs about as much as searching it this many times.
    SEARCHES_BEFORE_INDEXING = 16,
    SEARCHES_BEFORE_LISTING = 256,
    TEXT_BYTES_PER_FILTER_BYTE = 8,
    HASH_BITS = 32,
};

// Reads only the ends of a long word: they tell most names apart, and a clash only costs a search.
static inline uint32_t hash_of(Str word)
{
    uint64_t hash = word.len;
    if (word.len < sizeof hash)
        return (uint32_t)(quick_hash_number(hash, short_text_bytes(word)) >> HASH_BITS);
    hash = quick_hash_number(hash, eight_bytes_at(word.ptr));
    hash = quick_hash_number(hash, eight_bytes_at(word.ptr + word.len - sizeof hash));
    return (uint32_t)(hash >> HASH_BITS);
}

static size_t filter_bit(const WordSearch *search, uint32_t hash)
{
    return (size_t)((uint64_t)hash * search->filter_bits >> HASH_BITS);
}

bool word_search_reserve_filter(WordSearch *search)
{
    if (search->filter)
        return false;
    size_t size = search->text.len / TEXT_BYTES_PER_FILTER_BYTE + 1;
    search->filter = NEW_ARRAY(search->arena, uint8_t, size);
    search->filter_bits = size * CHAR_BIT;
    return true;
}

void word_search_fill_filter(WordSearch *search)
{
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
    if (search->searches == SEARCHES_BEFORE_INDEXING && word_search_reserve_filter(search))
        word_search_fill_filter(search);
    if (search->searches == SEARCHES_BEFORE_LISTING)
        list_words(search);
    return str_contains_word(search->text, word.text);
}
