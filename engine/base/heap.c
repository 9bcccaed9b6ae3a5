#include "engine/base/heap.h"

#include <malloc.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    MEBIBYTE = 1024 * 1024,
};

static _Atomic(char *) advised_end;

void heap_tune(void)
{
#ifdef M_TRIM_THRESHOLD
    // Scratch arenas come and go thousands of times, and their pages should stay.
    mallopt(M_TRIM_THRESHOLD, 128 * MEBIBYTE);
    mallopt(M_MMAP_THRESHOLD, 8 * MEBIBYTE);
    // Only address space that is still untouched can get huge pages, so it is taken well ahead.
    mallopt(M_TOP_PAD, 16 * MEBIBYTE);
    // Threads share the one heap: arenas ask it seldom, for large blocks.
    mallopt(M_ARENA_MAX, 1);
    advised_end = sbrk(0);
#endif
}

void heap_note_growth(void)
{
    char *start = advised_end;
    if (!start)
        return;
    char *end = sbrk(0);
    if (end == start)
        return;
    advised_end = end;
    start -= (uintptr_t)start % (uintptr_t)getpagesize();
    if (end > start)
        madvise(start, (size_t)(end - start), MADV_HUGEPAGE);
}
