// Reviews a change: runs the checks, keeps what the change caused, applies waivers, and decides.
#pragma once

#include "engine/check.h"

typedef struct {
    const Rules *rules;
    const Change *change;
    const Check *const *checks; // ends with NULL
    const Approvals *approvals; // NULL: unknown
    const Aten *aten;           // NULL: the embedded table
    StrVec only;                // ids of items or sections; empty means all
    StrVec skip;
    Text remark;    // a sentence for "Known limitations"
    size_t threads; // zero: one for each core
    bool is_audit;
} ReviewRequest;

// NULL if the request names an item or the rules name a check that does not exist.
Review *review_run(Arena *arena, const ReviewRequest *request, Error *error);
