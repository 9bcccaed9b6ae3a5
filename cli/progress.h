// A line on the terminal that shows a review is still running, once it has taken a second.
#pragma once

#include "engine/base/arena.h"

typedef struct Progress Progress;

// NULL if stderr is no terminal.
Progress *progress_start(Arena *arena, size_t file_count);

// Erases the line. Accepts NULL.
void progress_stop(Progress *progress);
