#include "engine/base/vec.h"

#include <stdlib.h>
#include <string.h>

void *vec_grow(Arena *arena, const void *items, size_t count, size_t *capacity, size_t item_size)
{
    *capacity = count < 2 ? 4 : count * 2;
    void *grown = arena_alloc(arena, *capacity, item_size);
    if (count)
        memcpy(grown, items, count * item_size);
    return grown;
}

void *vec_copy(Arena *arena, const void *items, size_t count, size_t item_size)
{
    void *copy = arena_alloc(arena, count, item_size);
    if (count)
        memcpy(copy, items, count * item_size);
    return copy;
}

void vec_sort(void *items, size_t count, size_t item_size,
              int (*compare)(const void *, const void *))
{
    if (count > 1)
        qsort(items, count, item_size, compare);
}
