// Independent pieces of work, spread over the cores.
#pragma once

#include <stddef.h>

// Calls `work(context, i)` for each i below `count`, on at most `threads` threads (zero: one for
// each core), and returns when all are done. Fewer than `grain` pieces are not worth a thread.
void parallel_for_each(size_t count, size_t grain, size_t threads, void (*work)(void *, size_t),
                       void *context);

// How many threads that would take.
size_t parallel_thread_count(size_t count, size_t grain, size_t threads);
