#include "engine/base/map.h"

#include "engine/base/quick_hash.h"

enum {
    MOST_WITHOUT_SLOTS = 8, // most maps are this small, and trying each entry costs less
    FIRST_SLOT_COUNT = 32,
    HALF_BITS = 32,
};

static inline uint64_t hash_of(Str key)
{
    return quick_hash_text(HASH_START, key);
}

// Up to eight bytes, the hash and the length tell keys apart.
static inline bool has_key(const MapEntry *entry, Str key, uint64_t hash)
{
    return entry->hash == hash && entry->key.len == key.len
           && (key.len <= sizeof hash || memcmp(entry->key.ptr, key.ptr, key.len) == 0);
}

static size_t first_slot(const Map *map, uint64_t hash)
{
    return (size_t)(hash ^ (hash >> HALF_BITS)) & (map->slot_count - 1);
}

static inline MapEntry *find(const Map *map, Str key, uint64_t hash)
{
    if (map->slot_count == 0) {
        FOR_EACH(entry, map->entries) {
            if (has_key(entry, key, hash))
                return entry;
        }
        return NULL;
    }
    size_t mask = map->slot_count - 1;
    for (size_t slot = first_slot(map, hash); map->slots[slot]; slot = (slot + 1) & mask) {
        MapEntry *entry = &map->entries.items[map->slots[slot] - 1];
        if (has_key(entry, key, hash))
            return entry;
    }
    return NULL;
}

static void index_entry(Map *map, size_t index)
{
    size_t slot = first_slot(map, map->entries.items[index].hash);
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

static const MapEntry *look_up(const Map *map, Str key)
{
    return map->entries.count ? find(map, key, hash_of(key)) : NULL;
}

void *map_get(const Map *map, Str key)
{
    const MapEntry *entry = look_up(map, key);
    return entry ? entry->value : NULL;
}

bool map_has(const Map *map, Str key)
{
    return look_up(map, key) != NULL;
}

static void add(Arena *arena, Map *map, MapEntry entry)
{
    VEC_PUSH(arena, &map->entries, entry);
    if (map->entries.count * 2 <= map->slot_count)
        index_entry(map, map->entries.count - 1);
    else if (map->entries.count > MOST_WITHOUT_SLOTS)
        grow(arena, map);
}

void map_put(Arena *arena, Map *map, Str key, const void *value)
{
    uint64_t hash = hash_of(key);
    MapEntry *entry = find(map, key, hash);
    if (entry)
        entry->value = (void *)value;
    else
        add(arena, map, (MapEntry){key, (void *)value, hash});
}

void *map_get_pointer(const Map *map, const void *key)
{
    Str address = {(const char *)&key, sizeof key};
    const MapEntry *entry = find(map, address, hash_of(address));
    return entry ? entry->value : NULL;
}

void map_put_pointer(Arena *arena, Map *map, const void *key, const void *value)
{
    Str address = {(const char *)&key, sizeof key};
    uint64_t hash = hash_of(address);
    MapEntry *entry = find(map, address, hash);
    if (entry) {
        entry->value = (void *)value;
        return;
    }
    const void **kept = NEW(arena, const void *);
    *kept = key;
    add(arena, map, (MapEntry){{(const char *)kept, sizeof key}, (void *)value, hash});
}
