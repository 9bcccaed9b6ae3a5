// A hash map from text or pointers to pointers, in an arena. A zeroed one is empty.
#pragma once

#include "engine/base/str.h"

typedef struct {
    Str key;
    void *value;
    uint64_t hash;
} MapEntry;

typedef struct {
    VEC(MapEntry) entries; // in order of insertion, so that walking a map is repeatable
    uint32_t *slots;       // an entry's index plus one; zero is free
    size_t slot_count;
} Map;

// NULL if the key is absent.
void *map_get(const Map *map, Str key);
bool map_has(const Map *map, Str key);

// Adds or replaces. The key is not copied: it must live as long as the map.
void map_put(Arena *arena, Map *map, Str key, const void *value);

// The same, keyed by an object's address.
void *map_get_pointer(const Map *map, const void *key);
void map_put_pointer(Arena *arena, Map *map, const void *key, const void *value);
