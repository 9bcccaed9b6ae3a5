// A new file starts with the copyright and licence lines, and has the year in which it was added.
#include <time.h>

#include "engine/base/buf.h"
#include "engine/base/path.h"
#include "engine/check.h"
#include "engine/model/hygiene/file_header.h"

typedef struct {
    CommentStyle style;
    FileHeader header;
    Neighbourhood around;
    bool needs_copyright;
    bool needs_licence;
    Str year;
    bool knows_year; // otherwise `year` is only good enough for a fix
} NewFile;

static Str current_year(Arena *arena)
{
    enum {
        FIRST_YEAR_OF_TM = 1900
    };
    struct tm today = {0};
    time_t now = time(NULL);
    localtime_r(&now, &today);
    return str_format(arena, "%d", today.tm_year + FIRST_YEAR_OF_TM);
}

// A file that is not committed yet will be this year. In an audit, all files only count as new.
static void find_year(NewFile *file, CheckContext *cx)
{
    const Change *change = cx->revisions->change;
    const Commit *commit = change_commit_adding(change, cx->file);
    bool is_dated = commit && commit->author_year;
    file->knows_year = is_dated || (change->base_id.len && !change->head_id.len);
    file->year =
        is_dated ? str_format(cx->scratch, "%d", commit->author_year) : current_year(cx->scratch);
}

static bool is_usual(const CheckContext *cx, size_t count, size_t files)
{
    return files >= setting_count(cx->settings, "neighbours.least")
           && (double)count >= setting_number(cx->settings, "neighbours.share") * (double)files;
}

static void *new_neighbourhoods(Codebase *codebase)
{
    return NEW(codebase->arena, Map);
}

// The base speaks for the custom, so that a change cannot outvote it. An audit has no base.
static Neighbourhood neighbourhood(CheckContext *cx, const CommentStyle *style)
{
    const Change *change = cx->revisions->change;
    Codebase *codebase =
        change->base_name.len || change->base_id.len ? cx->revisions->base : cx->codebase;
    Map *known = codebase_model(codebase, new_neighbourhoods);
    Str folder = path_folder(cx->path);
    Str key = str_format(cx->scratch, "%p/%.*s", (const void *)style->files, STR_ARG(folder));
    Neighbourhood *around = map_get(known, key);
    if (!around) {
        around = NEW(codebase->arena, Neighbourhood);
        *around = neighbourhood_of(codebase->arena, codebase, cx->settings, style, folder);
        map_put(codebase->arena, known, str_copy(codebase->arena, key), around);
    }
    return *around;
}

static void find_needs(NewFile *file, CheckContext *cx)
{
    file->needs_copyright = file->needs_licence = true;
    if (str_is(setting_text(cx->settings, "asked"), "always"))
        return;
    file->around = neighbourhood(cx, &file->style);
    file->needs_copyright = is_usual(cx, file->around.with_copyright, file->around.files);
    file->needs_licence = is_usual(cx, file->around.with_licence, file->around.files);
}

static bool names_other_holder(const CheckContext *cx, const NewFile *file, Str line)
{
    Str holder = copyright_holder(cx->scratch, cx->settings, line);
    const Regex *own = setting_regex(cx->settings, "holder");
    if (own)
        return holder.len && regex_search(NULL, own, line) != REGEX_MATCH;
    return holder.len && file->around.holders.count && !strvec_has(file->around.holders, holder);
}

static Str with_year(Arena *arena, Str line, Str year)
{
    Str old = copyright_year(line);
    if (!old.len)
        return line;
    size_t start = (size_t)(old.ptr - line.ptr);
    return str_format(arena, "%.*s%.*s%.*s", (int)start, line.ptr, STR_ARG(year),
                      STR_ARG(str_skip(line, start + old.len)));
}

// The lines of the configured header, or of the neighbours', that the file lacks.
static Str missing_lines(const CheckContext *cx, const NewFile *file, bool copyright, bool licence)
{
    Str own = setting_text(cx->settings, "header");
    Str rest = own.len ? str_join(cx->scratch, str_split(cx->scratch, own, S("{year}")), file->year)
                       : file->around.usual_header;
    Buf out = buf_new(cx->scratch);
    for (Str line; str_next_line(&line, &rest);) {
        bool is_copyright =
            regex_search(NULL, setting_regex(cx->settings, "copyright"), line) == REGEX_MATCH;
        if (!(is_copyright ? copyright : licence))
            continue;
        if (own.len)
            buf_printf(&out, "%s%s", file->style.line_mark.ptr, line.len ? " " : "");
        buf_add(&out, is_copyright ? with_year(cx->scratch, line, file->year) : line);
        buf_add_char(&out, '\n');
    }
    return buf_text(&out);
}

