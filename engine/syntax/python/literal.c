#include "engine/syntax/python/literal.h"

enum {
    TRIPLE = 3,
    OCTAL = 8,
    HEXADECIMAL = 16,
    OCTAL_DIGITS = 3,
    BYTE_DIGITS = 2,
    SHORT_UNICODE_DIGITS = 4,
    LONG_UNICODE_DIGITS = 8,
    UTF8_TAIL_BITS = 6,
    UTF8_TAIL_MARK = 0x80,
    UTF8_TAIL_MASK = 0x3f,
};

PyQuoting py_quoting(Str text)
{
    PyQuoting quoting = {0};
    size_t at = 0;
    for (; text.ptr[at] != '"' && text.ptr[at] != '\''; at++) {
        quoting.is_raw |= strchr("rR", text.ptr[at]) != NULL;
        quoting.is_bytes |= strchr("bB", text.ptr[at]) != NULL;
        quoting.is_formatted |= strchr("fFtT", text.ptr[at]) != NULL;
    }
    quoting.quote = text.ptr[at];
    bool is_triple = at + TRIPLE <= text.len && text.ptr[at + 1] == quoting.quote
                     && text.ptr[at + 2] == quoting.quote;
    quoting.quote_count = is_triple ? TRIPLE : 1;
    quoting.opening_length = at + quoting.quote_count;
    return quoting;
}

bool py_text_is_verbatim(Str text, PyQuoting quoting)
{
    return !quoting.is_formatted && !memchr(text.ptr, '\r', text.len)
           && (quoting.is_raw || !memchr(text.ptr, '\\', text.len));
}

static void add_code_point(Buf *value, uint32_t point)
{
    static const struct {
        uint32_t last;
        uint8_t lead;
    } FORMS[] = {{0x7f, 0}, {0x7ff, 0xc0}, {0xffff, 0xe0}, {UINT32_MAX, 0xf0}};
    size_t tail = 0;
    while (point > FORMS[tail].last)
        tail++;
    buf_add_char(value, (char)(FORMS[tail].lead | point >> (tail * UTF8_TAIL_BITS)));
    while (tail-- > 0)
        buf_add_char(value,
                     (char)(UTF8_TAIL_MARK | (point >> (tail * UTF8_TAIL_BITS) & UTF8_TAIL_MASK)));
}

// Reads up to `most` digits and says how many there were.
static size_t read_digits(uint32_t *number, Str text, uint32_t base, size_t most)
{
    static const char LOWER[] = "0123456789abcdef";
    static const char UPPER[] = "0123456789ABCDEF";
    size_t count = 0;
    for (; count < most && count < text.len; count++) {
        const char *lower = memchr(LOWER, text.ptr[count], base);
        const char *upper = memchr(UPPER, text.ptr[count], base);
        if (!lower && !upper)
            break;
        *number = *number * base + (uint32_t)(lower ? lower - LOWER : upper - UPPER);
    }
    return count;
}

static size_t hexadecimal_digits_after(char letter, PyQuoting quoting)
{
    if (letter == 'x')
        return BYTE_DIGITS;
    if (quoting.is_bytes)
        return 0;
    if (letter == 'u')
        return SHORT_UNICODE_DIGITS;
    return letter == 'U' ? LONG_UNICODE_DIGITS : 0;
}

static size_t decode_numeric_escape(Buf *value, Str escape, PyQuoting quoting)
{
    uint32_t number = 0;
    size_t length = read_digits(&number, escape, OCTAL, OCTAL_DIGITS);
    if (length == 0) {
        size_t wanted = hexadecimal_digits_after(escape.ptr[0], quoting);
        if (!wanted || read_digits(&number, str_skip(escape, 1), HEXADECIMAL, wanted) < wanted)
            return 0;
        length = wanted + 1;
    }
    if (quoting.is_bytes)
        buf_add_char(value, (char)number);
    else
        add_code_point(value, number);
    return length;
}

// `escape` is what follows a backslash. Says how much of it was used: none if it is no escape.
static size_t decode_escape(Buf *value, Str escape, PyQuoting quoting)
{
    static const char LETTERS[] = "\\'\"abfnrtv";
    static const char MEANINGS[] = "\\'\"\a\b\f\n\r\t\v";
    if (escape.len == 0)
        return 0;
    if (escape.ptr[0] == '\n')
        return 1;
    if (str_starts_with(escape, S("\r\n")))
        return 2;
    const char *letter = memchr(LETTERS, escape.ptr[0], sizeof LETTERS - 1);
    if (!letter)
        return decode_numeric_escape(value, escape, quoting);
    buf_add_char(value, MEANINGS[letter - LETTERS]);
    return 1;
}

// The first of a doubled brace, or the CR of a CRLF.
static bool is_dropped(Str text, size_t at, PyQuoting quoting)
{
    if (at + 1 >= text.len)
        return false;
    char c = text.ptr[at];
    if (c == '\r')
        return text.ptr[at + 1] == '\n';
    return quoting.is_formatted && (c == '{' || c == '}') && text.ptr[at + 1] == c;
}

void py_decode_text(Buf *value, Str text, PyQuoting quoting)
{
    for (size_t at = 0; at < text.len; at++) {
        size_t used = 0;
        if (text.ptr[at] == '\\' && !quoting.is_raw)
            used = decode_escape(value, str_skip(text, at + 1), quoting);
        at += used ? used : is_dropped(text, at, quoting);
        if (!used)
            buf_add_char(value, text.ptr[at]);
    }
}
