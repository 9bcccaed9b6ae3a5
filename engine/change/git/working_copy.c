#include "engine/change/git/working_copy.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/base/file.h"
#include "engine/change/git/handle.h"
#include "engine/change/git/index.h"

typedef struct {
    Store *store;
    Str path; // absolute
    int descriptor;
    Folder *folder;
} Listing;

Snapshot *working_copy_snapshot(Snapshot *index)
{
    Snapshot *snapshot = store_snapshot(index->store, (Str){0});
    snapshot->root = (Entry){
        .mode = MODE_FOLDER,
        .disk_path = index->store->repository->work_folder.ptr,
        .tracked = &index->root,
    };
    return snapshot;
}

static const char *relative_path(const Store *store, const char *disk_path)
{
    return disk_path + store->repository->work_folder.len + 1;
}

static bool is_untouched(const Entry *tracked, const struct stat *status)
{
    const IndexStat *known = tracked->stat;
    if (!known || known->is_conflicted || known->is_intended)
        return false;
    return known->is_assumed
           || (!known->is_racy && known->size == (uint32_t)status->st_size
               && known->changed_seconds == (uint32_t)status->st_ctime
               && known->modified_seconds == (uint32_t)status->st_mtime
               && known->modified_nanoseconds == (uint32_t)status->st_mtim.tv_nsec);
}

static bool is_ignored(const Store *store, const Entry *entry)
{
    int ignored = 0;
    git_ignore_path_is_ignored(&ignored, store->repository->git,
                               relative_path(store, entry->disk_path));
    return ignored;
}

static bool is_other_repository(const Store *store, const Entry *entry)
{
    return entry_is_folder(entry)
           && access(path_below(store->arena, str_from(entry->disk_path), S(".git")).ptr, F_OK)
                  == 0;
}

static void read_link(const Listing *listing, Entry *entry)
{
    char target[PATH_MAX];
    ssize_t length = readlink(entry->disk_path, target, sizeof target);
    entry->id =
        object_id_of_bytes(listing->store->arena, (Str){target, length > 0 ? (size_t)length : 0});
    entry->disk_path = NULL;
}

// False for what git would not add.
static bool describe(Entry *entry, const Listing *listing, const struct stat *status)
{
    const Entry *tracked = entry->tracked;
    if (!S_ISREG(status->st_mode) && !S_ISDIR(status->st_mode) && !S_ISLNK(status->st_mode))
        return false;
    entry->mode = mode_from_bits(status->st_mode);
    if (!listing->store->repository->trusts_executable_bit && entry_is_file(entry)
        && entry_is_file(tracked))
        entry->mode = tracked->mode;
    if (tracked
        && (entry_is_folder(entry) ? tracked->mode == MODE_SUBMODULE
                                   : is_untouched(tracked, status))) {
        *entry = *tracked;
        return true;
    }
    entry->disk_path = path_below(listing->store->arena, listing->path, entry->name).ptr;
    if (!tracked
        && (is_ignored(listing->store, entry) || is_other_repository(listing->store, entry)))
        return false;
    if (entry->mode == MODE_SYMLINK)
        read_link(listing, entry);
    return true;
}

static void add_present(const Listing *listing, DIR *stream, const Folder *tracked)
{
    Arena *arena = listing->store->arena;
    for (const struct dirent *next = readdir(stream); next; next = readdir(stream)) {
        Str name = str_from(next->d_name);
        struct stat status;
        if (!path_is_plain(name)
            || fstatat(listing->descriptor, name.ptr, &status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        Entry entry = {.name = str_copy(arena, name), .tracked = folder_find(tracked, name)};
        if (describe(&entry, listing, &status))
            VEC_PUSH(arena, &listing->folder->entries, entry);
    }
}

// What a sparse checkout leaves out is absent from the disk, yet not deleted.
static bool keep_skipped(Entry *kept, Arena *arena, const Entry *tracked)
{
    *kept = *tracked;
    if (tracked->stat || tracked->id.len)
        return !tracked->stat || tracked->stat->is_skipped;
    kept->folder = NEW(arena, Folder);
    FOR_EACH(child, tracked->folder->entries) {
        Entry entry;
        if (keep_skipped(&entry, arena, child))
            VEC_PUSH(arena, &kept->folder->entries, entry);
    }
    return kept->folder->entries.count > 0;
}

static void add_skipped(Arena *arena, Folder *folder, Folder tracked)
{
    const Folder present = *folder;
    FOR_EACH(child, tracked.entries) {
        Entry entry;
        if (!folder_find(&present, child->name) && keep_skipped(&entry, arena, child))
            VEC_PUSH(arena, &folder->entries, entry);
    }
    folder_sort(folder);
}

Folder *working_copy_read_folder(Store *store, const char *disk_path, const Folder *tracked)
{
    Folder *folder = NEW(store->arena, Folder);
    DIR *stream = opendir(disk_path);
    if (!stream) {
        // Like git, pass over an untracked folder that is closed to this user.
        if (tracked)
            folder->problem = str_format(store->arena, "cannot list %s: %m", disk_path);
        return folder;
    }
    Listing listing = {store, str_from(disk_path), dirfd(stream), folder};
    add_present(&listing, stream, tracked);
    closedir(stream);
    folder_sort(folder);
    if (tracked)
        add_skipped(store->arena, folder, *tracked);
    return folder;
}

// As `git add` would store it. Only libgit2's built-in filters exist, so nothing is executed.
static Str with_line_ends_converted(Store *store, const Entry *file, Str bytes)
{
    if (!str_contains(bytes, S("\r\n")))
        return bytes;
    if (entry_is_file(file->tracked)) {
        Object stored = object_read_blob(store->repository, file->tracked->id, 2 * bytes.len);
        if (str_contains(object_keep(store->arena, &stored), S("\r\n")))
            return bytes;
    }
    git_filter_list *filters = NULL;
    git_buf converted = {0};
    int code = git_filter_list_load(&filters, store->repository->git, NULL,
                                    relative_path(store, file->disk_path), GIT_FILTER_TO_ODB,
                                    GIT_FILTER_ALLOW_UNSAFE);
    if (code == 0 && filters
        && git_filter_list_apply_to_buffer(&converted, filters, bytes.ptr, bytes.len) == 0)
        bytes = str_copy(store->arena, (Str){converted.ptr, converted.size});
    git_buf_dispose(&converted);
    git_filter_list_free(filters);
    return bytes;
}

void working_copy_read_file(Store *store, Entry *file, size_t size_limit)
{
    Content *content = file->content;
    struct stat status;
    if (stat(file->disk_path, &status) == 0 && (size_t)status.st_size > size_limit) {
        git_oid oid;
        content->size = (size_t)status.st_size;
        if (git_odb_hashfile(&oid, file->disk_path, GIT_OBJECT_BLOB) == 0)
            file->id = id_from_oid(store->arena, &oid);
        return;
    }
    Error error = {store->arena};
    Str bytes = {0};
    if (!file_read(&bytes, store->arena, str_from(file->disk_path), &error)) {
        content->problem = error.message;
        return;
    }
    bytes = with_line_ends_converted(store, file, bytes);
    *content = (Content){bytes, bytes.len, .is_loaded = true};
    file->id = object_id_of_bytes(store->arena, bytes);
}
