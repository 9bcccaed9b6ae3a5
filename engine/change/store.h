// Private to change/: the trees behind snapshots, loaded on demand from git, disk or memory.
#pragma once

#include <pthread.h>

#include "engine/base/map.h"
#include "engine/change/repository.h"

// As git writes them.
typedef enum {
    MODE_FOLDER = 0040000,
    MODE_FILE = 0100644,
    MODE_EXECUTABLE = 0100755,
    MODE_SYMLINK = 0120000,
    MODE_SUBMODULE = 0160000,
} FileMode;

enum {
    MAX_FOLDER_DEPTH = 512,
};

typedef struct {
    Str bytes;
    size_t size; // known even if the file was too large to load
    bool is_loaded;
    bool is_withheld; // a patch or a filtered copy leaves it out, and no fetch would bring it
    Str problem;
} Content;

typedef struct Folder Folder;
typedef struct IndexStat IndexStat;

typedef struct Entry {
    Str name;
    FileMode mode;
    Str id; // git's, in binary; empty for a folder that git has not stored or an unread file
    Folder *folder;              // NULL until it is opened
    Content *content;            // NULL until it is read
    const char *disk_path;       // set if it is to be read from the working copy
    const struct Entry *tracked; // for one on disk: the index's entry at the same path
    const IndexStat *stat;       // for one in the index
} Entry;

struct Folder {
    VEC(Entry) entries;    // sorted by name
    const Snapshot *owner; // the overlay that may edit it in place
    Str problem;
};

// Shared by the snapshots of one change, so that what they have in common is read once.
typedef struct {
    pthread_mutex_t lock; // guards the store and all of its entries
    Arena *arena;
    Repository *repository; // may be NULL
    Map folders;            // by id
    Map contents;           // by id
    Str problem;            // of the first folder that could not be read
} Store;

struct Snapshot {
    Store *store;
    Entry root;
    size_t size_limit;
    bool is_partial;
};

Store *store_new(Arena *arena, Repository *repository);

// An empty `tree_id` gives an empty snapshot.
Snapshot *store_snapshot(Store *store, Str tree_id);

// These take the lock.
Folder *store_open(Store *store, Entry *folder);
Blob store_read(Store *store, Entry *file, size_t size_limit);

FileMode mode_from_bits(uint32_t bits);
bool entry_is_file(const Entry *entry);
bool entry_is_folder(const Entry *entry);

// The entry with this name, or NULL. `folder` may be NULL.
Entry *folder_find(const Folder *folder, Str name);
void folder_sort(Folder *folder);

// Where an entry with this name is, or belongs.
size_t folder_position(const Folder *folder, Str name);

// NULL if there is nothing at `path`. Below a folder that cannot be read, it is that folder.
Entry *snapshot_entry(Snapshot *snapshot, Str path);

// Puts a copy of `entry` at `path`; its name is taken from the path.
void snapshot_put_entry(Snapshot *overlay, Str path, Entry entry);

// A file that holds a copy of `bytes`.
Entry store_entry_from_bytes(Store *store, Str bytes);

// `folder/name`, with neither part interpreted.
Str path_below(Arena *arena, Str folder, Str name);

// Whether every name in the path could be checked out: none is empty, `.`, `..` or `.git`.
bool path_is_plain(Str path);
