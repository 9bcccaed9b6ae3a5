// Private to change/: git's object database, read through libgit2. Ids are binary.
#pragma once

#include "engine/change/store.h"

enum {
    ID_SIZE = 20,
    HEX_ID_LENGTH = 2 * ID_SIZE,
    SHORT_ID_LENGTH = 12,
};

typedef enum {
    OBJECT_FINE,
    OBJECT_MISSING,
    OBJECT_CORRUPT,
} ObjectFailure;

typedef struct {
    void *handle; // NULL if it failed or was over the size limit
    size_t size;
    ObjectFailure failure;
} Object;

typedef struct {
    Str id;
    Str tree_id;
    StrVec parent_ids;
    int64_t time; // of committing
    Commit commit;
} StoredCommit;

// What libgit2 last complained of on this thread.
const char *library_error(void);

// Safe to call from several threads. The result goes to object_keep or object_free.
Object object_read_blob(Repository *repository, Str id, size_t size_limit);
Str object_keep(Arena *arena, const Object *object);
void object_free(const Object *object);

// Never NULL: a failure is the folder's `problem`.
Folder *object_read_tree(Arena *arena, Repository *repository, Str id);

// The parents are those that the commit names, whether or not they were fetched.
ObjectFailure object_read_commit(StoredCommit *commit, Arena *arena, Repository *repository,
                                 Str id);

// What is wrong with the object, and the command that mends it.
Str object_problem(Arena *arena, Repository *repository, Str id, ObjectFailure failure);

Str object_id_of_bytes(Arena *arena, Str bytes);
Str object_id_to_hex(Arena *arena, Str id);

// Empty unless `hex` is a whole id.
Str object_id_from_hex(Arena *arena, Str hex);
