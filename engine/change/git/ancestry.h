// Private to change/: where two commits forked, and what lies between. Parents are walked here
// because libgit2 1.5 fails on nearing the edge of a shallow clone.
#pragma once

#include "engine/change/git/objects.h"

typedef VEC(const StoredCommit *) StoredCommitVec;

typedef struct {
    const StoredCommit *merge_base; // NULL if the fetched history holds none
    StoredCommitVec commits;        // reachable from the head only; parents first
    bool lacks_commits;             // one of them has a parent that was not fetched
} Fork;

bool fork_find(Fork *fork, Arena *arena, Repository *repository, Str target_id, Str head_id,
               Error *error);
