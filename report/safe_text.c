#include "report/safe_text.h"

#include <ctype.h>

enum {
    ASCII_END = 0x80,
    CONTINUATION_MASK = 0xC0,
    CONTINUATION = 0x80,
    CONTINUATION_BITS = 6,
    FIRST_SURROGATE = 0xD800,
    LAST_SURROGATE = 0xDFFF,
    LAST_BASIC = 0xFFFF,
    LAST_CODE = 0x10FFFF,
};

static const struct {
    unsigned char mask;
    unsigned char lead;
    unsigned char len;
    uint32_t smallest;
} encodings[] = {
    {0x80, 0x00, 1, 0},
    {0xE0, 0xC0, 2, 0x80},
    {0xF0, 0xE0, 3, 0x800},
    {0xF8, 0xF0, 4, 0x10000},
};

static const struct {
    uint32_t first;
    uint32_t last;
} hidden_ranges[] = {
    {0x00, 0x1F},       // C0 controls
    {0x7F, 0x9F},       // DEL and C1 controls
    {0xAD, 0xAD},       // soft hyphen
    {0x061C, 0x061C},   // Arabic letter mark
    {0x200B, 0x200F},   // zero-width characters and direction marks
    {0x2028, 0x202E},   // line separators and direction overrides
    {0x2060, 0x206F},   // invisible operators and direction isolates
    {0xFEFF, 0xFEFF},   // byte order mark
    {0xFFFE, 0xFFFF},   // not characters, and not allowed in XML
    {0xE0000, 0xE007F}, // tags
};

static bool is_continuation(char byte)
{
    return ((unsigned char)byte & CONTINUATION_MASK) == CONTINUATION;
}

Character character_at(Str text)
{
    unsigned char first = (unsigned char)text.ptr[0];
    Character invalid = {.code = first, .len = 1};
    size_t form = 0;
    while (form < COUNT_OF(encodings) && (first & encodings[form].mask) != encodings[form].lead)
        form++;
    if (form == COUNT_OF(encodings) || encodings[form].len > text.len)
        return invalid;

    uint32_t code = first ^ encodings[form].lead;
    for (size_t i = 1; i < encodings[form].len; i++) {
        if (!is_continuation(text.ptr[i]))
            return invalid;
        code = code << CONTINUATION_BITS | ((unsigned char)text.ptr[i] ^ CONTINUATION);
    }
    bool is_surrogate = code >= FIRST_SURROGATE && code <= LAST_SURROGATE;
    if (code < encodings[form].smallest || code > LAST_CODE || is_surrogate)
        return invalid;
    return (Character){.code = code, .len = encodings[form].len, .is_valid = true};
}

bool character_is_hidden(uint32_t code)
{
    for (size_t i = 0; i < COUNT_OF(hidden_ranges) && hidden_ranges[i].first <= code; i++)
        if (code <= hidden_ranges[i].last)
            return true;
    return false;
}

static void add_escape(Buf *out, Character character)
{
    if (character.len == 1)
        buf_printf(out, "\\x%02x", character.code);
    else if (character.code <= LAST_BASIC)
        buf_printf(out, "\\u%04x", character.code);
    else
        buf_printf(out, "\\U%08x", character.code);
}

Str safe_utf8(Arena *arena, Str text)
{
    Buf out = buf_new(arena);
    while (text.len > 0) {
        Character character = character_at(text);
        if (character.is_valid)
            buf_add(&out, str_slice(text, 0, character.len));
        else
            add_escape(&out, character);
        text = str_skip(text, character.len);
    }
    return buf_text(&out);
}

// GitHub's runner obeys `::` after the blanks that start a line, and `##[` anywhere.
static bool starts_log_command(Str rest, bool line_is_blank)
{
    return str_starts_with(rest, S("##[")) || (line_is_blank && str_starts_with(rest, S("::")));
}

static void add_safe_line(Buf *out, Str line)
{
    bool is_blank = true;
    while (line.len > 0) {
        Character character = character_at(line);
        bool is_hidden = character.code != '\t' && character_is_hidden(character.code);
        if (!character.is_valid || is_hidden || starts_log_command(line, is_blank))
            add_escape(out, character);
        else
            buf_add(out, str_slice(line, 0, character.len));
        if (character.code < ASCII_END && isgraph((int)character.code))
            is_blank = false;
        line = str_skip(line, character.len);
    }
}

Str safe_lines(Arena *arena, Str text)
{
    Buf out = buf_new(arena);
    bool ends_with_break = str_ends_with(text, S("\n"));
    for (Str line; str_next_line(&line, &text);) {
        add_safe_line(&out, line);
        if (text.len > 0 || ends_with_break)
            buf_add_char(&out, '\n');
    }
    return buf_text(&out);
}

Str safe_line(Arena *arena, Str text)
{
    Buf joined = buf_new(arena);
    bool follows_break = false;
    for (size_t i = 0; i < text.len; i++) {
        char c = text.ptr[i];
        bool is_break = c == '\n' || str_starts_with(str_skip(text, i), S("\r\n"));
        bool is_blank = is_break || c == ' ' || c == '\t';
        if (!is_blank)
            buf_add_char(&joined, c);
        else if (!follows_break)
            buf_add_char(&joined, ' ');
        follows_break = is_break || (follows_break && is_blank);
    }
    return safe_lines(arena, buf_text(&joined));
}

Str safe_clip(Arena *arena, Str text, size_t size)
{
    if (text.len <= size)
        return text;
    while (size > 0 && is_continuation(text.ptr[size]))
        size--;
    return str_concat(arena, str_slice(text, 0, size), S("…"));
}
