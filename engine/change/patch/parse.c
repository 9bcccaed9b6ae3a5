// Reads the diffs in a text. Hunks are read by their counts, so no content can pose as a header;
// whatever stands between diffs is a commit's description or is passed over.
#include "engine/change/patch/patch.h"

enum {
    OCTAL = 8,
    MAX_LINE_NUMBER = 1000000000,
};

typedef struct {
    Arena *arena;
    Patch *patch;
    Error *error;
    Str rest;
    size_t line_number; // of the line last taken
    PathPrefixes prefixes;
    Map step_paths;
} Parser;

// Keeps a CR that belongs to the patched file.
static Str take_raw_line(Parser *parser)
{
    Str line = {0};
    str_cut(&line, &parser->rest, parser->rest, S("\n"));
    parser->line_number++;
    return parser->patch->lost_line_ends ? str_without_suffix(line, S("\r")) : line;
}

static Str peek_line(const Parser *parser)
{
    Str rest = parser->rest;
    Str line = {0};
    str_next_line(&line, &rest);
    return line;
}

static bool take_header(Str *value, Parser *parser, const char *start)
{
    if (!str_starts_with(parser->rest, str_from(start)))
        return false;
    *value = str_skip(str_without_suffix(take_raw_line(parser), S("\r")), strlen(start));
    return true;
}

static bool fail(const Parser *parser, const char *cause)
{
    return error_set(parser->error, "line %zu of the patch: %s", parser->line_number, cause);
}

// range: start [, count]
static bool parse_range(uint32_t *start, uint32_t *count, Str text)
{
    Str first = {0};
    Str second = {0};
    int64_t from = 0;
    int64_t length = 1;
    bool has_count = str_cut(&first, &second, text, S(","));
    if (!str_to_integer(&from, first) || (has_count && !str_to_integer(&length, second)) || from < 0
        || length < 0 || from > MAX_LINE_NUMBER || length > MAX_LINE_NUMBER || (length && !from))
        return false;
    *start = (uint32_t)from + (length == 0);
    *count = (uint32_t)length;
    return true;
}

static bool parse_hunk_header(Hunk *range, Str header)
{
    Str old_side = {0};
    Str new_side = {0};
    return str_cut(&header, NULL, header, S(" @@"))
           && str_cut(&old_side, &new_side, header, S(" +"))
           && parse_range(&range->old_start, &range->old_count, old_side)
           && parse_range(&range->new_start, &range->new_count, new_side);
}

// Editors and browsers drop the space that stands for an empty line of context.
static PatchLine take_hunk_line(Parser *parser)
{
    Str raw = take_raw_line(parser);
    PatchLine line = {.sign = ' ', .text = raw};
    if (raw.len && !str_is(raw, "\r"))
        line = (PatchLine){.sign = raw.ptr[0], .text = str_skip(raw, 1)};
    Str remark = {0};
    line.lacks_newline = take_header(&remark, parser, "\\ ");
    return line;
}

// A changed line beyond the hunk's counts would otherwise go unreviewed.
static bool has_surplus_line(const Parser *parser)
{
    Str next = peek_line(parser);
    return str_starts_with(next, S("+"))
           || (str_starts_with(next, S("-")) && !str_starts_with(next, S("--")));
}

static bool parse_hunk(Parser *parser, FilePatch *file, Str header)
{
    PatchHunk hunk = {0};
    if (!parse_hunk_header(&hunk.range, header))
        return fail(parser, "this is not a hunk header of the form `@@ -1,2 +1,3 @@`");
    Hunk previous = file->hunks.count ? VEC_LAST(file->hunks).range : (Hunk){0};
    if (hunk.range.old_start < previous.old_start + previous.old_count)
        return fail(parser, "this hunk starts before the end of the previous one");
    int64_t old_left = hunk.range.old_count;
    int64_t new_left = hunk.range.new_count;
    while (old_left || new_left) {
        if (parser->rest.len == 0)
            return fail(parser, "it ends in the middle of a hunk");
        PatchLine line = take_hunk_line(parser);
        old_left -= line.sign != '+';
        new_left -= line.sign != '-';
        if ((line.sign != ' ' && line.sign != '+' && line.sign != '-') || old_left < 0
            || new_left < 0)
            return fail(parser, "the hunk does not have the lines that its header counts");
        VEC_PUSH(parser->arena, &hunk.lines, line);
    }
    VEC_PUSH(parser->arena, &file->hunks, hunk);
    return !has_surplus_line(parser)
           || fail(parser, "the hunk has more lines than its header counts");
}

