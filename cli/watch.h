// Watches a review's work from a thread of its own: shows on a terminal that it is still running
// once it has taken a second, and ends the process if it passes the limit on time or memory.
#pragma once

#include "engine/config/rules.h"

typedef struct Watch Watch;

// No file may be written until watch_stop, as the process may end at any moment.
Watch *watch_start(Arena *arena, const Rules *rules, Str work);
void watch_stop(Watch *watch);
