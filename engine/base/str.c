#include "engine/base/str.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "engine/base/buf.h"

enum {
    LONGEST_NUMBER = 63,
    LONGEST_SUGGESTED_NAME = 63,
    COMPARED_FOR_FREE = 1024,
};

typedef signed char Lanes __attribute__((vector_size(16)));

static char lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

bool str_eq_ignoring_case(Str a, Str b)
{
    if (a.len != b.len)
        return false;
    for (size_t i = 0; i < a.len; i++) {
        if (lower(a.ptr[i]) != lower(b.ptr[i]))
            return false;
    }
    return true;
}

int str_compare(Str a, Str b)
{
    size_t shared = smaller(a.len, b.len);
    int order = shared ? memcmp(a.ptr, b.ptr, shared) : 0;
    return order ? order : (a.len > b.len) - (a.len < b.len);
}

static Lanes lanes_equal(const char *place, char wanted)
{
    Lanes bytes;
    memcpy(&bytes, place, sizeof bytes);
    return bytes == (signed char)wanted;
}

// Tries sixteen places at once for the needle's first, middle and last byte, which is several times
// as fast as memmem on source code. If that keeps misleading, memmem takes over, so the cost stays
// linear.
static const char *find_by_ends(Str text, Str needle)
{
    size_t middle = needle.len / 2;
    size_t last = needle.len - 1;
    size_t at = 0;
    size_t compared = 0;
    for (; at + last + sizeof(Lanes) <= text.len; at += sizeof(Lanes)) {
        const char *place = text.ptr + at;
        Lanes fits = lanes_equal(place, needle.ptr[0])
                     & lanes_equal(place + middle, needle.ptr[middle])
                     & lanes_equal(place + last, needle.ptr[last]);
        uint64_t halves[2];
        memcpy(halves, &fits, sizeof halves);
        if (!(halves[0] | halves[1]))
            continue;
        if (compared > at + COMPARED_FOR_FREE)
            break;
        for (size_t i = 0; i < sizeof fits; i++) {
            if (!fits[i])
                continue;
            if (memcmp(place + i, needle.ptr, last) == 0)
                return place + i;
            compared += last;
        }
    }
    return memmem(text.ptr + at, text.len - at, needle.ptr, needle.len);
}

size_t str_find(Str text, Str needle)
{
    if (needle.len == 0)
        return 0;
    if (needle.len > text.len)
        return STR_NOT_FOUND;
    const char *found =
        needle.len == 1 ? memchr(text.ptr, needle.ptr[0], text.len) : find_by_ends(text, needle);
    return found ? (size_t)(found - text.ptr) : STR_NOT_FOUND;
}

size_t str_find_last(Str text, Str needle)
{
    for (size_t end = text.len; end >= needle.len && end > 0; end--) {
        if (str_eq((Str){text.ptr + end - needle.len, needle.len}, needle))
            return end - needle.len;
    }
    return STR_NOT_FOUND;
}

bool str_contains(Str text, Str needle)
{
    return str_find(text, needle) != STR_NOT_FOUND;
}

size_t str_find_word(Str text, Str word, size_t from)
{
    while (word.len && from < text.len) {
        size_t found = str_find(str_skip(text, from), word);
        if (found == STR_NOT_FOUND)
            break;
        size_t start = from + found;
        size_t end = start + word.len;
        bool starts_word = start == 0 || !char_is_word(text.ptr[start - 1]);
        if (starts_word && (end == text.len || !char_is_word(text.ptr[end])))
            return start;
        from = start + 1;
    }
    return STR_NOT_FOUND;
}

bool str_contains_word(Str text, Str word)
{
    return str_find_word(text, word, 0) != STR_NOT_FOUND;
}

Str str_trim(Str text)
{
    while (text.len && isspace((unsigned char)text.ptr[0]))
        text = str_skip(text, 1);
    while (text.len && isspace((unsigned char)text.ptr[text.len - 1]))
        text.len--;
    return text;
}

bool str_cut(Str *before, Str *after, Str text, Str separator)
{
    size_t at = str_find(text, separator);
    bool found = at != STR_NOT_FOUND;
    if (before)
        *before = str_slice(text, 0, at);
    if (after)
        *after = str_skip(text, found ? at + separator.len : text.len);
    return found;
}

bool str_next_line(Str *line, Str *rest)
{
    if (rest->len == 0)
        return false;
    str_cut(line, rest, *rest, S("\n"));
    *line = str_without_suffix(*line, S("\r"));
    return true;
}

