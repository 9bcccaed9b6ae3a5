// What the gate would have said of past merges.
#pragma once

#include "engine/base/buf.h"
#include "engine/review/review.h"

typedef struct {
    const Commit *commit;
    Verdict verdict;
    StrVec blocking_items;
    Str error; // why it could not be reviewed, or empty
} ReplayedCommit;

typedef struct {
    const Rules *rules;
    VEC(ReplayedCommit) commits; // newest first
} Replay;

void replay_write_text(Buf *out, const Replay *replay);
void replay_write_json(Buf *out, const Replay *replay);
