// A finished review in, text out.
#pragma once

#include "engine/base/buf.h"
#include "engine/review/review.h"

typedef struct {
    bool colour;       // for the text format
    size_t size_limit; // for markdown, in bytes: findings beyond it are counted. Zero is no limit.
} ReportOptions;

typedef struct {
    const char *name; // as given to --format
    void (*write)(Buf *out, const Review *review, const ReportOptions *options);
} ReportFormat;

// NULL if there is no such format.
const ReportFormat *report_format(Str name);
StrVec report_format_names(Arena *arena);

// Text for a terminal or a CI log: control characters and log commands made harmless.
Str report_safe_for_log(Arena *arena, Str text);
