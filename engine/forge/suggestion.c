#include "engine/forge/suggestion.h"

#include "engine/base/buf.h"

enum {
    MOST_LINES = 100, // GitLab's limit
};

static int by_start(const void *left, const void *right)
{
    const TextEdit *a = left;
    const TextEdit *b = right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return (a->end > b->end) - (a->end < b->end);
}

static uint32_t line_at(Str bytes, size_t offset)
{
    uint32_t line = 1;
    for (size_t i = 0; i < offset && i < bytes.len; i++)
        line += bytes.ptr[i] == '\n';
    return line;
}

static size_t line_start(Str bytes, uint32_t line)
{
    Str rest = bytes;
    for (Str skipped; line > 1 && str_next_line(&skipped, &rest);)
        line--;
    return bytes.len - rest.len;
}

static bool is_within_one_hunk(const ChangedFile *file, uint32_t first, uint32_t last)
{
    FOR_EACH(hunk, file->hunks)
        if (hunk->new_start <= first && last < hunk->new_start + hunk->new_count)
            return true;
    return false;
}

// An edit that takes a line's end joins the next line to it, unless it leaves whole lines.
static uint32_t last_edited_line(Str bytes, const TextEdit *edit)
{
    bool starts_line = edit->start == 0 || bytes.ptr[edit->start - 1] == '\n';
    bool leaves_lines =
        edit->replacement.len > 0 ? str_ends_with(edit->replacement, S("\n")) : starts_line;
    return line_at(bytes, edit->end > edit->start && leaves_lines ? edit->end - 1 : edit->end);
}

bool suggestion_for(Suggestion *suggestion, Arena *arena, const Change *change,
                    const Finding *finding)
{
    const ChangedFile *file = change_file(change, finding->path);
    TextEditVec edits = {0};
    FOR_EACH(edit, finding->fix)
        VEC_PUSH(arena, &edits, *edit);
    if (edits.count == 0 || !file)
        return false;
    VEC_SORT(&edits, by_start);
    Str bytes = snapshot_read(change->head, finding->path).bytes;
    if (bytes.len == 0 || VEC_LAST(edits).end > bytes.len)
        return false;

    uint32_t first = line_at(bytes, edits.items[0].start);
    uint32_t last = last_edited_line(bytes, &VEC_LAST(edits));
    first = finding->line < first ? finding->line : first;
    last = finding->line > last ? finding->line : last;
    if (last - first >= MOST_LINES || !is_within_one_hunk(file, first, last))
        return false;

    Buf lines = buf_new(arena);
    size_t copied = line_start(bytes, first);
    FOR_EACH(edit, edits) {
        buf_add(&lines, str_slice(bytes, copied, edit->start));
        buf_add(&lines, edit->replacement);
        copied = edit->end;
    }
    buf_add(&lines, str_slice(bytes, copied, line_start(bytes, last + 1)));
    *suggestion = (Suggestion){.first_line = first, .last_line = last, .lines = buf_text(&lines)};
    return true;
}
