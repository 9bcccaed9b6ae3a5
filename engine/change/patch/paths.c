// The file names in a patch's headers, without quotes, dates and prefixes such as `a/`.
#include "engine/base/buf.h"
#include "engine/base/path.h"
#include "engine/change/patch/patch.h"

enum {
    OCTAL = 8,
    OCTAL_DIGITS = 3,
    MAX_HEADER_LENGTH = 16384, // two paths
};

static char take_escape(Str *rest)
{
    static const char letters[] = "abfnrtv";
    static const char meanings[] = "\a\b\f\n\r\t\v";
    unsigned value = 0;
    size_t digits = 0;
    while (digits < OCTAL_DIGITS && digits < rest->len && rest->ptr[digits] >= '0'
           && rest->ptr[digits] <= '7')
        value = value * OCTAL + (unsigned)(rest->ptr[digits++] - '0');
    char first = rest->ptr[0];
    *rest = str_skip(*rest, digits ? digits : 1);
    if (digits)
        return (char)value;
    const char *letter = strchr(letters, first);
    if (letter)
        return meanings[letter - letters];
    return first;
}

Str patch_unquote(Arena *arena, Str name)
{
    if (name.len < 2 || name.ptr[0] != '"' || name.ptr[name.len - 1] != '"')
        return name;
    Buf plain = buf_new(arena);
    Str rest = str_slice(name, 1, name.len - 1);
    while (rest.len) {
        char c = rest.ptr[0];
        rest = str_skip(rest, 1);
        if (c == '\\' && rest.len)
            c = take_escape(&rest);
        buf_add_char(&plain, c);
    }
    return buf_text(&plain);
}

// The longest run of whole names that both paths end with.
static Str common_tail(Str a, Str b)
{
    size_t best = 0;
    for (size_t length = 1; length <= a.len && length <= b.len; length++) {
        if (a.ptr[a.len - length] != b.ptr[b.len - length])
            break;
        if ((length == a.len || a.ptr[a.len - length - 1] == '/')
            && (length == b.len || b.ptr[b.len - length - 1] == '/'))
            best = length;
    }
    return str_skip(b, b.len - best);
}

// Names may hold spaces, so the split is the one that leaves the same path on both sides.
void patch_paths_from_git_header(FilePatch *file, Arena *arena, Str names)
{
    if (names.len > MAX_HEADER_LENGTH)
        return;
    Str best = {0};
    for (size_t at = 0; at < names.len; at++) {
        if (names.ptr[at] != ' ' || (names.ptr[0] == '"' && names.ptr[at - 1] != '"'))
            continue;
        Str tail = common_tail(patch_unquote(arena, str_slice(names, 0, at)),
                               patch_unquote(arena, str_skip(names, at + 1)));
        if (tail.len > best.len)
            best = tail;
    }
    file->old_path = best;
    file->new_path = best;
    // A pasted rename has no other header.
    Str old_name = {0};
    Str new_name = {0};
    if (str_starts_with(names, S("a/"))
        && str_cut(&old_name, &new_name, str_skip(names, strlen("a/")), S(" b/"))
        && old_name.len != best.len) {
        file->old_path = old_name;
        file->new_path = new_name;
    }
}

// `diff -N` dates a missing file at the epoch, in the local time zone.
bool patch_marker_means_absent(Str marker)
{
    Str name = {0};
    Str date = {0};
    str_cut(&name, &date, marker, S("\t"));
    return str_is(name, "/dev/null") || str_starts_with(date, S("1970-01-01"))
           || str_starts_with(date, S("1969-12-31"));
}

static Str marker_name(Arena *arena, Str marker)
{
    Str name = {0};
    str_cut(&name, NULL, marker, S("\t"));
    return str_is(name, "/dev/null") ? (Str){0} : patch_unquote(arena, name);
}

static Str made_relative(Arena *arena, Str path)
{
    path = str_without_prefix(path_join(arena, S(""), path), S("/"));
    while (str_starts_with(path, S("../")))
        path = str_skip(path, strlen("../"));
    return path;
}

void patch_paths_from_markers(FilePatch *file, Arena *arena, PathPrefixes *prefixes, Str old_marker,
                              Str new_marker)
{
    Str old_name = marker_name(arena, old_marker);
    Str new_name = marker_name(arena, new_marker);
    Str path = common_tail(old_name, new_name);
    if (path.len)
        *prefixes =
            (PathPrefixes){str_without_suffix(old_name, path), str_without_suffix(new_name, path)};
    else if (new_name.len == 0 || (old_name.len && str_starts_with(new_name, old_name)))
        path = str_without_prefix(old_name, prefixes->old_prefix); // `x.c` and `x.c.new`
    else
        path = str_without_prefix(new_name, prefixes->new_prefix);
    file->old_path = made_relative(arena, path);
    file->new_path = file->old_path;
}
