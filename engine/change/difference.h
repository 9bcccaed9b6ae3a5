// Private to change/: the steps that turn two trees into changed files.
#pragma once

#include "engine/change/history.h"

// A path whose entry differs. One side is NULL for a file that was added or deleted.
typedef struct {
    Str old_path;
    Str new_path;
    Entry *old;
    Entry *new;
} Difference;

typedef VEC(Difference) DifferenceVec;

// Joins deleted and added files that are the same or similar. The deleted one's difference is
// left with no sides.
void renames_pair(DifferenceVec *differences, Change *change, const ChangeLimits *limits);

// Fills in the hunks and line counts, as `git diff --text` would find them.
bool hunks_find(ChangedFile *file, Arena *arena, Str old_bytes, Str new_bytes);

// Each line keeps its line end.
StrVec lines_with_ends(Arena *arena, Str bytes);
