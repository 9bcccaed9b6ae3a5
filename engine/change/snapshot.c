#include "engine/change/snapshot.h"

#include "engine/base/path.h"
#include "engine/change/store.h"

Entry *snapshot_entry(Snapshot *snapshot, Str path)
{
    Entry *entry = &snapshot->root;
    while (entry && path.len) {
        if (!entry_is_folder(entry))
            return NULL;
        const Folder *folder = store_open(snapshot->store, entry);
        if (folder->problem.len)
            return entry;
        Str name = {0};
        if (!str_cut(&name, &path, path, S("/")))
            path = (Str){0};
        entry = folder_find(folder, name);
    }
    return entry;
}

Blob snapshot_read(Snapshot *snapshot, Str path)
{
    Entry *entry = snapshot_entry(snapshot, path);
    if (entry_is_file(entry))
        return store_read(snapshot->store, entry, snapshot->size_limit);
    Str problem = entry_is_folder(entry) ? store_open(snapshot->store, entry)->problem : (Str){0};
    return (Blob){.status = problem.len ? BLOB_UNREADABLE : BLOB_ABSENT, .problem = problem};
}

bool snapshot_has(Snapshot *snapshot, Str path)
{
    return snapshot_entry(snapshot, path) != NULL;
}

typedef struct {
    Arena *arena;
    Store *store;
    StrVec found;
} Search;

typedef struct {
    Str text;
    PathEnds ends;
} Pattern;

typedef VEC(Pattern) PatternVec;

static bool matches_any(PatternVec patterns, Str path)
{
    PathEnds ends = path_ends(path);
    FOR_EACH(pattern, patterns) {
        if (path_ends_cover(ends, pattern->ends) && path_match(pattern->text, path))
            return true;
    }
    return false;
}

static PatternVec patterns_reaching(Arena *arena, PatternVec patterns, Str folder)
{
    PatternVec reaching = {0};
    FOR_EACH(pattern, patterns) {
        if (path_may_match_below(pattern->text, folder))
            VEC_PUSH(arena, &reaching, *pattern);
    }
    return reaching;
}

static void search_folder(Search *search, Entry *folder, Str path, PatternVec patterns, int depth)
{
    if (patterns.count == 0 || depth > MAX_FOLDER_DEPTH)
        return;
    Folder *opened = store_open(search->store, folder);
    FOR_EACH(entry, opened->entries) {
        Str below = path_below(search->arena, path, entry->name);
        if (entry_is_folder(entry))
            search_folder(search, entry, below, patterns_reaching(search->arena, patterns, below),
                          depth + 1);
        else if (entry_is_file(entry) && matches_any(patterns, below))
            VEC_PUSH(search->arena, &search->found, below);
    }
}

StrVec snapshot_find(Arena *arena, Snapshot *snapshot, StrVec patterns)
{
    Search search = {arena, snapshot->store};
    PatternVec prepared = {0};
    FOR_EACH(pattern, patterns)
        VEC_PUSH(arena, &prepared, (Pattern){*pattern, path_pattern_ends(*pattern)});
    search_folder(&search, &snapshot->root, S(""), prepared, 0);
    strvec_sort(&search.found);
    return search.found;
}

StrVec snapshot_list(Arena *arena, Snapshot *snapshot, Str folder)
{
    StrVec paths = {0};
    folder = str_without_suffix(folder, S("/"));
    Entry *entry = snapshot_entry(snapshot, folder);
    if (!entry_is_folder(entry))
        return paths;
    Folder *opened = store_open(snapshot->store, entry);
    FOR_EACH(child, opened->entries) {
        if (entry_is_file(child))
            VEC_PUSH(arena, &paths, path_below(arena, folder, child->name));
    }
    return paths;
}

Str snapshot_problem(Snapshot *snapshot)
{
    pthread_mutex_lock(&snapshot->store->lock);
    Str problem = snapshot->store->problem;
    pthread_mutex_unlock(&snapshot->store->lock);
    return problem;
}

void snapshot_set_size_limit(Snapshot *snapshot, size_t bytes)
{
    snapshot->size_limit = bytes;
}

bool snapshot_is_partial(const Snapshot *snapshot)
{
    return snapshot->is_partial;
}
