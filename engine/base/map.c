#include "engine/base/map.h"

#include <limits.h>

enum {
    LARGEST_UNHASHED = 8, // most maps are this small, and comparing their keys costs less
    FIRST_SLOT_COUNT = 32,
};

static uint64_t mixed(uint64_t hash, uint64_t bytes)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15U;
    hash = (hash ^ bytes) * golden_ratio;
    return hash ^ (hash >> 29);
}

// Eight bytes at a time. Unlike str_hash it differs between platforms, and never reaches an output.
static uint64_t hash_of(Str key)
{
    uint64_t hash = key.len;
    uint64_t bytes = 0;
    if (key.len < sizeof bytes) {
        for (size_t i = 0; i < key.len; i++)
            bytes = bytes << CHAR_BIT | (unsigned char)key.ptr[i];
        return mixed(hash, bytes);
    }
    for (size_t at = 0; at + sizeof bytes < key.len; at += sizeof bytes) {
        memcpy(&bytes, key.ptr + at, sizeof bytes);
        hash = mixed(hash, bytes);
    }
    memcpy(&bytes, key.ptr + key.len - sizeof bytes, sizeof bytes);
    return mixed(hash, bytes);
}

static size_t first_slot(const Map *map, uint64_t hash)
{
    return (size_t)(hash ^ (hash >> 32)) & (map->slot_count - 1);
}

static MapEntry *find_in_turn(const Map *map, Str key)
{
    FOR_EACH(entry, map->entries) {
        if (str_eq(entry->key, key))
            return entry;
    }
    return NULL;
}

static MapEntry *find(const Map *map, Str key)
{
    if (map->slot_count == 0)
        return find_in_turn(map, key);
    uint64_t hash = hash_of(key);
    size_t mask = map->slot_count - 1;
    for (size_t slot = first_slot(map, hash); map->slots[slot]; slot = (slot + 1) & mask) {
        MapEntry *entry = &map->entries.items[map->slots[slot] - 1];
        if (entry->hash == hash && str_eq(entry->key, key))
            return entry;
    }
    return NULL;
}

static void index_entry(Map *map, size_t index)
{
    MapEntry *entry = &map->entries.items[index];
    if (entry->hash == 0)
        entry->hash = hash_of(entry->key);
    size_t slot = first_slot(map, entry->hash);
    while (map->slots[slot])
        slot = (slot + 1) & (map->slot_count - 1);
    map->slots[slot] = (uint32_t)index + 1;
}

static void grow(Arena *arena, Map *map)
{
    map->slot_count = map->slot_count ? map->slot_count * 2 : FIRST_SLOT_COUNT;
    map->slots = NEW_ARRAY(arena, uint32_t, map->slot_count);
    for (size_t i = 0; i < map->entries.count; i++)
        index_entry(map, i);
}

void *map_get(const Map *map, Str key)
{
    const MapEntry *entry = find(map, key);
    return entry ? entry->value : NULL;
}

bool map_has(const Map *map, Str key)
{
    return find(map, key) != NULL;
}

static void add(Arena *arena, Map *map, Str key, const void *value)
{
    VEC_PUSH(arena, &map->entries, (MapEntry){key, (void *)value});
    if (map->entries.count * 2 <= map->slot_count)
        index_entry(map, map->entries.count - 1);
    else if (map->entries.count > LARGEST_UNHASHED)
        grow(arena, map);
}

void map_put(Arena *arena, Map *map, Str key, const void *value)
{
    MapEntry *entry = find(map, key);
    if (entry)
        entry->value = (void *)value;
    else
        add(arena, map, key, value);
}

void *map_get_pointer(const Map *map, const void *key)
{
    return map_get(map, (Str){(const char *)&key, sizeof key});
}

void map_put_pointer(Arena *arena, Map *map, const void *key, const void *value)
{
    MapEntry *entry = find(map, (Str){(const char *)&key, sizeof key});
    if (entry) {
        entry->value = (void *)value;
        return;
    }
    const void **kept = NEW(arena, const void *);
    *kept = key;
    add(arena, map, (Str){(const char *)kept, sizeof key}, value);
}
