// A map from text to small values that any thread may use.
#pragma once

#include "engine/base/str.h"

typedef struct SharedMap SharedMap;

SharedMap *shared_map_new(Arena *arena);

// NULL if the key is absent.
const void *shared_map_get(SharedMap *map, Str key);

// Keeps copies of the key and of the value's `size` bytes.
void shared_map_put(SharedMap *map, Str key, const void *value, size_t size);
