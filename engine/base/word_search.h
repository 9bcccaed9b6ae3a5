// A text that may be asked for many words. As each comes to pay, it is searched, then has a Bloom
// filter for the words that it lacks, then a set of those that it has.
#pragma once

#include "engine/base/map.h"

typedef struct {
    Arena *arena;
    Str text;
    size_t searches;
    uint8_t *filter; // a bit for the hash of each word
    size_t filter_bits;
    Map words;
} WordSearch;

// A word with its hash, worked out once for all the texts that are asked.
typedef struct {
    Str text;
    Str run;       // its longest run of word bytes, which is what a filter knows of `def name`
    uint32_t hash; // of that run
} SoughtWord;

SoughtWord word_to_seek(Str word);

// The same answer as str_contains_word.
bool word_search_has(WordSearch *search, SoughtWord word);

// Makes the filter ahead of need, in two steps: only the first uses the arena, so any thread may
// take the second. The first gives false if there is a filter already.
bool word_search_reserve_filter(WordSearch *search);
void word_search_fill_filter(WordSearch *search);
