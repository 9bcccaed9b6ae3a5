// Writes any text as markdown that shows it and does nothing else, on GitLab and on GitHub.
#pragma once

#include "engine/base/buf.h"
#include "engine/base/text.h"

typedef struct {
    size_t indent;   // of the list item that holds the text, for its code blocks
    size_t size;     // the text is cut after this many bytes; zero is no limit
    bool is_inline;  // a heading or a cell: code blocks become code spans
    bool is_in_cell; //
} MarkdownPlace;

// Ends with a line feed only if the text ends with a code block.
void markdown_add_text(Buf *out, Text text, MarkdownPlace place);
void markdown_add_prose(Buf *out, Str prose);

// A fenced block of lines that are safe already, with a fence that none of them can close.
void markdown_add_block(Buf *out, Str lines, Str info, size_t indent);

// Adds a line feed unless there is one.
void markdown_end_line(Buf *out);
