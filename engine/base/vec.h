// Growable arrays in an arena. A zeroed one is empty.
#pragma once

#include <stddef.h>

#include "engine/base/arena.h"

// NOLINTBEGIN(bugprone-macro-parentheses): these macros declare types and variables.
#define VEC(type)                                                                                  \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

// Declares `item` as a pointer to each element in turn. `vec` is evaluated more than once.
#define FOR_EACH(item, vec)                                                                        \
    for (__typeof__(&*(vec).items) item = (vec).items; item && item < (vec).items + (vec).count;   \
         item++)
// NOLINTEND(bugprone-macro-parentheses)

// Appends a value. Pointers to elements do not survive it.
#define VEC_PUSH(arena, vec, ...)                                                                  \
    do {                                                                                           \
        __typeof__(*(vec)->items) pushed_ = (__VA_ARGS__);                                         \
        if ((vec)->count >= (vec)->capacity || !(vec)->items)                                      \
            (vec)->items =                                                                         \
                vec_grow((arena), (vec)->items, (vec)->count, &(vec)->capacity, sizeof pushed_);   \
        (vec)->items[(vec)->count++] = pushed_;                                                    \
    } while (0)

// Moves the elements to another arena, with no room to spare.
#define VEC_MOVE(arena, vec)                                                                       \
    do {                                                                                           \
        (vec)->items = vec_copy((arena), (vec)->items, (vec)->count, sizeof *(vec)->items);        \
        (vec)->capacity = (vec)->count;                                                            \
    } while (0)

#define VEC_LAST(vec) ((vec).items[(vec).count - 1])
#define VEC_SORT(vec, compare) vec_sort((vec)->items, (vec)->count, sizeof *(vec)->items, (compare))

__attribute__((returns_nonnull)) void *vec_grow(Arena *arena, const void *items, size_t count,
                                                size_t *capacity, size_t item_size);

__attribute__((returns_nonnull)) void *vec_copy(Arena *arena, const void *items, size_t count,
                                                size_t item_size);

// Not stable: `compare` must tell all elements apart if the order reaches the output.
void vec_sort(void *items, size_t count, size_t item_size,
              int (*compare)(const void *, const void *));
