// Views of text. A Str is not NUL-terminated and may hold any byte; a zeroed one is empty.
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "engine/base/vec.h"

typedef struct {
    const char *ptr;
    size_t len;
} Str;

typedef VEC(Str) StrVec;

#define S(literal) ((Str){"" literal, sizeof(literal) - 1})
#define STR_NOT_FOUND SIZE_MAX

// The arguments for a "%.*s" conversion.
#define STR_ARG(text) (int)(text).len, ((text).len ? (text).ptr : "")

// NULL gives the empty text.
static inline Str str_from(const char *text)
{
    return (Str){text, text ? strlen(text) : 0};
}

static inline bool str_eq(Str a, Str b)
{
    if (a.len != b.len)
        return false;
    // Most texts of one length differ in their first byte, which saves the call.
    return a.len == 0 || (a.ptr[0] == b.ptr[0] && memcmp(a.ptr, b.ptr, a.len) == 0);
}

static inline bool str_is(Str text, const char *other)
{
    return str_eq(text, str_from(other));
}

// Bounds past the end are clamped.
static inline Str str_slice(Str text, size_t start, size_t end)
{
    end = end < text.len ? end : text.len;
    start = start < end ? start : end;
    return (Str){start ? text.ptr + start : text.ptr, end - start};
}

static inline Str str_skip(Str text, size_t count)
{
    return str_slice(text, count, text.len);
}

static inline bool str_starts_with(Str text, Str prefix)
{
    return text.len >= prefix.len && str_eq((Str){text.ptr, prefix.len}, prefix);
}

static inline bool str_ends_with(Str text, Str suffix)
{
    return text.len >= suffix.len && str_eq(str_skip(text, text.len - suffix.len), suffix);
}

static inline Str str_without_prefix(Str text, Str prefix)
{
    return str_starts_with(text, prefix) ? str_skip(text, prefix.len) : text;
}

static inline Str str_without_suffix(Str text, Str suffix)
{
    return str_ends_with(text, suffix) ? str_slice(text, 0, text.len - suffix.len) : text;
}

// An ASCII letter, a digit or an underscore.
static inline bool char_is_word(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

bool str_eq_ignoring_case(Str a, Str b);
int str_compare(Str a, Str b);
size_t str_find(Str text, Str needle);
size_t str_find_last(Str text, Str needle);
bool str_contains(Str text, Str needle);

// The first place at or after `from` where `word` has no letter, digit or underscore on either
// side.
size_t str_find_word(Str text, Str word, size_t from);
bool str_contains_word(Str text, Str word);

Str str_trim(Str text);

// Splits at the first `separator`; without one, `before` is all of it. Outputs may be NULL.
bool str_cut(Str *before, Str *after, Str text, Str separator);

// Takes the next line off `rest`, without its LF or CRLF. False at the end.
bool str_next_line(Str *line, Str *rest);

// Whether the whole text is a decimal integer, or a finite floating-point number.
bool str_to_integer(int64_t *value, Str text);
bool str_to_double(double *value, Str text);

#define HASH_START 0xcbf29ce484222325U

// Folds `text` into a running hash. The result is the same on every platform and in every release.
uint64_t str_hash(uint64_t hash, Str text);

// The results of these are NUL-terminated, so `.ptr` is a C string.
Str str_copy(Arena *arena, Str text);
Str str_concat(Arena *arena, Str first, Str second);
Str str_lower(Arena *arena, Str text);
Str str_join(Arena *arena, StrVec parts, Str separator);
__attribute__((format(printf, 2, 3))) Str str_format(Arena *arena, const char *format, ...);
__attribute__((format(printf, 2, 0))) Str str_vformat(Arena *arena, const char *format,
                                                      va_list arguments);

StrVec str_split(Arena *arena, Str text, Str separator);
bool strvec_has(StrVec texts, Str text);
void strvec_add_once(Arena *arena, StrVec *texts, Str text);
void strvec_sort(StrVec *texts);

// The candidate that `typed` is most likely a misspelling of, or empty if none is close.
Str str_nearest(Str typed, StrVec candidates);
