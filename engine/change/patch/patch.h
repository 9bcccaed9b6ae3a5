// Private to change/: a patch as data, whichever tool wrote it.
#pragma once

#include "engine/change/store.h"

typedef struct {
    char sign; // ' ', '-' or '+'
    Str text;  // without its LF
    bool lacks_newline;
} PatchLine;

typedef struct {
    Hunk range; // context included
    VEC(PatchLine) lines;
} PatchHunk;

typedef struct {
    Str old_path;      // empty for a new file
    Str new_path;      // empty for a deleted one
    Str old_id;        // hexadecimal and perhaps abbreviated; empty if not given
    Str new_id;        //
    FileMode old_mode; // zero if not given
    FileMode new_mode; //
    bool is_copy;
    bool is_binary;
    VEC(PatchHunk) hunks;
} FilePatch;

// File patches that all start from the same tree.
typedef struct {
    Commit commit; // with an empty message for a plain diff
    VEC(FilePatch) files;
} PatchStep;

typedef struct {
    VEC(PatchStep) steps; // in the order of the text
    bool is_log;          // from `git log -p`, which usually puts the newest first
    bool lost_line_ends;  // every line ended in CRLF, so the files' own line ends are unknown
    StrVec left_out;      // the `Only in` lines of `diff -r`
} Patch;

// The text must outlive the patch.
bool patch_parse(Patch *patch, Arena *arena, Str text, Error *error);

// The commit described by the text above a diff: mail headers, `git show`, or a forge's web page.
Commit patch_commit_from_preamble(Arena *arena, Str preamble);
bool patch_line_starts_commit(Str line);

// Takes off git's quotes and escapes, if it has them.
Str patch_unquote(Arena *arena, Str name);

// Reads the two names that follow `diff --git`. They stay empty if they cannot be told apart.
void patch_paths_from_git_header(FilePatch *file, Arena *arena, Str names);

// Reads what follows `---` and `+++`. `old_prefix` and `new_prefix` remember the folders that
// earlier files of the patch had in front.
typedef struct {
    Str old_prefix;
    Str new_prefix;
} PathPrefixes;
void patch_paths_from_markers(FilePatch *file, Arena *arena, PathPrefixes *prefixes, Str old_marker,
                              Str new_marker);
bool patch_marker_means_absent(Str marker);

// With `is_exact`, hunks must fit at their own line numbers and blob ids must match.
Snapshot *patch_apply(Arena *arena, const Patch *patch, Snapshot *base, bool is_exact,
                      Error *error);

// The patch that undoes this one.
Patch patch_reversed(Arena *arena, const Patch *patch);

// Sets both snapshots of `change` from the hunks alone.
bool patch_sketch(Change *change, Store *store, const Patch *patch, Error *error);

bool file_patch_is_link(const FilePatch *file);

// The entry for a file whose content the patch does not show: a link, or a binary file.
Entry file_patch_opaque_entry(Store *store, const FilePatch *file, bool is_new_side);
