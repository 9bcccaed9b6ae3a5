#include "engine/base/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/heap.h"

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define WITH_ASAN
#endif
#endif

// Under AddressSanitizer a poisoned gap follows each object, so an overrun is seen.
#if defined(__SANITIZE_ADDRESS__) || defined(WITH_ASAN)
#include <sanitizer/asan_interface.h>
#define GAP 16
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)(address), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)(address), (void)(size))
#define GAP 0
#endif

enum {
    ALIGNMENT = 8,
    FIRST_BLOCK_SIZE = 8 * 1024,
    LARGEST_BLOCK_SIZE = 256 * 1024,
};

typedef struct Block {
    struct Block *next;
    alignas(ALIGNMENT) char bytes[];
} Block;

typedef struct Deferred {
    struct Deferred *next;
    void (*release)(void *);
    void *resource;
} Deferred;

struct Arena {
    Block *blocks;
    Deferred *deferred;
    char *free_space;
    size_t free_size;
    size_t next_block_size;
};

_Noreturn void out_of_memory(void)
{
    fputs("prcheck: out of memory\n", stderr);
    _Exit(2);
}

Arena *arena_new(void)
{
    Arena *arena = calloc(1, sizeof *arena);
    if (!arena)
        out_of_memory();
    arena->next_block_size = FIRST_BLOCK_SIZE;
    return arena;
}

void arena_reset(Arena *arena)
{
    for (const Deferred *deferred = arena->deferred; deferred; deferred = deferred->next)
        deferred->release(deferred->resource);
    while (arena->blocks) {
        Block *next = arena->blocks->next;
        free(arena->blocks);
        arena->blocks = next;
    }
    *arena = (Arena){.next_block_size = FIRST_BLOCK_SIZE};
}

void arena_free(Arena *arena)
{
    if (!arena)
        return;
    arena_reset(arena);
    free(arena);
}

static char *add_block(Arena *arena, size_t size)
{
    Block *block = malloc(sizeof *block + size);
    if (!block)
        out_of_memory();
    heap_note_growth();
    block->next = arena->blocks;
    arena->blocks = block;
    ASAN_POISON_MEMORY_REGION(block->bytes, size);
    return block->bytes;
}

static char *take_from_new_block(Arena *arena, size_t size)
{
    // A large object gets its own block, so that the current one is not wasted.
    size_t block_size = arena->next_block_size;
    if (size > block_size / 4)
        return add_block(arena, size);
    char *memory = add_block(arena, block_size);
    arena->free_space = memory + size;
    arena->free_size = block_size - size;
    // Each file has an arena, and the unused end of its last block is resident too: grow slowly.
    if (block_size < LARGEST_BLOCK_SIZE)
        arena->next_block_size += block_size / 4;
    return memory;
}

static char *take(Arena *arena, size_t size)
{
    if (size > arena->free_size)
        return take_from_new_block(arena, size);
    char *memory = arena->free_space;
    arena->free_space += size;
    arena->free_size -= size;
    return memory;
}

void *arena_alloc(Arena *arena, size_t count, size_t size)
{
    size_t wanted = 0;
    if (__builtin_mul_overflow(count, size, &wanted) || wanted > SIZE_MAX / 2)
        out_of_memory();
    size_t padded = wanted ? (wanted + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT : ALIGNMENT;
    char *memory = take(arena, padded + GAP);
    ASAN_UNPOISON_MEMORY_REGION(memory, wanted);
    return memset(memory, 0, wanted);
}

void arena_defer(Arena *arena, void (*release)(void *), void *resource)
{
    Deferred *deferred = NEW(arena, Deferred);
    *deferred = (Deferred){arena->deferred, release, resource};
    arena->deferred = deferred;
}

static void release_child(void *child)
{
    arena_free(child);
}

Arena *arena_child(Arena *parent)
{
    Arena *child = arena_new();
    arena_defer(parent, release_child, child);
    return child;
}
