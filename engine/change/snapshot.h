// The files of one revision, read on demand. Paths are relative to the repository's root.
#pragma once

#include "engine/base/str.h"

typedef struct Snapshot Snapshot;

enum {
    DEFAULT_FILE_SIZE_LIMIT = 8 * 1024 * 1024, // for the rules, which hold the real limit
};

typedef enum {
    BLOB_READ,
    BLOB_ABSENT,     // no such file; also a folder, a symbolic link or a submodule
    BLOB_TOO_LARGE,  // over the size limit
    BLOB_UNREADABLE, // it exists, but its content is missing or corrupt
} BlobStatus;

typedef struct {
    BlobStatus status;
    Str bytes;   // stays valid while the snapshot lives
    Str id;      // opaque; equal ids mean equal bytes, in any snapshot
    Str problem; // for a file that is too large or unreadable: the cause, as a sentence
} Blob;

// Each file is read once. Safe to call from several threads.
Blob snapshot_read(Snapshot *snapshot, Str path);

// Whether there is a file or folder at `path`. Reads no content.
bool snapshot_has(Snapshot *snapshot, Str path);

// The regular files that match any of the patterns (see path_match), sorted. Folders that no
// pattern can reach are not opened.
StrVec snapshot_find(Arena *arena, Snapshot *snapshot, StrVec patterns);

// The regular files directly in one folder, as sorted paths.
StrVec snapshot_list(Arena *arena, Snapshot *snapshot, Str folder);

// Not empty once a folder could not be read: then a search may have missed files, and no result
// can be trusted. It is a sentence that names the cause and the cure.
Str snapshot_problem(Snapshot *snapshot);

// Until this is called, the limit is DEFAULT_FILE_SIZE_LIMIT.
void snapshot_set_size_limit(Snapshot *snapshot, size_t bytes);

// True for a patch without its repository: only the lines of the hunks exist, at their own line
// numbers, with blank lines between them.
bool snapshot_is_partial(const Snapshot *snapshot);

// A snapshot in memory: `under` (NULL for none) with files put over it or taken out.
Snapshot *snapshot_overlay(Arena *arena, Snapshot *under);
void snapshot_put(Snapshot *overlay, Str path, Str bytes);
void snapshot_remove(Snapshot *overlay, Str path);
