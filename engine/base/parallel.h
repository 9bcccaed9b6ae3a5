// Independent pieces of work, spread over the cores.
#pragma once

#include <stddef.h>

// Calls `work(context, i)` for each i below `count`, on at most `threads` threads (zero: one for
// each core), and returns when all are done.
void parallel_for_each(size_t count, size_t threads, void (*work)(void *, size_t), void *context);
