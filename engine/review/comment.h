// What a comment on a forge says beyond the review itself: forge/ works it out, report/ words it.
#pragma once

#include "engine/review/review.h"

// How the findings changed since the last commit that was reported on. Each list has the item's id
// for every such finding.
typedef struct {
    Str earlier_head; // empty for a first report
    bool is_known;    // false if the earlier findings were too many to record
    StrVec fixed;
    StrVec added;
    StrVec still_open;
} Progress;

// One cause, said on the line where it is.
typedef struct {
    FindingVec findings;
    bool has_suggestion;
    Str suggestion;     // whole lines, which replace those that the comment is on
    size_t lines_above; // how many of those come before the last
    bool is_for_gitlab; // whose suggestions state their own range
} InlineComment;