static bool parse_hunks(Parser *parser, FilePatch *file)
{
    Str header = {0};
    while (take_header(&header, parser, "@@ -")) {
        if (!parse_hunk(parser, file, header))
            return false;
        while (parser->rest.len && str_trim(peek_line(parser)).len == 0)
            take_raw_line(parser);
    }
    return true;
}

static FileMode parse_mode(Str text)
{
    uint32_t bits = 0;
    for (size_t i = 0; i < text.len; i++)
        bits = bits * OCTAL + (uint32_t)(text.ptr[i] - '0');
    FileMode mode = mode_from_bits(bits);
    return mode == MODE_FOLDER ? MODE_FILE : mode;
}

// index: old..new [mode]
static void parse_ids(FilePatch *file, Str value)
{
    Str mode = {0};
    if (str_cut(&value, &mode, value, S(" ")))
        file->old_mode = file->new_mode = parse_mode(mode);
    str_cut(&file->old_id, &file->new_id, value, S(".."));
}

static bool take_mode_header(Parser *parser, FilePatch *file)
{
    Str value = {0};
    if (take_header(&value, parser, "old mode ")) {
        file->old_mode = parse_mode(value);
    } else if (take_header(&value, parser, "new mode ")) {
        file->new_mode = parse_mode(value);
    } else if (take_header(&value, parser, "new file mode ")) {
        file->new_mode = parse_mode(value);
        file->old_path = (Str){0};
    } else if (take_header(&value, parser, "deleted file mode ")) {
        file->old_mode = parse_mode(value);
        file->new_path = (Str){0};
    } else {
        return false;
    }
    return true;
}

static bool take_git_header(Parser *parser, FilePatch *file)
{
    Str value = {0};
    file->is_copy |= str_starts_with(parser->rest, S("copy from "));
    if (take_header(&value, parser, "rename from ") || take_header(&value, parser, "copy from "))
        file->old_path = patch_unquote(parser->arena, value);
    else if (take_header(&value, parser, "rename to ") || take_header(&value, parser, "copy to "))
        file->new_path = patch_unquote(parser->arena, value);
    else if (take_header(&value, parser, "index "))
        parse_ids(file, value);
    else if (take_header(&value, parser, "Binary files ")
             || take_header(&value, parser, "GIT binary patch"))
        file->is_binary = true;
    else
        return take_mode_header(parser, file) || take_header(&value, parser, "similarity index ")
               || take_header(&value, parser, "dissimilarity index ");
    return true;
}

static bool is_at_markers(const Parser *parser)
{
    Parser ahead = *parser;
    Str value = {0};
    return take_header(&value, &ahead, "--- ") && take_header(&value, &ahead, "+++ ")
           && str_starts_with(ahead.rest, S("@@ -"));
}

static void parse_markers(Parser *parser, FilePatch *file)
{
    Str old_marker = {0};
    Str new_marker = {0};
    take_header(&old_marker, parser, "--- ");
    take_header(&new_marker, parser, "+++ ");
    if (file->old_path.len == 0 && file->new_path.len == 0)
        patch_paths_from_markers(file, parser->arena, &parser->prefixes, old_marker, new_marker);
    Hunk first = {0};
    parse_hunk_header(&first, str_without_prefix(peek_line(parser), S("@@ -")));
    if (patch_marker_means_absent(old_marker) && first.old_count == 0)
        file->old_path = (Str){0};
    if (patch_marker_means_absent(new_marker) && first.new_count == 0)
        file->new_path = (Str){0};
}

// A paste has no headers but the first; only its one hunk shows that a file came or went.
static void infer_absent_side(FilePatch *file)
{
    if (file->hunks.count != 1)
        return;
    const Hunk *range = &file->hunks.items[0].range;
    if (range->old_start == 1 && range->old_count == 0)
        file->old_path = (Str){0};
    else if (range->new_start == 1 && range->new_count == 0)
        file->new_path = (Str){0};
}

static void start_step(Parser *parser, Commit commit)
{
    VEC_PUSH(parser->arena, &parser->patch->steps, (PatchStep){.commit = commit});
    parser->step_paths = (Map){0};
}

static bool add_file(Parser *parser, const FilePatch *file)
{
    Str path = file->new_path.len ? file->new_path : file->old_path;
    if (!path_is_plain(path) || (file->old_path.len && !path_is_plain(file->old_path)))
        return fail(parser, "the diff that ends here does not name a file inside a repository");
    // A path that comes again builds on its earlier diff.
    if (map_has(&parser->step_paths, path))
        start_step(parser, (Commit){0});
    map_put(parser->arena, &parser->step_paths, path, parser);
    VEC_PUSH(parser->arena, &VEC_LAST(parser->patch->steps).files, *file);
    return true;
}

