// What is under review: two snapshots, the files that differ, and the commits between them.
#pragma once

#include "engine/change/snapshot.h"

typedef enum {
    FILE_ADDED,
    FILE_MODIFIED,
    FILE_RENAMED, // and perhaps modified
    FILE_DELETED,
} FileChange;

// A run of changed lines, with no context. Lines count from one. On a side that has no lines, the
// start is the line that follows the gap.
typedef struct {
    uint32_t old_start;
    uint32_t old_count;
    uint32_t new_start;
    uint32_t new_count;
} Hunk;

typedef struct {
    FileChange kind;
    Str path;        // in the head; for a deleted file, in the base
    Str old_path;    // in the base; empty for an added file
    bool is_link;    // a symbolic link or a submodule: it has no lines
    Str problem;     // why its lines could not be compared (too large, missing), or empty
    VEC(Hunk) hunks; // in order
    size_t added_lines;
    size_t deleted_lines;
} ChangedFile;

typedef struct {
    Str id; // full hexadecimal; empty if a patch does not give it
    Str subject;
    Str message;     // whole, the subject included
    int author_year; // in the author's own time zone; zero if unknown
    bool is_merge;
} Commit;

typedef struct ChangeHistory ChangeHistory;

typedef struct {
    Snapshot *base;
    Snapshot *head;
    Str base_name;          // as the user would say it: `develop`; empty for a whole tree
    Str base_id;            // commit ids, or empty
    Str head_id;            //
    VEC(ChangedFile) files; // sorted by path
    VEC(const ChangedFile *) old_files; // those of them that the base has
    VEC(Commit) commits;                // oldest first; CI's temporary merge commit is left out
    StrVec remarks;         // what the reader should know: a limit that was reached, a missing tip
    ChangeHistory *history; // private to change/
} Change;

typedef struct {
    size_t file_size;    // bytes
    size_t rename_pairs; // comparisons spent on pairing edited files
} ChangeLimits;

// The change between any two snapshots, with no commits. A NULL base makes every file new.
Change *change_between(Arena *arena, Snapshot *base, Snapshot *head, const ChangeLimits *limits);

// By head path, and by base path. NULL if the file is unchanged.
const ChangedFile *change_file(const Change *change, Str path);
const ChangedFile *change_file_by_old_path(const Change *change, Str old_path);

// The commit of the change that adds the file; NULL if it is not committed yet or unknown.
const Commit *change_commit_adding(const Change *change, const ChangedFile *file);

// Where a line is on the other side; zero if it was added, or deleted. A NULL file is unchanged.
uint32_t changed_file_old_line(const ChangedFile *file, uint32_t new_line);
uint32_t changed_file_new_line(const ChangedFile *file, uint32_t old_line);

// Whether any of these head lines is added, or lines were deleted between two of them.
bool changed_file_touches(const ChangedFile *file, uint32_t first_line, uint32_t last_line);
