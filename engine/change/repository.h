// A git repository, and the ways to take a change from it. Everything lives in the given arena.
#pragma once

#include "engine/base/error.h"
#include "engine/change/change.h"

typedef struct Repository Repository;

typedef enum {
    SOURCE_BRANCH,   // merge base of `base` and `head` to `head`
    SOURCE_COMMIT,   // `head` against its first parent
    SOURCE_STAGED,   // the index against HEAD, or against the merge base with `base` if given
    SOURCE_WORKTREE, // the same for the working copy, untracked files included
    SOURCE_PATCH,    // `patch`, applied in memory if the repository is there
    SOURCE_TREE,     // all of `head`, or of the working copy, as new; limited to `paths` if given
} ChangeSource;

typedef struct {
    ChangeSource source;
    Str base;             // empty: the CI's base, the remote's default branch, then `usual_bases`
    Str head;             // empty: the CI's head, else HEAD
    Str policy;           // the revision that holds the configuration; empty: the target's tip
    Str patch;            // the text of the patch
    StrVec paths;         // relative to the root
    StrVec usual_bases;   // branch names to try, in order
    char *const *environ; // NAME=value strings, NULL-terminated: where the CI's variables are read
} ChangeRequest;

// A change whose ends are known but whose files are not compared yet: the limits for that come from
// the configuration, which is read from `policy`.
typedef struct {
    Change *change;
    Snapshot *policy; // the target's tip, else the merge base; the working copy for local work
    Str choice;       // how the base was chosen if it was not given, as a sentence for stderr
} ChangeEnds;

// Starts libgit2, which takes milliseconds because it reads the system's certificates. Whatever
// needs it calls this; calling it beforehand, from any thread, lets other work run meanwhile.
void repository_start_library(void);

// Opens the repository that holds `folder`, bare or not. If there is none and `is_absent` is not
// NULL, that is set.
Repository *repository_open(Arena *arena, Str folder, bool *is_absent, Error *error);

// The absolute path of the working copy; empty if the repository is bare.
Str repository_work_folder(const Repository *repository);

// The files of a revision; with an empty one, of the working copy (HEAD if bare).
Snapshot *repository_snapshot(Arena *arena, Repository *repository, Str revision, Error *error);

// `repository` may be NULL for a patch.
bool change_find_ends(ChangeEnds *ends, Arena *arena, Repository *repository,
                      const ChangeRequest *request, Error *error);

// Fills in `change->files`, and sets the size limit of both snapshots.
bool change_compare(Change *change, const ChangeLimits *limits, Error *error);

// The latest `count` commits on the first-parent line of `revision`, newest first.
typedef VEC(Commit) CommitVec;
bool repository_first_parents(CommitVec *commits, Arena *arena, Repository *repository,
                              Str revision, size_t count, Error *error);

// "1.5.1": the libgit2 that is loaded.
Str repository_library_version(Arena *arena);