// `diff -r` says "Binary files OLD and NEW differ", with no other header.
static bool parse_binary_note(Parser *parser, Str note)
{
    FilePatch file = {.is_binary = true};
    Str old_name = {0};
    Str new_name = {0};
    str_cut(&old_name, &new_name, str_without_suffix(note, S(" differ")), S(" and "));
    patch_paths_from_markers(&file, parser->arena, &parser->prefixes, old_name, new_name);
    return add_file(parser, &file);
}

static bool parse_file(Parser *parser)
{
    FilePatch file = {0};
    Str names = {0};
    if (take_header(&names, parser, "Binary files "))
        return parse_binary_note(parser, names);
    if (take_header(&names, parser, "diff --git ")) {
        patch_paths_from_git_header(&file, parser->arena, names);
        while (take_git_header(parser, &file))
            continue;
    }
    bool has_markers = is_at_markers(parser);
    if (has_markers)
        parse_markers(parser, &file);
    if (!parse_hunks(parser, &file))
        return false;
    if (!has_markers)
        infer_absent_side(&file);
    bool is_edited = file.old_path.len && file.new_path.len && !str_eq(file.old_id, file.new_id);
    if (is_edited && file.hunks.count == 0 && !file.is_binary)
        return fail(parser, "the hunks of this file are missing");
    return add_file(parser, &file);
}

static bool is_at_file(const Parser *parser)
{
    Str line = peek_line(parser);
    return str_starts_with(line, S("diff --git ")) || is_at_markers(parser)
           || (str_starts_with(line, S("Binary files ")) && str_ends_with(line, S(" differ")));
}

static bool skip_line(Parser *parser)
{
    Str line = str_without_suffix(take_raw_line(parser), S("\r"));
    if (str_starts_with(line, S("diff --cc ")) || str_starts_with(line, S("diff --combined ")))
        return fail(parser, "a merge's combined diff cannot be reviewed; use `git show -m "
                            "--first-parent`");
    if (str_starts_with(line, S("Only in ")) && str_contains(line, S(": ")))
        VEC_PUSH(parser->arena, &parser->patch->left_out, line);
    return true;
}

// Everything up to the next diff or commit.
static bool parse_preamble(Parser *parser)
{
    Str start = parser->rest;
    parser->patch->is_log |= str_starts_with(start, S("commit "));
    while (parser->rest.len && !is_at_file(parser)) {
        if (!skip_line(parser))
            return false;
        if (patch_line_starts_commit(peek_line(parser)))
            break;
    }
    Str preamble = str_slice(start, 0, start.len - parser->rest.len);
    start_step(parser, patch_commit_from_preamble(parser->arena, preamble));
    return true;
}

static bool parse_next(Parser *parser)
{
    if (parser->patch->steps.count == 0 || patch_line_starts_commit(peek_line(parser)))
        return parse_preamble(parser);
    if (is_at_file(parser))
        return parse_file(parser);
    bool is_stray_hunk = str_starts_with(parser->rest, S("@@ -"));
    return skip_line(parser) && (!is_stray_hunk || fail(parser, "this hunk belongs to no file"));
}

static bool has_crlf_headers(Str text)
{
    Str header = {0};
    str_cut(NULL, &header, text, S("\n@@ -"));
    str_cut(&header, NULL, header, S("\n"));
    return str_ends_with(header, S("\r"));
}

bool patch_parse(Patch *patch, Arena *arena, Str text, Error *error)
{
    if (str_starts_with(text, S("\xff\xfe")) || str_starts_with(text, S("\xfe\xff")))
        return error_set(error, "the patch is in UTF-16; write it with `git diff --output=FILE`");
    *patch = (Patch){.lost_line_ends = has_crlf_headers(text)};
    Parser parser = {arena, patch, error, str_without_prefix(text, S("\xef\xbb\xbf"))};
    parser.prefixes = (PathPrefixes){S("a/"), S("b/")};
    while (parser.rest.len) {
        if (!parse_next(&parser))
            return false;
    }
    FOR_EACH(step, patch->steps) {
        if (step->files.count)
            return true;
    }
    if (str_contains(text, S("\x1b[")))
        return error_set(error, "the patch has colour codes; write it with `--no-color`");
    return error_set(error,
                     str_trim(text).len ? "the patch holds no unified diff" : "the patch is empty");
}
