// Walks two trees side by side, never opening a folder whose id is the same in both.
#include "engine/change/difference.h"

enum {
    // A few trees that contain each other many times can name more files than any disk holds.
    MAX_COMPARED_ENTRIES = 2000000,
};

typedef struct {
    Arena *arena;
    Change *change;
    Error *error;
    DifferenceVec differences;
    size_t compared;
} Comparison;

static bool holds(Str folder, Str path)
{
    return folder.len == 0 || str_eq(folder, path)
           || (str_starts_with(path, folder) && path.ptr[folder.len] == '/');
}

static bool is_wanted(const Comparison *comparison, Str path)
{
    StrVec wanted = comparison->change->history->paths;
    FOR_EACH(one, wanted) {
        if (holds(*one, path) || holds(path, *one))
            return true;
    }
    return wanted.count == 0;
}

static bool is_known_same(const Entry *old, const Entry *new)
{
    return old && new && old->mode == new->mode
           && ((old->id.len && str_eq(old->id, new->id))
               || (old->folder && old->folder == new->folder));
}

static Blob read_side(Snapshot *snapshot, Entry *entry)
{
    if (!entry_is_file(entry))
        return (Blob){.status = BLOB_READ};
    return store_read(snapshot->store, entry, snapshot->size_limit);
}

// A file that becomes a link is a deleted file, and a link that becomes a file is a new one.
static void compare_leaves(Comparison *comparison, Str path, Entry *old, Entry *new)
{
    if (entry_is_file(old) != entry_is_file(new)) {
        old = entry_is_file(new) ? NULL : old;
        new = entry_is_file(old) ? NULL : new;
    }
    // A file on disk has no id until it is read.
    if (old && old->id.len == 0)
        read_side(comparison->change->base, old);
    if (new &&new->id.len == 0)
        read_side(comparison->change->head, new);
    if ((old || new) && !is_known_same(old, new))
        VEC_PUSH(comparison->arena, &comparison->differences, (Difference){path, path, old, new});
}

static bool compare_folders(Comparison *comparison, Str path, Entry *old, Entry *new, int depth);

static bool compare_entries(Comparison *comparison, Str folder, Entry *old, Entry *new, int depth)
{
    const Entry *either = old ? old : new;
    if (!either || is_known_same(old, new))
        return true;
    if (++comparison->compared > MAX_COMPARED_ENTRIES)
        return error_set(comparison->error, "the change has more than %d files and folders",
                         MAX_COMPARED_ENTRIES);
    Str path = path_below(comparison->arena, folder, either->name);
    if (!is_wanted(comparison, path))
        return true;
    bool was_folder = entry_is_folder(old);
    bool is_folder = entry_is_folder(new);
    compare_leaves(comparison, path, was_folder ? NULL : old, is_folder ? NULL : new);
    if (!was_folder && !is_folder)
        return true;
    return compare_folders(comparison, path, was_folder ? old : NULL, is_folder ? new : NULL,
                           depth + 1);
}

static Folder open_side(Snapshot *snapshot, Entry *folder)
{
    return folder ? *store_open(snapshot->store, folder) : (Folder){0};
}

static Entry *entry_at(const Folder *folder, size_t index)
{
    return index < folder->entries.count ? &folder->entries.items[index] : NULL;
}

static bool compare_folders(Comparison *comparison, Str path, Entry *old, Entry *new, int depth)
{
    if (depth > MAX_FOLDER_DEPTH)
        return error_set(comparison->error, "folders are nested more than %d deep",
                         MAX_FOLDER_DEPTH);
    Folder before = open_side(comparison->change->base, old);
    Folder after = open_side(comparison->change->head, new);
    Str problem = before.problem.len ? before.problem : after.problem;
    if (problem.len)
        return error_set(comparison->error, "cannot read %.*s/: %.*s",
                         STR_ARG(path.len ? path : S(".")), STR_ARG(problem));
    size_t i = 0;
    size_t j = 0;
    while (i < before.entries.count || j < after.entries.count) {
        Entry *left = entry_at(&before, i);
        Entry *right = entry_at(&after, j);
        int order = left && right ? str_compare(left->name, right->name) : 0;
        left = order > 0 ? NULL : left;
        right = order < 0 ? NULL : right;
        if (!compare_entries(comparison, path, left, right, depth))
            return false;
        i += left != NULL;
        j += right != NULL;
    }
    return true;
}

static ChangedFile describe(const Difference *difference)
{
    ChangedFile file = {.path = difference->new_path, .old_path = difference->old_path};
    file.is_link = !entry_is_file(difference->old) && !entry_is_file(difference->new);
    if (!difference->old) {
        file.kind = FILE_ADDED;
        file.old_path = (Str){0};
    } else if (!difference->new) {
        file.kind = FILE_DELETED;
    } else {
        file.kind = str_eq(file.path, file.old_path) ? FILE_MODIFIED : FILE_RENAMED;
    }
    return file;
}

static bool is_damaged(const Entry *entry, Blob blob)
{
    return entry && blob.status == BLOB_UNREADABLE && !entry->content->is_withheld;
}

static bool compare_lines(Comparison *comparison, const Difference *difference, ChangedFile *file)
{
    if (difference->old && difference->new
        && difference->new->id.len &&str_eq(difference->old->id, difference->new->id))
        return true;
    Blob old = read_side(comparison->change->base, difference->old);
    Blob new = read_side(comparison->change->head, difference->new);
    if (is_damaged(difference->old, old) || is_damaged(difference->new, new))
        return error_set(comparison->error, "cannot read %.*s: %.*s", STR_ARG(file->path),
                         STR_ARG(old.status == BLOB_UNREADABLE ? old.problem : new.problem));
    file->problem = new.problem.len ? new.problem : old.problem;
    const ChangedFile *stated = map_get(&comparison->change->history->stated_hunks, file->path);
    if (stated && str_eq(stated->old_path, file->old_path)) {
        file->hunks = stated->hunks;
        file->added_lines = stated->added_lines;
        file->deleted_lines = stated->deleted_lines;
        return true;
    }
    return file->problem.len || hunks_find(file, comparison->arena, old.bytes, new.bytes)
           || error_set(comparison->error, "cannot compare the lines of %.*s", STR_ARG(file->path));
}

static int compare_paths(const void *a, const void *b)
{
    return str_compare(((const ChangedFile *)a)->path, ((const ChangedFile *)b)->path);
}

bool change_compare(Change *change, const ChangeLimits *limits, Error *error)
{
    Comparison comparison = {change->history->arena, change, error};
    snapshot_set_size_limit(change->base, limits->file_size);
    snapshot_set_size_limit(change->head, limits->file_size);
    if (!compare_folders(&comparison, S(""), &change->base->root, &change->head->root, 0))
        return false;
    renames_pair(&comparison.differences, change, limits);
    FOR_EACH(difference, comparison.differences) {
        if (!difference->old && !difference->new)
            continue;
        ChangedFile file = describe(difference);
        if (!compare_lines(&comparison, difference, &file))
            return false;
        VEC_PUSH(comparison.arena, &change->files, file);
    }
    VEC_SORT(&change->files, compare_paths);
    FOR_EACH(file, change->files) {
        if (file->kind == FILE_ADDED)
            continue;
        map_put(comparison.arena, &change->history->by_old_path, file->old_path, file);
        VEC_PUSH(comparison.arena, &change->old_files, file);
    }
    return true;
}
