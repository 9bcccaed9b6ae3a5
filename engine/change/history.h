// Private to change/: what a change remembers beyond its public fields.
#pragma once

#include "engine/change/store.h"

struct ChangeHistory {
    Arena *arena;
    VEC(Snapshot *) trees; // of each commit, if they come from git
    Map adding_commits;    // path to Commit, if they come from a patch
    Map stated_renames;    // new path to old (a Str *), as a patch states them
    Map stated_hunks;      // new path to a ChangedFile, for a patch without its repository
    StrVec paths;          // if any, only these files and folders are compared
    Map by_old_path;
};

Change *change_new(Arena *arena);
