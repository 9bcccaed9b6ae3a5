#include "engine/change/store.h"

#include <sys/stat.h>

#include "engine/change/git/handle.h"
#include "engine/change/git/working_copy.h"

static void destroy_lock(void *lock)
{
    pthread_mutex_destroy(lock);
}

Store *store_new(Arena *arena, Repository *repository)
{
    repository_start_library();
    Store *store = NEW(arena, Store);
    store->arena = arena_child(arena);
    store->repository = repository;
    pthread_mutex_init(&store->lock, NULL);
    arena_defer(arena, destroy_lock, &store->lock);
    return store;
}

Snapshot *store_snapshot(Store *store, Str tree_id)
{
    pthread_mutex_lock(&store->lock);
    Snapshot *snapshot = NEW(store->arena, Snapshot);
    snapshot->store = store;
    snapshot->size_limit = DEFAULT_FILE_SIZE_LIMIT;
    snapshot->root = (Entry){.mode = MODE_FOLDER, .id = str_copy(store->arena, tree_id)};
    if (tree_id.len == 0)
        snapshot->root.folder = NEW(store->arena, Folder);
    pthread_mutex_unlock(&store->lock);
    return snapshot;
}

FileMode mode_from_bits(uint32_t bits)
{
    if (S_ISDIR(bits))
        return MODE_FOLDER;
    if (S_ISLNK(bits))
        return MODE_SYMLINK;
    if (S_ISREG(bits))
        return bits & S_IXUSR ? MODE_EXECUTABLE : MODE_FILE;
    return MODE_SUBMODULE;
}

bool entry_is_file(const Entry *entry)
{
    return entry && (entry->mode == MODE_FILE || entry->mode == MODE_EXECUTABLE);
}

bool entry_is_folder(const Entry *entry)
{
    return entry && entry->mode == MODE_FOLDER;
}

size_t folder_position(const Folder *folder, Str name)
{
    size_t low = 0;
    size_t high = folder->entries.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (str_compare(folder->entries.items[middle].name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

Entry *folder_find(const Folder *folder, Str name)
{
    if (!folder)
        return NULL;
    size_t position = folder_position(folder, name);
    if (position == folder->entries.count || !str_eq(folder->entries.items[position].name, name))
        return NULL;
    return &folder->entries.items[position];
}

static int compare_names(const void *a, const void *b)
{
    return str_compare(((const Entry *)a)->name, ((const Entry *)b)->name);
}

void folder_sort(Folder *folder)
{
    for (size_t i = 1; i < folder->entries.count; i++) {
        if (compare_names(&folder->entries.items[i - 1], &folder->entries.items[i]) > 0) {
            VEC_SORT(&folder->entries, compare_names);
            return;
        }
    }
}

static Folder *stored_folder(Store *store, Str id)
{
    Folder *folder = map_get(&store->folders, id);
    if (!folder) {
        folder = object_read_tree(store->arena, store->repository, id);
        map_put(store->arena, &store->folders, id, folder);
    }
    return folder;
}

static Folder *open_locked(Store *store, Entry *entry)
{
    if (entry->folder)
        return entry->folder;
    if (entry->disk_path) {
        Entry *tracked = (Entry *)entry->tracked;
        const Folder *index = entry_is_folder(tracked) ? open_locked(store, tracked) : NULL;
        entry->folder = working_copy_read_folder(store, entry->disk_path, index);
    } else {
        entry->folder = stored_folder(store, entry->id);
    }
    if (store->problem.len == 0)
        store->problem = entry->folder->problem;
    return entry->folder;
}

Folder *store_open(Store *store, Entry *folder)
{
    pthread_mutex_lock(&store->lock);
    Folder *opened = open_locked(store, folder);
    pthread_mutex_unlock(&store->lock);
    return opened;
}

static bool needs_loading(const Content *content, size_t size_limit)
{
    return !content->is_loaded && content->problem.len == 0 && content->size <= size_limit;
}

static Content *stored_content(Store *store, Str id)
{
    Content *content = map_get(&store->contents, id);
    if (!content) {
        content = NEW(store->arena, Content);
        map_put(store->arena, &store->contents, id, content);
    }
    return content;
}

// Inflating is the slow part, so other threads may use the store meanwhile.
static void load_object(Store *store, Entry *file, size_t size_limit)
{
    pthread_mutex_unlock(&store->lock);
    Object object = object_read_blob(store->repository, file->id, size_limit);
    pthread_mutex_lock(&store->lock);
    if (file->content->is_loaded) {
        object_free(&object);
        return;
    }
    *file->content = (Content){.size = object.size, .is_loaded = object.handle != NULL};
    file->content->bytes = object_keep(store->arena, &object);
    file->content->is_withheld = object.failure == OBJECT_MISSING && !store->repository->is_partial;
    if (object.failure != OBJECT_FINE)
        file->content->problem =
            object_problem(store->arena, store->repository, file->id, object.failure);
}

static Blob describe(Store *store, const Entry *file, size_t size_limit)
{
    const Content *content = file->content;
    if (content->problem.len)
        return (Blob){.status = BLOB_UNREADABLE, .id = file->id, .problem = content->problem};
    if (content->size <= size_limit)
        return (Blob){.status = BLOB_READ, .id = file->id, .bytes = content->bytes};
    Str problem = str_format(store->arena, "it has %zu bytes, over the limit of %zu (%s)",
                             content->size, size_limit, "limits.file_size");
    return (Blob){.status = BLOB_TOO_LARGE, .id = file->id, .problem = problem};
}

Blob store_read(Store *store, Entry *file, size_t size_limit)
{
    pthread_mutex_lock(&store->lock);
    if (!file->content)
        file->content =
            file->disk_path ? NEW(store->arena, Content) : stored_content(store, file->id);
    if (needs_loading(file->content, size_limit)) {
        if (file->disk_path)
            working_copy_read_file(store, file, size_limit);
        else
            load_object(store, file, size_limit);
    }
    Blob blob = describe(store, file, size_limit);
    pthread_mutex_unlock(&store->lock);
    return blob;
}

Entry store_entry_from_bytes(Store *store, Str bytes)
{
    pthread_mutex_lock(&store->lock);
    Entry entry = {.mode = MODE_FILE, .id = object_id_of_bytes(store->arena, bytes)};
    entry.content = NEW(store->arena, Content);
    *entry.content = (Content){str_copy(store->arena, bytes), bytes.len, .is_loaded = true};
    pthread_mutex_unlock(&store->lock);
    return entry;
}

Str path_below(Arena *arena, Str folder, Str name)
{
    if (folder.len == 0)
        return str_copy(arena, name);
    size_t length = folder.len + 1 + name.len;
    char *path = NEW_ARRAY(arena, char, length + 1);
    memcpy(path, folder.ptr, folder.len);
    path[folder.len] = '/';
    if (name.len)
        memcpy(path + folder.len + 1, name.ptr, name.len);
    return (Str){path, length};
}

bool path_is_plain(Str path)
{
    if (path.len == 0 || memchr(path.ptr, '\0', path.len))
        return false;
    for (size_t depth = 0; depth < MAX_FOLDER_DEPTH; depth++) {
        Str name = {0};
        bool has_more = str_cut(&name, &path, path, S("/"));
        if (name.len == 0 || str_is(name, ".") || str_is(name, "..")
            || str_eq_ignoring_case(name, S(".git")))
            return false;
        if (!has_more)
            return true;
    }
    return false;
}
