// Stands in for libFuzzer: runs the target on each file that is named, and says which.
#include <stdio.h>
#include <stdlib.h>

#include "engine/base/file.h"
#include "tests/fuzz/target.h"

static bool replay(Arena *arena, const char *path)
{
    Error error = {arena};
    Str bytes;
    if (!file_read(&bytes, arena, str_from(path), &error)) {
        fprintf(stderr, "%.*s\n", STR_ARG(error.message));
        return false;
    }
    // With no NUL after it, so that a read past the end is seen.
    uint8_t *exact = malloc(bytes.len ? bytes.len : 1);
    if (!exact)
        out_of_memory();
    if (bytes.len)
        memcpy(exact, bytes.ptr, bytes.len);
    fprintf(stderr, "Running: %s\n", path);
    LLVMFuzzerTestOneInput(exact, bytes.len);
    free(exact);
    return true;
}

int main(int count, char **paths)
{
    Arena *arena = arena_new();
    bool all_read = true;
    for (int i = 1; i < count; i++)
        all_read &= replay(arena, paths[i]);
    arena_free(arena);
    return all_read ? 0 : 1;
}
