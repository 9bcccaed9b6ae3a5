#include "engine/change/unified_diff.h"

#include <ctype.h>

#include "engine/change/difference.h"
#include "engine/change/git/objects.h"

enum {
    CONTEXT_LINES = 3,
};

typedef struct {
    Buf *out;
    StrVec old_lines;
    StrVec new_lines;
} Writer;

static Str quoted_name(Arena *arena, const char *prefix, Str path)
{
    Buf name = buf_new(arena);
    bool needs_quotes = false;
    for (size_t i = 0; i < path.len; i++) {
        unsigned char c = (unsigned char)path.ptr[i];
        bool is_special = iscntrl(c) || c == '"' || c == '\\';
        needs_quotes |= is_special || c == ' ';
        buf_printf(&name, is_special ? "\\%03o" : "%c", c);
    }
    return str_format(arena, needs_quotes ? "\"%s%s\"" : "%s%s", prefix, buf_text(&name).ptr);
}

// Lines `first` up to `end`, counted from one.
static void write_lines(Buf *out, char sign, StrVec lines, uint32_t first, uint32_t end)
{
    for (uint32_t number = first; number < end; number++) {
        buf_add_char(out, sign);
        buf_add(out, lines.items[number - 1]);
        if (!str_ends_with(lines.items[number - 1], S("\n")))
            buf_add(out, S("\n\\ No newline at end of file\n"));
    }
}

static uint32_t old_end(const Hunk *hunk)
{
    return hunk->old_start + hunk->old_count;
}

static uint32_t context_within(size_t available)
{
    return available < CONTEXT_LINES ? (uint32_t)available : CONTEXT_LINES;
}

static void write_group(const Writer *writer, const Hunk *first, const Hunk *last)
{
    uint32_t above = context_within(first->old_start - 1);
    uint32_t below = context_within(writer->old_lines.count + 1 - old_end(last));
    uint32_t old_count = old_end(last) - first->old_start + above + below;
    uint32_t new_count = last->new_start + last->new_count - first->new_start + above + below;
    buf_printf(writer->out, "@@ -%u,%u +%u,%u @@\n", first->old_start - above - (old_count == 0),
               old_count, first->new_start - above - (new_count == 0), new_count);
    uint32_t next = first->old_start - above;
    for (const Hunk *hunk = first; hunk <= last; hunk++) {
        write_lines(writer->out, ' ', writer->old_lines, next, hunk->old_start);
        write_lines(writer->out, '-', writer->old_lines, hunk->old_start, old_end(hunk));
        write_lines(writer->out, '+', writer->new_lines, hunk->new_start,
                    hunk->new_start + hunk->new_count);
        next = old_end(hunk);
    }
    write_lines(writer->out, ' ', writer->old_lines, next, next + below);
}

void unified_diff_write(Buf *out, Str path, Str old_bytes, Str new_bytes)
{
    Arena *arena = out->arena;
    ChangedFile file = {0};
    repository_start_library();
    if (!hunks_find(&file, arena, old_bytes, new_bytes) || file.hunks.count == 0)
        return;
    Str old_name = quoted_name(arena, "a/", path);
    Str new_name = quoted_name(arena, "b/", path);
    buf_printf(out, "diff --git %s %s\n--- %s\n+++ %s\n", old_name.ptr, new_name.ptr, old_name.ptr,
               new_name.ptr);
    Writer writer = {out, lines_with_ends(arena, old_bytes), lines_with_ends(arena, new_bytes)};
    const Hunk *first = file.hunks.items;
    FOR_EACH(hunk, file.hunks) {
        if (hunk == &VEC_LAST(file.hunks)
            || hunk[1].old_start - old_end(hunk) > 2 * CONTEXT_LINES) {
            write_group(&writer, first, hunk);
            first = hunk + 1;
        }
    }
}
