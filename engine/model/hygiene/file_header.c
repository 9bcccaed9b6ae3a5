#include "engine/model/hygiene/file_header.h"

#include <ctype.h>

#include "engine/base/path.h"

enum {
    YEAR_DIGITS = 4,
    LONGEST_HEADER_LINE = 1000,
};

// `bash` for `#!/bin/bash -e` and `#!/usr/bin/env bash`; empty if there is no such line.
static Str interpreter_of(Str source)
{
    Str line = {0};
    if (!str_starts_with(source, S("#!")) || !str_next_line(&line, &source))
        return (Str){0};
    Str program = {0};
    str_cut(&program, &line, str_trim(str_skip(line, 2)), S(" "));
    if (str_is(path_name(program), "env"))
        str_cut(&program, NULL, str_trim(line), S(" "));
    return path_name(program);
}

bool comment_style_of(CommentStyle *style, const Yaml *settings, Str path, Str source)
{
    Str interpreter = path_extension(path).len ? (Str){0} : interpreter_of(source);
    FOR_EACH_MEMBER(entry, setting(settings, "comment_styles")) {
        *style = (CommentStyle){
            .line_mark = yaml_text(yaml_get(entry, S("line"))),
            .block_start = yaml_text(yaml_get(entry, S("block_start"))),
            .block_end = yaml_text(yaml_get(entry, S("block_end"))),
            .files = yaml_get(entry, S("files")),
        };
        bool is_script =
            interpreter.len && setting_lists(yaml_get(entry, S("interpreters")), "", interpreter);
        if (style->line_mark.len && (is_script || setting_selects(style->files, "", path)))
            return true;
    }
    return false;
}

// Whether the line holds nothing but comments, or at least starts with one that ends here.
// `*is_last` is set if code follows on it.
static bool is_comment_line(bool *in_block, bool *is_last, const CommentStyle *style, Str line)
{
    line = str_trim(line);
    bool opens = style->block_start.len && str_starts_with(line, style->block_start);
    if (!*in_block && !opens)
        return str_starts_with(line, style->line_mark);
    Str after = {0};
    Str inside = *in_block ? line : str_skip(line, style->block_start.len);
    *in_block = !str_cut(NULL, &after, inside, style->block_end);
    after = str_trim(after);
    *is_last = after.len && !str_starts_with(after, style->line_mark);
    return true;
}

static bool matches(const Yaml *settings, const char *key, Str text)
{
    return regex_search(NULL, setting_regex(settings, key), text) == REGEX_MATCH;
}

static void note_line(FileHeader *header, Arena *arena, const Yaml *settings, HeaderLine line)
{
    Str text = str_slice(line.text, 0, LONGEST_HEADER_LINE);
    if (matches(settings, "copyright", text))
        VEC_PUSH(arena, &header->copyrights, line);
    header->names_a_licence |= matches(settings, "any_licence", text);
    if (!header->licence.number && matches(settings, "licence", text))
        header->licence = line;
}

static void extend(Str *span, Str line)
{
    const char *start = span->len ? span->ptr : line.ptr;
    *span = (Str){start, (size_t)(line.ptr + line.len - start)};
}

FileHeader file_header_read(Arena *arena, const Yaml *settings, const CommentStyle *style,
                            Str source)
{
    Str rest = str_without_prefix(source, S("\xEF\xBB\xBF"));
    FileHeader header = {.start = source.len - rest.len};
    size_t lenient_lines = setting_count(settings, "anywhere_in_first_lines");
    bool is_leading = true;
    bool is_first_comment = true;
    bool in_block = false;
    for (HeaderLine line = {.number = 1};
         (is_leading || line.number <= lenient_lines) && str_next_line(&line.text, &rest);
         line.number++) {
        if (line.number <= 2 && matches(settings, "first_lines", line.text)) {
            header.start = source.len - rest.len;
            continue;
        }
        bool is_last = false;
        bool is_comment = is_leading && is_comment_line(&in_block, &is_last, style, line.text);
        if (is_comment || line.number <= lenient_lines)
            note_line(&header, arena, settings, line);
        is_first_comment &= !is_last && (is_comment || !header.first_comment.len);
        if (is_comment && is_first_comment)
            extend(&header.first_comment, line.text);
        is_leading &= !is_last && (is_comment || !str_trim(line.text).len);
    }
    return header;
}

Str copyright_holder(Arena *arena, const Yaml *settings, Str line)
{
    RegexMatch match;
    regex_search(&match, setting_regex(settings, "holder_name"), line);
    return str_lower(arena, match.groups[1]);
}

Str copyright_year(Str line)
{
    Str year = {0};
    for (size_t start = 0, end = 0; start < line.len; start = end + 1) {
        for (end = start; end < line.len && isdigit((unsigned char)line.ptr[end]);)
            end++;
        Str digits = str_slice(line, start, end);
        bool ends_range = year.len && digits.len == 2 && line.ptr[start - 1] == '-';
        if (ends_range
            || (digits.len == YEAR_DIGITS
                && (str_starts_with(digits, S("19")) || str_starts_with(digits, S("20")))))
            year = digits;
    }
    return year;
}

