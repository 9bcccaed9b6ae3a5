#include "engine/base/shared_map.h"

#include <pthread.h>

#include "engine/base/map.h"

struct SharedMap {
    Arena *arena; // its own, as it is used under the lock from any thread
    pthread_mutex_t lock;
    Map values;
};

SharedMap *shared_map_new(Arena *arena)
{
    SharedMap *map = NEW(arena, SharedMap);
    map->arena = arena_child(arena);
    pthread_mutex_init(&map->lock, NULL);
    return map;
}

const void *shared_map_get(SharedMap *map, Str key)
{
    pthread_mutex_lock(&map->lock);
    const void *value = map_get(&map->values, key);
    pthread_mutex_unlock(&map->lock);
    return value;
}

void shared_map_put(SharedMap *map, Str key, const void *value, size_t size)
{
    pthread_mutex_lock(&map->lock);
    void *kept = memcpy(arena_alloc(map->arena, 1, size), value, size);
    map_put(map->arena, &map->values, str_copy(map->arena, key), kept);
    pthread_mutex_unlock(&map->lock);
}
