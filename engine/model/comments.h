// The comments of any file, and the waivers written in them.
#pragma once

#include "engine/model/codebase.h"

typedef VEC(Comment) CommentVec;

// In order. From the syntax tree, or for other files whatever follows a `#` outside quotes.
CommentVec codebase_comments(Codebase *codebase, Str path);

typedef enum {
    WAIVER_NONE, // an ordinary comment
    WAIVER_WELL_FORMED,
    WAIVER_MISSPELT,
    WAIVER_WITHOUT_REASON,
    WAIVER_OF_NEWER_VERSION,
} WaiverForm;

typedef struct {
    WaiverForm form;
    Str items; // what stands between the brackets
    Str reason;
} WaiverComment;

// Reads one line of a comment. Version 1 is `prcheck: ignore[D6, D8] reason`, which may also be
// written `prcheck/1:`; a later form will name its own number there.
WaiverComment waiver_comment_read(Str line);

// False if a file with this text has no waiver, not even a misspelt one.
bool text_may_hold_waiver(Str text);