static bool copy_number(char digits[LONGEST_NUMBER + 1], Str text)
{
    if (text.len == 0 || text.len > LONGEST_NUMBER || isspace((unsigned char)text.ptr[0]))
        return false;
    memcpy(digits, text.ptr, text.len);
    digits[text.len] = '\0';
    return true;
}

bool str_to_integer(int64_t *value, Str text)
{
    char digits[LONGEST_NUMBER + 1];
    if (!copy_number(digits, text))
        return false;
    char *end = NULL;
    errno = 0;
    *value = strtoll(digits, &end, 10);
    return errno == 0 && end == digits + text.len;
}

bool str_to_double(double *value, Str text)
{
    char digits[LONGEST_NUMBER + 1];
    if (!copy_number(digits, text))
        return false;
    char *end = NULL;
    *value = strtod(digits, &end);
    return end == digits + text.len && isfinite(*value);
}

// FNV-1a, closed with the length so that "ab", "c" and "a", "bc" differ.
uint64_t str_hash(uint64_t hash, Str text)
{
    const uint64_t prime = 0x100000001b3U;
    for (size_t i = 0; i < text.len; i++)
        hash = (hash ^ (unsigned char)text.ptr[i]) * prime;
    return (hash ^ text.len) * prime;
}

Str str_copy(Arena *arena, Str text)
{
    return str_concat(arena, text, S(""));
}

Str str_concat(Arena *arena, Str first, Str second)
{
    char *joined = NEW_ARRAY(arena, char, first.len + second.len + 1);
    if (first.len)
        memcpy(joined, first.ptr, first.len);
    if (second.len)
        memcpy(joined + first.len, second.ptr, second.len);
    return (Str){joined, first.len + second.len};
}

Str str_lower(Arena *arena, Str text)
{
    char *lowered = NEW_ARRAY(arena, char, text.len + 1);
    for (size_t i = 0; i < text.len; i++)
        lowered[i] = lower(text.ptr[i]);
    return (Str){lowered, text.len};
}

Str str_join(Arena *arena, StrVec parts, Str separator)
{
    Buf joined = buf_new(arena);
    for (size_t i = 0; i < parts.count; i++) {
        if (i > 0)
            buf_add(&joined, separator);
        buf_add(&joined, parts.items[i]);
    }
    return buf_text(&joined);
}

Str str_vformat(Arena *arena, const char *format, va_list arguments)
{
    Buf text = buf_new(arena);
    buf_vprintf(&text, format, arguments);
    return buf_text(&text);
}

Str str_format(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Str text = str_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

StrVec str_split(Arena *arena, Str text, Str separator)
{
    StrVec parts = {0};
    for (bool more = text.len > 0; more;) {
        Str part;
        more = str_cut(&part, &text, text, separator) && separator.len;
        VEC_PUSH(arena, &parts, part);
    }
    return parts;
}

bool strvec_has(StrVec texts, Str text)
{
    FOR_EACH(each, texts) {
        if (str_eq(*each, text))
            return true;
    }
    return false;
}

void strvec_add_once(Arena *arena, StrVec *texts, Str text)
{
    if (!strvec_has(*texts, text))
        VEC_PUSH(arena, texts, text);
}

static int compare_texts(const void *a, const void *b)
{
    return str_compare(*(const Str *)a, *(const Str *)b);
}

void strvec_sort(StrVec *texts)
{
    VEC_SORT(texts, compare_texts);
}

// Levenshtein distance, ignoring case, computed one row at a time.
static size_t edit_distance(Str a, Str b)
{
    size_t row[LONGEST_SUGGESTED_NAME + 1];
    for (size_t j = 0; j <= b.len; j++)
        row[j] = j;
    for (size_t i = 1; i <= a.len; i++) {
        size_t diagonal = row[0];
        row[0] = i;
        for (size_t j = 1; j <= b.len; j++) {
            size_t replaced = diagonal + (lower(a.ptr[i - 1]) != lower(b.ptr[j - 1]));
            diagonal = row[j];
            row[j] = smaller(replaced, smaller(row[j], row[j - 1]) + 1);
        }
    }
    return row[b.len];
}

Str str_nearest(Str typed, StrVec candidates)
{
    Str nearest = {0};
    if (typed.len > LONGEST_SUGGESTED_NAME)
        return nearest;
    size_t too_far = typed.len / 3 + 2;
    FOR_EACH(candidate, candidates) {
        size_t distance = edit_distance(*candidate, typed);
        if (distance < too_far) {
            too_far = distance;
            nearest = *candidate;
        }
    }
    return nearest;
}
