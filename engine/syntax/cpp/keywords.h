// Tells C++ keywords from other words.
#pragma once

#include "engine/base/str.h"
#include "engine/syntax/cpp/codes.h"

enum {
    KEYWORD_SLOTS = 512,
};

typedef struct {
    uint8_t slots[KEYWORD_SLOTS]; // a keyword's index plus one; zero is free
} KeywordTable;

void cpp_keywords_init(KeywordTable *table);

// T_WORD if it is no keyword. `word` is not empty.
Code cpp_keyword_code(const KeywordTable *table, Str word);
