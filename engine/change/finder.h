// Private to change/: the state and the steps shared by the ways of finding a change's ends.
#pragma once

#include "engine/change/git/ancestry.h"
#include "engine/change/history.h"

typedef struct {
    Arena *arena;
    Repository *repository;
    Store *store;
    const ChangeRequest *request;
    ChangeEnds *ends;
    Change *change;
    Error *error;
} Finder;

// The commit that a revision names, or NULL. A branch that exists only on the remote is found too.
const StoredCommit *finder_look_up(const Finder *finder, Str revision);

// The same, but NULL comes with an error that says how to get the commit.
const StoredCommit *finder_require(const Finder *finder, Str revision);

// The command that fetches a branch or commit with all its history.
Str finder_fetch_command(const Finder *finder, Str revision);

Snapshot *finder_snapshot(const Finder *finder, const StoredCommit *commit);
void finder_add_commit(const Finder *finder, const StoredCommit *commit);
__attribute__((format(printf, 2, 3))) void finder_remark(const Finder *finder, const char *format,
                                                         ...);

// Sets the ends from the merge base to the head, and the commits between them.
bool branch_find_ends(const Finder *finder);

// Sets the ends from the request's patch.
bool patch_find_ends(const Finder *finder);
