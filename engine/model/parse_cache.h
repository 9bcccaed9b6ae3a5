// Syntax trees and word filters by content, so that base and head share what they have in common.
#pragma once

#include "engine/base/word_search.h"
#include "engine/config/rules.h"
#include "engine/syntax/tree.h"

typedef struct ParseCache ParseCache;

typedef struct {
    size_t files;
    size_t bytes;
} ParseTotals;

// Its trees live as long as `arena`.
ParseCache *parse_cache_new(Arena *arena);

// How many threads may work at once; zero, the default, is one for each core.
void parse_cache_set_threads(ParseCache *cache, size_t threads);
size_t parse_cache_threads(const ParseCache *cache);

// Safe to call from several threads.
const Tree *parse_cache_tree(ParseCache *cache, Blob blob, Language language, unsigned max_depth);

// For one thread only.
WordSearch *parse_cache_words(ParseCache *cache, Blob blob);

ParseTotals parse_cache_totals(const ParseCache *cache);
