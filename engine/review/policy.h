// Which rules judge a change. They come from its target, so that it cannot grade itself.
#pragma once

#include "engine/base/text.h"
#include "engine/change/change.h"
#include "engine/config/rules.h"

// The rules that a snapshot's own configuration gives.
const Rules *rules_of_snapshot(Arena *arena, Snapshot *snapshot, Error *error);

// Loads `request`, with the configuration in `target` unless the request brings its own. If only
// the target's is invalid, and the head mends it, the built-in profile is used and `remark` says
// so.
const Rules *policy_load(Text *remark, Arena *arena, RulesRequest request, Snapshot *target,
                         Snapshot *head, Error *error);

// The team's configuration file if the change adds, edits, moves or deletes it; else NULL.
const ChangedFile *changed_configuration(const Change *change);
