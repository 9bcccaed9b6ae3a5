// Region allocation: things that die together are freed together.
#pragma once

#include <stddef.h>

typedef struct Arena Arena;

Arena *arena_new(void);
void arena_free(Arena *arena);

// Frees everything in the arena and leaves it ready for use.
void arena_reset(Arena *arena);

// Zeroed memory for `count` objects. Never NULL: running out of memory ends the process.
__attribute__((returns_nonnull)) void *arena_alloc(Arena *arena, size_t count, size_t size);

// Calls `release(resource)` when the arena is reset or freed, latest first.
void arena_defer(Arena *arena, void (*release)(void *), void *resource);

// A new arena that is freed with `parent`.
Arena *arena_child(Arena *parent);

// Ends the process with status 2, for allocations that a library makes.
_Noreturn void out_of_memory(void);

#define NEW(arena, type) ((type *)arena_alloc((arena), 1, sizeof(type)))
#define NEW_ARRAY(arena, type, count) ((type *)arena_alloc((arena), (count), sizeof(type)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
