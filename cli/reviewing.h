// From a requested change to its review: the steps that review, audit and replay share.
#pragma once

#include "cli/workspace.h"
#include "engine/review/run.h"

// --only, --skip, --aten, --threads and --stats.
extern const Option checklist_options[];

// Finds the change, loads the rules that judge it unless `request` has some, and compares its
// files, all in `arena`. The caller may add approvals to `request` before running it.
bool reviewing_prepare(ReviewRequest *request, Arena *arena, Invocation *invocation,
                       Repository *repository, ChangeRequest change);

// Shows progress on a terminal.
const Review *reviewing_run(Arena *arena, Invocation *invocation, const ReviewRequest *request);
