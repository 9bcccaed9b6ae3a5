// Snapshots that are edited in memory. The folders on the way to an edit are copied; the rest stay
// shared with the snapshot below. Editing is for one thread.
#include "engine/change/store.h"

Snapshot *snapshot_overlay(Arena *arena, Snapshot *under)
{
    if (!under)
        return store_snapshot(store_new(arena, NULL), (Str){0});
    Snapshot *overlay = NEW(arena, Snapshot);
    *overlay = *under;
    overlay->root.folder = store_open(under->store, &under->root);
    return overlay;
}

// Makes `entry` a folder that only this overlay uses.
static Folder *own_folder(Snapshot *overlay, Entry *entry)
{
    Arena *arena = overlay->store->arena;
    Folder *shared = entry_is_folder(entry) ? store_open(overlay->store, entry) : NULL;
    if (shared && shared->owner == overlay)
        return shared;
    Folder *copy = NEW(arena, Folder);
    copy->owner = overlay;
    if (shared) {
        copy->problem = shared->problem;
        FOR_EACH(child, shared->entries)
            VEC_PUSH(arena, &copy->entries, *child);
    }
    *entry = (Entry){.name = entry->name, .mode = MODE_FOLDER, .folder = copy};
    return copy;
}

static Entry *find_or_insert(Arena *arena, Folder *folder, Str name)
{
    Entry *found = folder_find(folder, name);
    if (found)
        return found;
    size_t position = folder_position(folder, name);
    VEC_PUSH(arena, &folder->entries, (Entry){0});
    Entry *slot = &folder->entries.items[position];
    memmove(slot + 1, slot, (folder->entries.count - 1 - position) * sizeof *slot);
    *slot = (Entry){.name = str_copy(arena, name)};
    return slot;
}

void snapshot_put_entry(Snapshot *overlay, Str path, Entry entry)
{
    Entry *slot = &overlay->root;
    bool has_more = true;
    while (has_more) {
        Str name = {0};
        has_more = str_cut(&name, &path, path, S("/"));
        slot = find_or_insert(overlay->store->arena, own_folder(overlay, slot), name);
    }
    entry.name = slot->name;
    *slot = entry;
}

void snapshot_put(Snapshot *overlay, Str path, Str bytes)
{
    const Entry *old = snapshot_entry(overlay, path);
    Entry entry = store_entry_from_bytes(overlay->store, bytes);
    if (entry_is_file(old))
        entry.mode = old->mode;
    snapshot_put_entry(overlay, path, entry);
}

// As in git, a folder goes with its last file.
static void remove_below(Snapshot *overlay, Entry *parent, Str path)
{
    Folder *folder = own_folder(overlay, parent);
    Str name = {0};
    bool has_more = str_cut(&name, &path, path, S("/"));
    Entry *entry = folder_find(folder, name);
    if (!entry)
        return;
    if (has_more) {
        remove_below(overlay, entry, path);
        if (entry->folder->entries.count)
            return;
    }
    size_t following = (size_t)(&VEC_LAST(folder->entries) - entry);
    memmove(entry, entry + 1, following * sizeof *entry);
    folder->entries.count--;
}

void snapshot_remove(Snapshot *overlay, Str path)
{
    if (snapshot_has(overlay, path))
        remove_below(overlay, &overlay->root, path);
}
