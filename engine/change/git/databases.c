#include "engine/change/git/databases.h"

#include <pthread.h>
#include <stdlib.h>

#include "engine/base/file.h"
#include "engine/base/path.h"
#include "engine/change/git/loose.h"
#include "engine/change/store.h"

enum {
    MAX_ALTERNATE_DEPTH = 5, // as in git
};

struct Databases {
    pthread_mutex_t lock;
    Arena *arena; // its own, as it is used under the lock from any thread
    Str folder;
    git_odb *own;
    VEC(git_odb *) idle;
};

// Also its alternates: libgit2 follows a relative alternate only from the repository's own list.
static void add_object_folder(git_odb *database, Arena *arena, Str objects, int depth)
{
    Str list = {0};
    Str line = {0};
    Error absent = {arena};
    loose_reader_add(arena, database, objects);
    if (depth > MAX_ALTERNATE_DEPTH
        || !file_read(&list, arena, path_below(arena, objects, S("info/alternates")), &absent))
        return;
    while (str_next_line(&line, &list)) {
        if (line.len == 0 || line.ptr[0] == '#')
            continue;
        bool is_relative = line.ptr[0] != '/';
        Str alternate = is_relative ? path_join(arena, objects, line) : str_copy(arena, line);
        if (is_relative && depth > 0)
            git_odb_add_disk_alternate(database, alternate.ptr);
        add_object_folder(database, arena, alternate, depth + 1);
    }
}

// A server's pre-receive hook finds the pushed objects through these.
static void add_alternates_from_environment(git_odb *database, Arena *arena)
{
    static const char *const names[] = {"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        StrVec folders = str_split(arena, str_from(getenv(names[i])), S(":"));
        FOR_EACH(folder, folders) {
            if (folder->len)
                git_odb_add_disk_alternate(database, str_copy(arena, *folder).ptr);
        }
    }
}

static void add_sources(git_odb *database, Arena *arena, Str folder)
{
    add_object_folder(database, arena, folder, 0);
    add_alternates_from_environment(database, arena);
}

Databases *databases_new(Arena *arena, git_odb *own, Str folder)
{
    add_sources(own, arena, folder);
    Databases *databases = NEW(arena, Databases);
    *databases = (Databases){.arena = arena_child(arena), .folder = folder, .own = own};
    pthread_mutex_init(&databases->lock, NULL);
    VEC_PUSH(databases->arena, &databases->idle, own);
    return databases;
}

static void close_database(void *database)
{
    git_odb_free(database);
}

// Sharing is only slower, so it serves if no other can be opened.
static git_odb *open_another(Databases *databases)
{
    git_odb *database = NULL;
    if (git_odb_open(&database, databases->folder.ptr) != 0)
        return databases->own;
    arena_defer(databases->arena, close_database, database);
    add_sources(database, databases->arena, databases->folder);
    return database;
}

git_odb *databases_take(Databases *databases)
{
    pthread_mutex_lock(&databases->lock);
    git_odb *database = databases->idle.count ? databases->idle.items[--databases->idle.count]
                                              : open_another(databases);
    pthread_mutex_unlock(&databases->lock);
    return database;
}

void databases_give_back(Databases *databases, git_odb *database)
{
    pthread_mutex_lock(&databases->lock);
    VEC_PUSH(databases->arena, &databases->idle, database);
    pthread_mutex_unlock(&databases->lock);
}
