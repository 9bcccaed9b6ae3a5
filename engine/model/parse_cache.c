#include "engine/model/parse_cache.h"

#include <pthread.h>

#include "engine/base/map.h"

struct ParseCache {
    Arena *arena; // its own, as it is used under the lock from any thread
    pthread_mutex_t lock;
    Map cpp_trees; // by blob id
    Map python_trees;
    Map word_searches;
    size_t threads;
    ParseTotals totals;
};

ParseCache *parse_cache_new(Arena *arena)
{
    ParseCache *cache = NEW(arena, ParseCache);
    cache->arena = arena_child(arena);
    pthread_mutex_init(&cache->lock, NULL);
    return cache;
}

void parse_cache_set_threads(ParseCache *cache, size_t threads)
{
    cache->threads = threads;
}

size_t parse_cache_threads(const ParseCache *cache)
{
    return cache->threads;
}

ParseTotals parse_cache_totals(const ParseCache *cache)
{
    return cache->totals;
}

const Tree *parse_cache_tree(ParseCache *cache, Blob blob, Language language, unsigned max_depth)
{
    Map *trees = language == LANG_CPP ? &cache->cpp_trees : &cache->python_trees;
    pthread_mutex_lock(&cache->lock);
    const Tree *tree = map_get(trees, blob.id);
    Arena *tree_arena = tree ? NULL : arena_child(cache->arena);
    pthread_mutex_unlock(&cache->lock);
    if (tree)
        return tree;

    const Tree *parsed = language == LANG_CPP ? parse_cpp(tree_arena, blob.bytes, max_depth)
                                              : parse_python(tree_arena, blob.bytes, max_depth);
    pthread_mutex_lock(&cache->lock);
    // Another thread may have parsed a copy of this file meanwhile.
    tree = map_get(trees, blob.id);
    if (!tree) {
        tree = parsed;
        map_put(cache->arena, trees, blob.id, tree);
        cache->totals.files++;
        cache->totals.bytes += blob.bytes.len;
    }
    pthread_mutex_unlock(&cache->lock);
    return tree;
}

WordSearch *parse_cache_words(ParseCache *cache, Blob blob)
{
    WordSearch *search = map_get(&cache->word_searches, blob.id);
    if (!search) {
        search = NEW(cache->arena, WordSearch);
        *search = (WordSearch){cache->arena, blob.bytes};
        map_put(cache->arena, &cache->word_searches, blob.id, search);
    }
    return search;
}
