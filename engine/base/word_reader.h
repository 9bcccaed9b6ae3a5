// The runs of letters, digits and underscores in a text, found a block of bytes at a time.
#pragma once

#include "engine/base/str.h"

// Set `text` and leave the rest zero.
typedef struct {
    Str text;
    size_t scanned; // bytes, in whole blocks
    uint64_t edges; // in the latest block, the places not yet taken where a word starts or ends
    bool ends_in_word;
} WordReader;

// False at the end.
bool word_reader_next(Str *word, WordReader *reader);
