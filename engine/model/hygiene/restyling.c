#include "engine/model/hygiene/restyling.h"

#include <ctype.h>

#include "engine/base/buf.h"
#include "engine/model/hygiene/passages.h"
#include "engine/model/regions.h"

typedef enum {
    LINE_BETWEEN, // a comment or blank line among unchanged passages
    LINE_SAME, // in a passage that is written alike: only the diff's alignment shows it as changed
    LINE_RESTYLED, // in an unchanged passage that is written differently
    LINE_RESTYLED_FUNCTION,
    LINE_TOUCHED, // in or next to a passage whose meaning changes
    LINE_STATE_COUNT,
} LineState;

typedef struct {
    StrVec lines;
    uint8_t *states; // by line number
    Regions regions;
} Side;

typedef struct {
    Arena *arena;
    const Yaml *settings;
    Side base;
    Side head;
    Map changed_names; // defined on one side only
} Comparison;

static bool is_blank(const Side *side, uint32_t line)
{
    return str_trim(side->lines.items[line - 1]).len == 0;
}

static LineState state_of(const Passage *passage)
{
    if (!passage->is_unchanged)
        return LINE_TOUCHED;
    if (passage->is_same_text)
        return LINE_SAME;
    return passage->kind == PASSAGE_FUNCTION ? LINE_RESTYLED_FUNCTION : LINE_RESTYLED;
}

// A touched passage owns all that lies above it, and the blank lines below it.
static void claim_surroundings(Side *side, const Passage *passage, uint32_t previous_end)
{
    for (uint32_t line = previous_end + 1; line < passage->line; line++)
        side->states[line] = LINE_TOUCHED;
    for (uint32_t line = passage->last_line + 1; line <= side->lines.count && is_blank(side, line);
         line++)
        side->states[line] = LINE_TOUCHED;
}

static Side plain_side(Arena *arena, Codebase *codebase, Str path)
{
    Side side = {0};
    if (regions_read(&side.regions, arena, codebase, path))
        side.lines = str_split(arena, side.regions.source, S("\n"));
    return side;
}

static Side read_side(Arena *arena, Codebase *codebase, Str path, PassageVec passages)
{
    Side side = plain_side(arena, codebase, path);
    side.states = NEW_ARRAY(arena, uint8_t, side.lines.count + 1);
    uint32_t previous_end = 0;
    FOR_EACH(passage, passages) {
        for (uint32_t line = passage->line; line <= passage->last_line && line <= side.lines.count;
             line++) {
            if (state_of(passage) > side.states[line])
                side.states[line] = state_of(passage);
        }
        if (!passage->is_unchanged && passage->line <= side.lines.count)
            claim_surroundings(&side, passage, previous_end);
        previous_end = passage->last_line;
    }
    return side;
}

static bool has_changed_passage(PassageVec passages)
{
    FOR_EACH(passage, passages) {
        if (!passage->is_unchanged)
            return true;
    }
    return false;
}

static void add_names_only_in(Comparison *comparison, PassageVec passages, PassageVec others)
{
    enum {
        SHORTEST_TELLING_NAME = 4
    };
    Map known = {0};
    FOR_EACH(other, others)
        map_put(comparison->arena, &known, other->name, other);
    FOR_EACH(passage, passages) {
        if (passage->name.len >= SHORTEST_TELLING_NAME && !map_has(&known, passage->name))
            map_put(comparison->arena, &comparison->changed_names, passage->name, passage);
    }
}

// A comment that a tool reads, or that follows a renaming, is part of the work.
static bool is_needed(const Comparison *comparison, Str line)
{
    const Regex *directive = setting_regex(comparison->settings, "working_comment");
    if (regex_search(NULL, directive, line) == REGEX_MATCH)
        return true;
    for (size_t start = 0, end = 0; start < line.len; start = end + 1) {
        for (end = start; end < line.len && char_is_word(line.ptr[end]);)
            end++;
        if (map_has(&comparison->changed_names, str_slice(line, start, end)))
            return true;
    }
    return false;
}

static void tally(size_t *counts, const Comparison *comparison, const Side *side, uint32_t start,
                  uint32_t count)
{
    for (uint32_t line = start; line < start + count && line <= side->lines.count; line++) {
        LineState state = side->states[line];
        if (state != LINE_TOUCHED && is_needed(comparison, side->lines.items[line - 1]))
            state = LINE_TOUCHED;
        counts[state]++;
    }
}

// A formatter realigns the neighbours of an edited declaration, but not a whole other function.
static size_t stray_lines_in(const Comparison *comparison, const Hunk *hunk)
{
    size_t counts[LINE_STATE_COUNT] = {0};
    tally(counts, comparison, &comparison->base, hunk->old_start, hunk->old_count);
    tally(counts, comparison, &comparison->head, hunk->new_start, hunk->new_count);
    size_t in_functions = counts[LINE_RESTYLED_FUNCTION];
    if (counts[LINE_TOUCHED])
        return in_functions > counts[LINE_TOUCHED] ? in_functions : 0;
    size_t restyled = in_functions + counts[LINE_RESTYLED];
    return counts[LINE_SAME] && !restyled ? 0 : restyled + counts[LINE_BETWEEN];
}

