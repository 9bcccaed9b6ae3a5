// A growable text buffer in an arena.
#pragma once

#include "engine/base/str.h"

typedef struct {
    Arena *arena;
    char *bytes;
    size_t len;
    size_t capacity;
} Buf;

Buf buf_new(Arena *arena);
void buf_add(Buf *buf, Str text);
void buf_add_char(Buf *buf, char c);
__attribute__((format(printf, 2, 3))) void buf_printf(Buf *buf, const char *format, ...);
__attribute__((format(printf, 2, 0))) void buf_vprintf(Buf *buf, const char *format,
                                                       va_list arguments);

// What has been written so far, NUL-terminated.
Str buf_text(const Buf *buf);