static TextEditVec insertion(CheckContext *cx, size_t offset, Str lines)
{
    bool ends_unfinished_line = offset == cx->source.len && !str_ends_with(cx->source, S("\n"));
    TextEditVec edits = {0};
    VEC_PUSH(cx->scratch, &edits,
             (TextEdit){offset, offset,
                        ends_unfinished_line ? str_concat(cx->scratch, S("\n"), lines) : lines});
    return edits;
}

// Half of a borrowed header may not be a comment, and a second licence is a person's decision.
static TextEditVec header_fix(CheckContext *cx, const NewFile *file)
{
    const FileHeader *header = &file->header;
    bool has_copyright = header->copyrights.count > 0;
    bool has_licence = header->licence.number > 0;
    bool is_configured = setting_text(cx->settings, "header").len > 0;
    Str lines = missing_lines(cx, file, !has_copyright, !has_licence);
    if (!lines.len || (header->names_a_licence && !has_licence)
        || (!is_configured && (has_copyright || has_licence)))
        return (TextEditVec){0};
    Str after = str_skip(cx->source, header->start);
    Str next;
    if (has_copyright) {
        Str line = header->copyrights.items[0].text;
        if (str_starts_with(line, file->style.line_mark)) {
            after = str_skip(cx->source, (size_t)(line.ptr - cx->source.ptr));
            str_next_line(&next, &after);
        }
    } else if (!has_licence) {
        Str rest = after;
        if (str_next_line(&next, &rest) && str_trim(next).len)
            lines = str_concat(cx->scratch, lines, S("\n"));
    }
    return insertion(cx, cx->source.len - after.len, lines);
}

static void report_missing(CheckContext *cx, const NewFile *file, bool copyright, bool licence)
{
    Str whole = missing_lines(cx, file, true, true);
    const char *message = licence ? "no-licence" : "no-copyright";
    if (copyright && licence)
        message = "no-header";
    check_report(cx, &(Report){
                         .message = whole.len ? message : "unlike-neighbours",
                         .line = 1,
                         .args = {{"file", cx->path},
                                  {"licence", setting_text(cx->settings, "licence_name")},
                                  {"header", str_without_suffix(whole, S("\n"))}},
                         .identity = cx->path,
                         .fix = header_fix(cx, file),
                     });
}

static void judge_year(CheckContext *cx, const NewFile *file, HeaderLine line)
{
    Str stated = copyright_year(line.text);
    if (stated.len && str_ends_with(file->year, stated))
        return;
    size_t start = stated.len ? (size_t)(stated.ptr - cx->source.ptr) : 0;
    TextEditVec fix = {0};
    if (stated.len)
        VEC_PUSH(cx->scratch, &fix, (TextEdit){start, start + stated.len, file->year});
    check_report(cx, &(Report){
                         .message = stated.len ? "wrong-year" : "no-year",
                         .line = line.number,
                         .args = {{"file", cx->path}, {"stated", stated}, {"year", file->year}},
                         .identity = cx->path,
                         .fix = fix,
                     });
}

static bool can_have_header(const CheckContext *cx, Str path)
{
    CommentStyle style;
    return !path_extension(path).len || comment_style_of(&style, cx->settings, path, S(""));
}

static void on_file(CheckContext *cx)
{
    NewFile file = {0};
    if (cx->file->kind != FILE_ADDED
        || !comment_style_of(&file.style, cx->settings, cx->path, cx->source)
        || !str_trim(str_without_prefix(cx->source, S("\xEF\xBB\xBF"))).len)
        return;
    find_needs(&file, cx);
    if ((!file.needs_copyright && !file.needs_licence)
        || file_continues_another(cx->scratch, cx->revisions, cx->path, cx->source))
        return;
    file.header = file_header_read(cx->scratch, cx->settings, &file.style, cx->source);
    FOR_EACH(line, file.header.copyrights) {
        if (names_other_holder(cx, &file, line->text)) {
            check_evidence(cx, "other-holder", TEXT_ARGS({"file", cx->path}));
            return;
        }
    }
    bool lacks_copyright = file.needs_copyright && file.header.copyrights.count == 0;
    bool lacks_licence = file.needs_licence && file.header.licence.number == 0;
    bool asks_year = file.header.copyrights.count && setting_flag(cx->settings, "year_must_match");
    if (lacks_copyright || lacks_licence || asks_year)
        find_year(&file, cx);
    if (lacks_copyright || lacks_licence)
        report_missing(cx, &file, lacks_copyright, lacks_licence);
    else
        check_evidence(cx, "has-header", TEXT_ARGS({"file", cx->path}));
    if (asks_year && file.knows_year)
        judge_year(cx, &file, VEC_LAST(file.header.copyrights));
}

const Check check_licence_header = {
    .name = "licence_header",
    .wants_path = can_have_header,
    .on_file = on_file,
    .attributes_itself = true,
    .names_own_evidence = true,
};