// Evenly spread, so that one family of files does not speak for the folder.
static void add_sample(StrVec *sample, Arena *arena, StrVec paths, size_t most)
{
    size_t taken = paths.count < most ? paths.count : most;
    for (size_t i = 0; i < taken; i++)
        VEC_PUSH(arena, sample, paths.items[i * paths.count / taken]);
}

static StrVec files_of_style(Arena *arena, const Rules *rules, const CommentStyle *style,
                             StrVec paths)
{
    StrVec alike = {0};
    FOR_EACH(path, paths) {
        if (setting_selects(style->files, "", *path)
            && path_code_kind(rules, *path) != CODE_EXCLUDED)
            VEC_PUSH(arena, &alike, *path);
    }
    return alike;
}

// Those in the folder; if they are too few, those at any depth below it, then below its parent.
// A handful of files in some other folder set no custom, so the search goes on to a full sample.
static StrVec neighbours(Arena *arena, Codebase *codebase, const Yaml *settings,
                         const CommentStyle *style, Str folder)
{
    size_t least = setting_count(settings, "neighbours.least");
    StrVec paths = snapshot_list(arena, codebase->snapshot, folder);
    StrVec alike = files_of_style(arena, codebase->rules, style, paths);
    for (bool may_climb = true; alike.count < least && may_climb; folder = path_folder(folder)) {
        Str below = folder.len ? str_format(arena, "/%.*s/", STR_ARG(folder)) : S("*");
        paths = snapshot_find(arena, codebase->snapshot, (StrVec){&below, 1});
        alike = files_of_style(arena, codebase->rules, style, paths);
        may_climb = folder.len > 0;
        least = setting_count(settings, "neighbours.most");
    }
    StrVec sample = {0};
    add_sample(&sample, arena, alike, setting_count(settings, "neighbours.most"));
    return sample;
}

static Str without_digits(Arena *arena, Str text)
{
    char *copy = NEW_ARRAY(arena, char, text.len + 1);
    size_t length = 0;
    for (size_t i = 0; i < text.len; i++) {
        if (!isdigit((unsigned char)text.ptr[i]) && text.ptr[i] != '\r')
            copy[length++] = text.ptr[i];
    }
    return (Str){copy, length};
}

static Str most_usual(Arena *arena, StrVec headers, size_t files)
{
    Map counts = {0};
    FOR_EACH(header, headers) {
        Str key = without_digits(arena, *header);
        if (!map_has(&counts, key))
            map_put(arena, &counts, key, NEW(arena, size_t));
        size_t *count = map_get(&counts, key);
        if (++*count * 2 > files)
            return *header;
    }
    return (Str){0};
}

Neighbourhood neighbourhood_of(Arena *arena, Codebase *codebase, const Yaml *settings,
                               const CommentStyle *style, Str folder)
{
    Neighbourhood around = {0};
    StrVec headers = {0};
    Arena *scratch = arena_new();
    StrVec paths = neighbours(scratch, codebase, settings, style, folder);
    FOR_EACH(path, paths) {
        Blob blob = snapshot_read(codebase->snapshot, *path);
        if (blob.status != BLOB_READ || !str_trim(blob.bytes).len)
            continue;
        FileHeader header = file_header_read(arena, settings, style, blob.bytes);
        around.files++;
        around.with_copyright += header.copyrights.count > 0;
        around.with_licence += header.licence.number > 0;
        if (header.copyrights.count)
            strvec_add_once(arena, &around.holders,
                            copyright_holder(arena, settings, header.copyrights.items[0].text));
        if (matches(settings, "copyright", header.first_comment)
            || matches(settings, "licence", header.first_comment))
            VEC_PUSH(arena, &headers, header.first_comment);
    }
    around.usual_header = most_usual(arena, headers, around.files);
    arena_free(scratch);
    return around;
}

static bool keeps_most_lines(Arena *arena, Str before, Str after)
{
    Map lines = {0};
    for (Str line; str_next_line(&line, &after);)
        map_put(arena, &lines, str_trim(line), NULL);
    size_t kept = 0;
    size_t lost = 0;
    for (Str line; str_next_line(&line, &before);) {
        if (!str_trim(line).len)
            continue;
        if (map_has(&lines, str_trim(line)))
            kept++;
        else
            lost++;
    }
    return kept > lost;
}

bool file_continues_another(Arena *arena, const Revisions *revisions, Str path, Str source)
{
    FOR_EACH(each, revisions->change->old_files) {
        const ChangedFile *file = *each;
        Str before = {0};
        if (file->kind == FILE_DELETED && str_eq(path_stem(file->path), path_stem(path))
            && str_eq(path_folder(file->path), path_folder(path))
            && codebase_text(&before, revisions->base, file->path)
            && keeps_most_lines(arena, before, source))
            return true;
    }
    return false;
}
