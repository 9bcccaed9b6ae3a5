// Brings our comments on a request in line with a review. The caller supplies their words.
#pragma once

#include "engine/base/map.h"
#include "engine/forge/forge.h"
#include "engine/review/comment.h"

typedef struct {
    Str (*summary)(Arena *arena, const Review *review, const Progress *progress, size_t size_limit);
    Str (*inline_comment)(Arena *arena, const Review *review, const InlineComment *comment);
} CommentWriter;

// Each is false, with `forge->api.problem` set, if it had to stop. The summary comes first.
bool publish_summary(Forge *forge, const Review *review, const CommentWriter *writer);
bool publish_threads(Forge *forge, const Review *review, const CommentWriter *writer);

// A review's findings by their tags, for comparing it with what an earlier run marked.
typedef struct {
    Map findings;
    StrVec open;  // tags, in the report's order
    StrVec items; // that this run judged
} TaggedReview;

TaggedReview publish_tag_review(Arena *arena, const Review *review);
