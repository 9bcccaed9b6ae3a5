// How a Python string literal opens, and what its text means.
#pragma once

#include "engine/base/buf.h"

typedef struct {
    char quote;
    size_t quote_count;    // one or three
    size_t opening_length; // the prefix and the quotes
    bool is_raw;
    bool is_bytes;
    bool is_formatted; // also a template string
} PyQuoting;

// `text` starts with a string's prefix, or with its quote.
PyQuoting py_quoting(Str text);

// Whether text from between the quotes is its own value.
bool py_text_is_verbatim(Str text, PyQuoting quoting);

// Appends the value of text from between the quotes, in UTF-8. `\N{name}` stays as written.
void py_decode_text(Buf *value, Str text, PyQuoting quoting);
