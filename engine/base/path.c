#include "engine/base/path.h"

Str path_name(Str path)
{
    size_t slash = str_find_last(path, S("/"));
    return slash == STR_NOT_FOUND ? path : str_skip(path, slash + 1);
}

Str path_folder(Str path)
{
    size_t slash = str_find_last(path, S("/"));
    return str_slice(path, 0, slash == STR_NOT_FOUND ? 0 : slash);
}

Str path_extension(Str path)
{
    Str name = path_name(path);
    size_t dot = str_find_last(name, S("."));
    return str_skip(name, dot == 0 ? name.len : dot);
}

Str path_stem(Str path)
{
    return str_without_suffix(path_name(path), path_extension(path));
}

static Str take_name(Str *path)
{
    const char *slash = path->len ? memchr(path->ptr, '/', path->len) : NULL;
    Str name = {path->ptr, slash ? (size_t)(slash - path->ptr) : path->len};
    *path = str_skip(*path, name.len + 1);
    return name;
}

// Each name is written with a slash after it. `start` is where the first one stands.
static size_t add_name(char *out, size_t start, size_t length, Str name)
{
    Str so_far = str_without_suffix((Str){out + start, length - start}, S("/"));
    if (str_is(name, "..") && so_far.len && !str_is(path_name(so_far), ".."))
        return length - 1 - path_name(so_far).len;
    if (name.len == 0 || str_is(name, "."))
        return length;
    memcpy(out + length, name.ptr, name.len);
    out[length + name.len] = '/';
    return length + name.len + 1;
}

Str path_join(Arena *arena, Str folder, Str relative)
{
    char *out = NEW_ARRAY(arena, char, folder.len + relative.len + 2);
    size_t start = str_starts_with(folder.len ? folder : relative, S("/"));
    size_t length = start;
    out[0] = '/';
    while (folder.len)
        length = add_name(out, start, length, take_name(&folder));
    while (relative.len)
        length = add_name(out, start, length, take_name(&relative));
    length -= length > start;
    out[length] = '\0';
    return (Str){out, length};
}

// Most patterns start with a star and end with an extension, so the end fails soonest.
static bool last_bytes_fit(Str pattern, Str text)
{
    for (; pattern.len && pattern.ptr[pattern.len - 1] != '*'; pattern.len--, text.len--) {
        char wanted = pattern.ptr[pattern.len - 1];
        if (text.len == 0 || (wanted != '?' && wanted != text.ptr[text.len - 1]))
            return false;
    }
    return true;
}

// Going back only to the latest star keeps the cost polynomial.
bool wildcard_match(Str pattern, Str text)
{
    size_t p = 0;
    size_t t = 0;
    size_t after_star = 0;
    size_t retry = 0;
    if (!last_bytes_fit(pattern, text))
        return false;
    while (t < text.len) {
        if (p < pattern.len && pattern.ptr[p] == '*') {
            after_star = ++p;
            if (p == pattern.len)
                return true;
            retry = t;
        } else if (p < pattern.len && (pattern.ptr[p] == '?' || pattern.ptr[p] == text.ptr[t])) {
            p++;
            t++;
        } else if (after_star) {
            p = after_star;
            t = ++retry;
        } else {
            return false;
        }
    }
    while (p < pattern.len && pattern.ptr[p] == '*')
        p++;
    return p == pattern.len;
}

// Strips the slashes at the ends, and tells whether the pattern is tied to the root.
static bool is_anchored(Str *pattern)
{
    *pattern = str_without_suffix(*pattern, S("/"));
    bool anchored = pattern->len && memchr(pattern->ptr, '/', pattern->len);
    *pattern = str_without_prefix(str_without_prefix(*pattern, S("./")), S("/"));
    return anchored;
}

// The same walk as wildcard_match, over names, with `**` as the star.
bool path_match(Str pattern, Str path)
{
    bool can_retry = !is_anchored(&pattern);
    if (pattern.len == 0)
        return false;
    Str after_star = pattern;
    Str retry = path;
    while (pattern.len) {
        Str wanted = take_name(&pattern);
        if (str_is(wanted, "**")) {
            can_retry = true;
            after_star = pattern;
            retry = path;
        } else if (path.len == 0) {
            return false;
        } else if (!wildcard_match(wanted, take_name(&path))) {
            if (!can_retry)
                return false;
            take_name(&retry);
            pattern = after_star;
            path = retry;
        }
    }
    return true;
}

bool path_may_match_below(Str pattern, Str folder)
{
    if (!is_anchored(&pattern))
        return true;
    while (pattern.len && folder.len) {
        Str wanted = take_name(&pattern);
        if (str_is(wanted, "**"))
            return true;
        if (!wildcard_match(wanted, take_name(&folder)))
            return false;
    }
    return true;
}

static uint64_t bit_of(char c)
{
    const unsigned last_bit = 63;
    return c == '*' || c == '?' ? 0 : (uint64_t)1 << ((unsigned char)c & last_bit);
}

PathEnds path_ends(Str path)
{
    PathEnds ends = {0};
    while (path.len) {
        Str name = take_name(&path);
        if (name.len) {
            ends.firsts |= bit_of(name.ptr[0]);
            ends.lasts |= bit_of(name.ptr[name.len - 1]);
        }
    }
    return ends;
}

PathEnds path_pattern_ends(Str pattern)
{
    is_anchored(&pattern);
    return path_ends(pattern);
}
