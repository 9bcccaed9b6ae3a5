// Both sides of a patch that comes without its repository: the lines that its hunks show, at their
// own line numbers, and blank lines for the rest.
#include "engine/base/buf.h"
#include "engine/change/history.h"
#include "engine/change/patch/patch.h"

enum {
    MAX_SKETCHED_LINES = 4000000, // in all: a hunk header can claim any line number
};

typedef struct {
    const PatchLine *shown; // NULL until a hunk shows it
    uint32_t base_line;     // zero if the patch adds it
} Line;

typedef VEC(Line) LineVec;

typedef struct {
    const FilePatch *first; // the diff that mentions the file first
    const FilePatch *last;
    Str base_path;
    Str path; // empty once it is deleted
    LineVec base;
    LineVec lines;
    bool is_opaque;
} Draft;

typedef struct {
    Arena *arena;
    VEC(Draft *) drafts;
    Map by_path;
    size_t line_count;
} Sketch;

static Draft *draft_for(Sketch *sketch, const FilePatch *file)
{
    Draft *draft = file->is_copy ? NULL : map_get(&sketch->by_path, file->old_path);
    if (!draft) {
        draft = NEW(sketch->arena, Draft);
        *draft = (Draft){.first = file, .base_path = file->is_copy ? (Str){0} : file->old_path};
        VEC_PUSH(sketch->arena, &sketch->drafts, draft);
    }
    draft->last = file;
    draft->path = file->new_path;
    // Of a copy, the hunks show too little to judge it as the new file that it is.
    draft->is_opaque |= file->is_binary || file->is_copy || file_patch_is_link(file);
    return draft;
}

// Lines past those seen so far are untouched lines of the base.
static Line take_line(Sketch *sketch, Draft *draft, size_t *next)
{
    if ((*next)++ < draft->lines.count)
        return draft->lines.items[*next - 1];
    Line unseen = {.base_line = (uint32_t)draft->base.count + 1};
    VEC_PUSH(sketch->arena, &draft->base, unseen);
    return unseen;
}

static void draw_hunk(Sketch *sketch, Draft *draft, LineVec *result, const PatchHunk *hunk,
                      size_t *next)
{
    while (*next + 1 < hunk->range.old_start)
        VEC_PUSH(sketch->arena, result, take_line(sketch, draft, next));
    FOR_EACH(shown, hunk->lines) {
        Line line = shown->sign == '+' ? (Line){0} : take_line(sketch, draft, next);
        line.shown = shown;
        if (line.base_line)
            draft->base.items[line.base_line - 1].shown = shown;
        if (shown->sign != '-')
            VEC_PUSH(sketch->arena, result, line);
    }
}

static bool draw_file(Sketch *sketch, Draft *draft, const FilePatch *file)
{
    if (file->hunks.count == 0 || draft->is_opaque)
        return true;
    sketch->line_count += draft->lines.count + VEC_LAST(file->hunks).range.old_start;
    if (sketch->line_count > MAX_SKETCHED_LINES)
        return false;
    LineVec result = {0};
    size_t next = 0;
    FOR_EACH(hunk, file->hunks)
        draw_hunk(sketch, draft, &result, hunk, &next);
    while (next < draft->lines.count)
        VEC_PUSH(sketch->arena, &result, draft->lines.items[next++]);
    draft->lines = result;
    return true;
}

static bool draw_step(Sketch *sketch, const PatchStep *step)
{
    size_t count = step->files.count;
    Draft **drafts = NEW_ARRAY(sketch->arena, Draft *, count);
    for (size_t i = 0; i < count; i++) {
        const FilePatch *file = &step->files.items[i];
        drafts[i] = draft_for(sketch, file);
        if (!file->is_copy)
            map_put(sketch->arena, &sketch->by_path, file->old_path, NULL);
        if (!draw_file(sketch, drafts[i], file))
            return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (drafts[i]->path.len)
            map_put(sketch->arena, &sketch->by_path, drafts[i]->path, drafts[i]);
    }
    return true;
}

static Str render(Arena *arena, LineVec lines)
{
    Buf text = buf_new(arena);
    FOR_EACH(line, lines) {
        if (line->shown)
            buf_add(&text, line->shown->text);
        if (!line->shown || !line->shown->lacks_newline || line != &VEC_LAST(lines))
            buf_add_char(&text, '\n');
    }
    return buf_text(&text);
}

// Comparing the two texts instead would confuse added blank lines with those that fill gaps.
static ChangedFile *stated_hunks(Arena *arena, const Draft *draft)
{
    ChangedFile *file = NEW(arena, ChangedFile);
    Hunk hunk = {1, 0, 1, 0};
    for (uint32_t i = 0; i <= draft->lines.count; i++) {
        bool is_end = i == draft->lines.count;
        uint32_t base_line =
            is_end ? (uint32_t)draft->base.count + 1 : draft->lines.items[i].base_line;
        if (base_line == 0)
            continue;
        hunk.old_count = base_line - hunk.old_start;
        hunk.new_count = i + 1 - hunk.new_start;
        file->deleted_lines += hunk.old_count;
        file->added_lines += hunk.new_count;
        if (hunk.old_count || hunk.new_count)
            VEC_PUSH(arena, &file->hunks, hunk);
        hunk = (Hunk){base_line + 1, 0, i + 2, 0};
    }
    return file;
}

static Entry entry_for(Arena *scratch, Store *store, const Draft *draft, bool is_head)
{
    const FilePatch *file = is_head ? draft->last : draft->first;
    if (draft->is_opaque)
        return file_patch_opaque_entry(store, file, is_head);
    Entry entry =
        store_entry_from_bytes(store, render(scratch, is_head ? draft->lines : draft->base));
    FileMode mode = is_head ? file->new_mode : file->old_mode;
    if (mode == MODE_EXECUTABLE)
        entry.mode = mode;
    return entry;
}

static void add_draft(Change *change, Arena *scratch, Store *store, const Draft *draft)
{
    ChangeHistory *history = change->history;
    if (draft->base_path.len)
        snapshot_put_entry(change->base, draft->base_path, entry_for(scratch, store, draft, false));
    if (draft->path.len)
        snapshot_put_entry(change->head, draft->path, entry_for(scratch, store, draft, true));
    if (draft->base_path.len && draft->path.len && !draft->is_opaque) {
        ChangedFile *stated = stated_hunks(history->arena, draft);
        stated->old_path = draft->base_path;
        map_put(history->arena, &history->stated_hunks, draft->path, stated);
    }
}

bool patch_sketch(Change *change, Store *store, const Patch *patch, Error *error)
{
    Sketch sketch = {arena_new()};
    bool is_drawn = true;
    for (size_t i = 0; i < patch->steps.count && is_drawn; i++)
        is_drawn = draw_step(&sketch, &patch->steps.items[i]);
    change->base = store_snapshot(store, (Str){0});
    change->head = store_snapshot(store, (Str){0});
    change->base->is_partial = true;
    change->head->is_partial = true;
    for (size_t i = 0; i < sketch.drafts.count && is_drawn; i++)
        add_draft(change, sketch.arena, store, sketch.drafts.items[i]);
    arena_free(sketch.arena);
    return is_drawn
           || error_set(error,
                        "the patch reaches over more than %d lines; review it in its repository",
                        MAX_SKETCHED_LINES);
}
