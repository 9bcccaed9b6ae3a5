// Private to change/: git's index as a tree. Versions 2 to 4, sparse and split.
#pragma once

#include "engine/change/store.h"

// What the index knows of the file on disk.
struct IndexStat {
    uint32_t changed_seconds;
    uint32_t modified_seconds;
    uint32_t modified_nanoseconds;
    uint32_t size;
    bool is_racy;     // modified as late as the index was written, so equal times prove nothing
    bool is_skipped;  // outside a sparse checkout
    bool is_assumed;  // `git update-index --assume-unchanged`
    bool is_intended; // `git add -N`
    bool is_conflicted;
};

// Every path that the index names. GIT_INDEX_FILE chooses the file, as it does for git.
Snapshot *index_snapshot(Store *store, Error *error);

// What a commit would hold now. Fails while a conflict is unresolved.
Snapshot *index_as_staged(Snapshot *index, Error *error);
