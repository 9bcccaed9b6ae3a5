// The changed lines of one file.
#include <git2.h>

#include "engine/change/difference.h"

typedef struct {
    Arena *arena;
    ChangedFile *file;
} Collector;

static uint32_t count_lines(Str bytes)
{
    uint32_t count = 0;
    Str line = {0};
    while (str_next_line(&line, &bytes))
        count++;
    return count;
}

static void add_hunk(const Collector *collector, Hunk hunk)
{
    VEC_PUSH(collector->arena, &collector->file->hunks, hunk);
    collector->file->added_lines += hunk.new_count;
    collector->file->deleted_lines += hunk.old_count;
}

// Git numbers an empty side by the line before the gap.
static int collect(const git_diff_delta *delta, const git_diff_hunk *hunk, void *collector)
{
    (void)delta;
    add_hunk(collector, (Hunk){
                            .old_start = (uint32_t)hunk->old_start + (hunk->old_lines == 0),
                            .old_count = (uint32_t)hunk->old_lines,
                            .new_start = (uint32_t)hunk->new_start + (hunk->new_lines == 0),
                            .new_count = (uint32_t)hunk->new_lines,
                        });
    return 0;
}

bool hunks_find(ChangedFile *file, Arena *arena, Str old_bytes, Str new_bytes)
{
    Collector collector = {arena, file};
    if (str_eq(old_bytes, new_bytes))
        return true;
    if (old_bytes.len == 0 || new_bytes.len == 0) {
        add_hunk(&collector, (Hunk){1, count_lines(old_bytes), 1, count_lines(new_bytes)});
        return true;
    }
    git_diff_options options = GIT_DIFF_OPTIONS_INIT;
    options.flags = GIT_DIFF_FORCE_TEXT | GIT_DIFF_INDENT_HEURISTIC;
    options.context_lines = 0;
    options.max_size = -1;
    int code = git_diff_buffers(old_bytes.ptr, old_bytes.len, NULL, new_bytes.ptr, new_bytes.len,
                                NULL, &options, NULL, NULL, collect, NULL, &collector);
    return code == 0 && file->hunks.count > 0;
}

StrVec lines_with_ends(Arena *arena, Str bytes)
{
    StrVec lines = {0};
    while (bytes.len) {
        size_t end = str_find(bytes, S("\n"));
        Str line = end == STR_NOT_FOUND ? bytes : str_slice(bytes, 0, end + 1);
        VEC_PUSH(arena, &lines, line);
        bytes = str_skip(bytes, line.len);
    }
    return lines;
}
