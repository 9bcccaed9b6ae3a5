#include "tests/unit/support.h"

Arena *test_arena(void)
{
    static Arena *arena;
    if (!arena)
        arena = arena_new();
    return arena;
}
