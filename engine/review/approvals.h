// What people said on the merge request, as data: from a forge or from a file.
#pragma once

#include "engine/base/str.h"

// A comment `prcheck waive A1 <reason>` that was made for the reviewed head.
typedef struct {
    Str author;
    StrVec items;
    Str reason;
} WaiveRequest;

typedef struct {
    bool are_known; // false if they could not be read: then nothing is approved
    Str problem;    // why not
    // Those whose latest review approves and is newer than the last push, the author left out.
    StrVec approvers;
    VEC(WaiveRequest) waive_requests; // from anyone: the review checks who may
    Str description;                  // of the request
} Approvals;

// The first of `people` who approved, or empty. Names are compared without regard to case or `@`.
Str approvals_given_by(const Approvals *approvals, StrVec people);
bool login_is_among(Str login, StrVec people);