// The letters of the comments on these lines, so that wrapping them anew changes nothing.
static Str comment_letters(Arena *arena, const Side *side, uint32_t start, uint32_t count)
{
    Buf letters = buf_new(arena);

    for (uint32_t line = start; line < start + count && line <= side->lines.count; line++) {
        Str comment =
            regions_keep(arena, &side->regions, side->lines.items[line - 1], 1U << REGION_COMMENT);
        for (size_t i = 0; i < comment.len; i++) {
            if (char_is_word(comment.ptr[i]) || !isascii(comment.ptr[i]))
                buf_add_char(&letters, comment.ptr[i]);
        }
    }
    return buf_text(&letters);
}

static bool is_documenting(const Comparison *comparison, const Hunk *hunk)
{
    Arena *arena = comparison->arena;
    return !setting_flag(comparison->settings, "comments_count")
           && !str_eq(comment_letters(arena, &comparison->base, hunk->old_start, hunk->old_count),
                      comment_letters(arena, &comparison->head, hunk->new_start, hunk->new_count));
}

static void add_stray(Restyling *restyling, const Hunk *hunk, size_t lines)
{
    if (lines && !restyling->stray_lines)
        restyling->first_line =
            hunk->new_count || hunk->new_start == 1 ? hunk->new_start : hunk->new_start - 1;
    restyling->stray_lines += lines;
}

static bool compare_trees(Restyling *restyling, Comparison *comparison, const Revisions *revisions,
                          const ChangedFile *file)
{
    Arena *arena = comparison->arena;
    const Tree *base = codebase_tree(revisions->base, file->old_path);
    const Tree *head = codebase_tree(revisions->head, file->path);
    if (!base || !head)
        return false;
    PassageVec base_passages = passages_of(arena, base);
    PassageVec head_passages = passages_of(arena, head);
    passages_pair(arena, base_passages, head_passages);
    restyling->is_functional =
        has_changed_passage(base_passages) || has_changed_passage(head_passages);
    comparison->base = read_side(arena, revisions->base, file->old_path, base_passages);
    comparison->head = read_side(arena, revisions->head, file->path, head_passages);
    add_names_only_in(comparison, base_passages, head_passages);
    add_names_only_in(comparison, head_passages, base_passages);
    FOR_EACH(hunk, file->hunks) {
        size_t lines = stray_lines_in(comparison, hunk);
        if (lines && !is_documenting(comparison, hunk))
            add_stray(restyling, hunk, lines);
    }
    return true;
}

// The lines that hold code, with single spaces. Indentation stays where it has a meaning.
static bool plain_meaning(Str *meaning, Comparison *comparison, Codebase *codebase, Str path)
{
    Regions regions;
    if (!regions_read(&regions, comparison->arena, codebase, path))
        return false;
    bool keeps_indentation = setting_selects(comparison->settings, "indentation_matters", path);
    Buf out = buf_new(comparison->arena);
    Str rest = regions.source;
    for (Str line; str_next_line(&line, &rest);) {
        Str kept = is_needed(comparison, line) || str_starts_with(line, S("#!"))
                       ? line
                       : regions_keep(comparison->arena, &regions, line, 1U << REGION_CODE);
        Str code = str_trim(kept);
        if (code.len)
            buf_printf(&out, "\n%*s", keeps_indentation ? (int)(code.ptr - kept.ptr) : 0, "");
        for (size_t i = 0; i < code.len; i++) {
            if (i == 0 || !isblank((unsigned char)code.ptr[i])
                || !isblank((unsigned char)code.ptr[i - 1]))
                buf_add_char(&out, code.ptr[i]);
        }
    }
    *meaning = buf_text(&out);
    return true;
}

// A file that no front end reads is one passage.
static bool compare_texts(Restyling *restyling, Comparison *comparison, const Revisions *revisions,
                          const ChangedFile *file)
{
    Str base;
    Str head;
    if (!plain_meaning(&base, comparison, revisions->base, file->old_path)
        || !plain_meaning(&head, comparison, revisions->head, file->path))
        return false;
    restyling->is_functional = !str_eq(base, head);
    if (restyling->is_functional)
        return true;
    comparison->base = plain_side(comparison->arena, revisions->base, file->old_path);
    comparison->head = plain_side(comparison->arena, revisions->head, file->path);
    FOR_EACH(hunk, file->hunks) {
        if (!is_documenting(comparison, hunk))
            add_stray(restyling, hunk, hunk->old_count + hunk->new_count);
    }
    return true;
}

bool restyling_of(Restyling *restyling, Arena *arena, const Revisions *revisions,
                  const ChangedFile *file, const Yaml *settings)
{
    const Rules *rules = revisions->head->rules;
    Language language = path_language(rules, file->path);
    bool is_comparable = file->kind != FILE_ADDED && file->kind != FILE_DELETED && !file->is_link
                         && language == path_language(rules, file->old_path)
                         && (language || setting_selects(settings, "other_files", file->path));
    *restyling = (Restyling){.is_functional = true};
    if (!is_comparable)
        return true;
    Comparison comparison = {.arena = arena, .settings = settings};
    bool is_compared =
        (language ? compare_trees : compare_texts)(restyling, &comparison, revisions, file);
    restyling->is_functional |= file->kind == FILE_RENAMED;
    if (restyling->stray_lines < setting_count(settings, "least_lines"))
        restyling->stray_lines = 0;
    return is_compared;
}
