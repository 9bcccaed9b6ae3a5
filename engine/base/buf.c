#include "engine/base/buf.h"

#include <stdio.h>

Buf buf_new(Arena *arena)
{
    return (Buf){.arena = arena};
}

static void grow(Buf *buf, size_t needed)
{
    size_t doubled = buf->capacity ? buf->capacity * 2 : 32;
    buf->capacity = needed > doubled ? needed : doubled;
    char *grown = NEW_ARRAY(buf->arena, char, buf->capacity);
    if (buf->bytes)
        memcpy(grown, buf->bytes, buf->len);
    buf->bytes = grown;
}

// Makes room for `extra` bytes and the closing NUL.
static inline char *reserve(Buf *buf, size_t extra)
{
    size_t needed = buf->len + extra + 1;
    if (!buf->bytes || needed > buf->capacity)
        grow(buf, needed);
    return buf->bytes + buf->len;
}

void buf_add(Buf *buf, Str text)
{
    if (text.len == 0)
        return;
    memcpy(reserve(buf, text.len), text.ptr, text.len);
    buf->len += text.len;
    buf->bytes[buf->len] = '\0';
}

void buf_add_char(Buf *buf, char c)
{
    char *end = reserve(buf, 1);
    end[0] = c;
    end[1] = '\0';
    buf->len++;
}

void buf_vprintf(Buf *buf, const char *format, va_list arguments)
{
    va_list measured;
    va_copy(measured, arguments);
    // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): version 14 does not follow va_copy.
    int length = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    if (length <= 0)
        return;
    vsnprintf(reserve(buf, (size_t)length), (size_t)length + 1, format, arguments);
    buf->len += (size_t)length;
}

void buf_printf(Buf *buf, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buf_vprintf(buf, format, arguments);
    va_end(arguments);
}

Str buf_text(const Buf *buf)
{
    return (Str){buf->bytes ? buf->bytes : "", buf->len};
}
