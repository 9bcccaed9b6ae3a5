#include "engine/change/change.h"

#include "engine/change/history.h"

Change *change_new(Arena *arena)
{
    Change *change = NEW(arena, Change);
    change->history = NEW(arena, ChangeHistory);
    change->history->arena = arena;
    return change;
}

Change *change_between(Arena *arena, Snapshot *base, Snapshot *head, const ChangeLimits *limits)
{
    Change *change = change_new(arena);
    change->base = base ? base : snapshot_overlay(arena, NULL);
    change->head = head;
    Error error = {arena};
    if (!change_compare(change, limits, &error))
        VEC_PUSH(arena, &change->remarks, error.message);
    return change;
}

const ChangedFile *change_file(const Change *change, Str path)
{
    size_t low = 0;
    size_t high = change->files.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        int order = str_compare(change->files.items[middle].path, path);
        if (order == 0)
            return &change->files.items[middle];
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

const ChangedFile *change_file_by_old_path(const Change *change, Str old_path)
{
    return map_get(&change->history->by_old_path, old_path);
}

const Commit *change_commit_adding(const Change *change, const ChangedFile *file)
{
    const ChangeHistory *history = change->history;
    if (!file || file->kind == FILE_MODIFIED || file->kind == FILE_DELETED)
        return NULL;
    for (size_t i = 0; i < history->trees.count; i++) {
        if (snapshot_has(history->trees.items[i], file->path))
            return &change->commits.items[i];
    }
    return map_get(&history->adding_commits, file->path);
}

typedef enum {
    SIDE_OLD,
    SIDE_NEW,
} Side;

static uint32_t start_on(const Hunk *hunk, Side side)
{
    return side == SIDE_OLD ? hunk->old_start : hunk->new_start;
}

static uint32_t end_on(const Hunk *hunk, Side side)
{
    return start_on(hunk, side) + (side == SIDE_OLD ? hunk->old_count : hunk->new_count);
}

// NULL if every hunk starts after the line.
static const Hunk *last_hunk_from(const ChangedFile *file, Side side, uint32_t line)
{
    size_t low = 0;
    size_t high = file->hunks.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (start_on(&file->hunks.items[middle], side) <= line)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &file->hunks.items[low - 1] : NULL;
}

static uint32_t line_across(const ChangedFile *file, Side from, Side to, uint32_t line)
{
    if (file && (file->kind == FILE_ADDED || file->kind == FILE_DELETED))
        return 0;
    const Hunk *hunk = file ? last_hunk_from(file, from, line) : NULL;
    if (!hunk)
        return line;
    return line < end_on(hunk, from) ? 0 : line - end_on(hunk, from) + end_on(hunk, to);
}

uint32_t changed_file_old_line(const ChangedFile *file, uint32_t new_line)
{
    return line_across(file, SIDE_NEW, SIDE_OLD, new_line);
}

uint32_t changed_file_new_line(const ChangedFile *file, uint32_t old_line)
{
    return line_across(file, SIDE_OLD, SIDE_NEW, old_line);
}

bool changed_file_touches(const ChangedFile *file, uint32_t first_line, uint32_t last_line)
{
    const Hunk *hunk = file ? last_hunk_from(file, SIDE_NEW, last_line) : NULL;
    return hunk && end_on(hunk, SIDE_NEW) > first_line;
}
