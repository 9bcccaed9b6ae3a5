// What the checks behind a team's own items share. Their settings are the keys of the item itself.
#pragma once

#include "engine/check.h"

// Whether the change adds the line, or on the base deletes it. Judging only these on both sides
// lets the engine tell a moved match from a new one.
static inline bool own_rule_line_changed(const CheckContext *cx, uint32_t line)
{
    if (cx->codebase == cx->revisions->head)
        return changed_file_old_line(cx->file, line) == 0;
    return changed_file_new_line(cx->file, line) == 0;
}

// The name by which a list of path patterns selects a changed file; a file that is renamed away
// counts too. Empty if it is not selected.
static inline Str own_rule_selected_path(const CheckContext *cx, const char *key,
                                         const ChangedFile *file)
{
    if (setting_selects(cx->item->entry, key, file->path))
        return file->path;
    bool was_selected = file->old_path.len && setting_selects(cx->item->entry, key, file->old_path);
    return was_selected ? file->old_path : (Str){0};
}

// A search that reaches its limit ends the review, since a miss would pass for a clean result.
static inline bool own_rule_search(RegexMatch *match, CheckContext *cx, const char *key, Str text,
                                   Str place)
{
    RegexResult result = regex_search(match, setting_regex(cx->item->entry, key), text);
    if (result == REGEX_GAVE_UP) {
        const Yaml *pattern = setting(cx->item->entry, key);
        check_fail(cx, "%s:%u: the `%s` of %s reached its match limit on %.*s; simplify it",
                   pattern->path.ptr, pattern->line, key, cx->item->id.ptr, STR_ARG(place));
    }
    return result == REGEX_MATCH;
}

// Where a finding about a whole changed file sits, so that a waiver can stand above it.
static inline uint32_t own_rule_first_line(const ChangedFile *file)
{
    return file->hunks.count && file->hunks.items[0].new_count ? file->hunks.items[0].new_start : 0;
}
