// A text that may be asked for many words. Once that pays, its words are put in a Bloom filter.
#pragma once

#include "engine/base/str.h"

typedef struct {
    Arena *arena;
    Str text;
    size_t searches;
    uint8_t *filter; // a bit for the hash of each word
    size_t filter_bits;
} WordSearch;

// A word with its hash, worked out once for all the texts that are asked.
typedef struct {
    Str text;
    uint32_t hash;
} SoughtWord;

SoughtWord word_to_seek(Str word);

// The same answer as str_contains_word.
bool word_search_has(WordSearch *search, SoughtWord word);
