// The markdown of comments on a forge.
#pragma once

#include "engine/review/comment.h"

// The reviewed commit, what changed since the last one, and the report, within `size_limit` bytes.
Str report_summary_comment(Arena *arena, const Review *review, const Progress *progress,
                           size_t size_limit);

Str report_inline_comment(Arena *arena, const Review *review, const InlineComment *comment);
