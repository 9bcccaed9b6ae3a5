#include "engine/change/repository.h"

#include "engine/base/path.h"
#include "engine/change/finder.h"
#include "engine/change/git/handle.h"
#include "engine/change/git/index.h"
#include "engine/change/git/working_copy.h"

// The first parent; NULL for a root commit.
static bool find_parent(const StoredCommit **parent, const Finder *finder,
                        const StoredCommit *commit)
{
    *parent = NULL;
    if (commit->parent_ids.count == 0)
        return true;
    Str id = commit->parent_ids.items[0];
    StoredCommit *found = NEW(finder->arena, StoredCommit);
    ObjectFailure failure = object_read_commit(found, finder->arena, finder->repository, id);
    if (failure == OBJECT_MISSING && finder->repository->is_shallow)
        return error_set(finder->error, "this shallow clone lacks the parent of %.*s; run `%s`",
                         SHORT_ID_LENGTH, commit->commit.id.ptr,
                         finder_fetch_command(finder, S("")).ptr);
    if (failure != OBJECT_FINE)
        return error_set(finder->error, "%s",
                         object_problem(finder->arena, finder->repository, id, failure).ptr);
    *parent = found;
    return true;
}

static Str or_head(Str revision)
{
    return revision.len ? revision : S("HEAD");
}

static bool commit_find_ends(const Finder *finder)
{
    Change *change = finder->change;
    const StoredCommit *commit = finder_require(finder, or_head(finder->request->head));
    const StoredCommit *parent = NULL;
    if (!commit || !find_parent(&parent, finder, commit))
        return false;
    change->base = finder_snapshot(finder, parent);
    change->head = finder_snapshot(finder, commit);
    change->head_id = commit->commit.id;
    finder->ends->policy = change->base;
    if (parent) {
        change->base_id = parent->commit.id;
        change->base_name = str_slice(parent->commit.id, 0, SHORT_ID_LENGTH);
    }
    if (!parent || !commit->commit.is_merge) {
        finder_add_commit(finder, commit);
        return true;
    }
    // A merge brings in the commits of its branch.
    Fork fork;
    if (!fork_find(&fork, finder->arena, finder->repository, parent->id, commit->id, finder->error))
        return false;
    FOR_EACH(merged, fork.commits)
        finder_add_commit(finder, *merged);
    return true;
}

static bool find_local_base(const Finder *finder)
{
    if (finder->request->base.len)
        return branch_find_ends(finder);
    const StoredCommit *head = NULL;
    if (!repository_is_unborn(finder->repository)) {
        head = finder_require(finder, S("HEAD"));
        if (!head)
            return false;
        finder->change->base_id = head->commit.id;
    }
    finder->change->base = finder_snapshot(finder, head);
    finder->change->base_name = S("HEAD");
    return true;
}

static bool local_find_ends(const Finder *finder)
{
    if (finder->repository->work_folder.len == 0)
        return error_set(finder->error, "a bare repository has no index and no working copy");
    bool is_staged = finder->request->source == SOURCE_STAGED;
    Snapshot *index = find_local_base(finder) ? index_snapshot(finder->store, finder->error) : NULL;
    if (!index)
        return false;
    finder->ends->policy = working_copy_snapshot(index);
    finder->change->head = is_staged ? index_as_staged(index, finder->error) : finder->ends->policy;
    finder->change->head_id = (Str){0};
    return finder->change->head != NULL;
}

static Snapshot *find_tree(const Finder *finder, Str revision)
{
    if (revision.len == 0 && finder->repository->work_folder.len) {
        Snapshot *index = index_snapshot(finder->store, finder->error);
        return index ? working_copy_snapshot(index) : NULL;
    }
    const StoredCommit *commit = finder_require(finder, or_head(revision));
    if (commit && finder->change)
        finder->change->head_id = commit->commit.id;
    return commit ? finder_snapshot(finder, commit) : NULL;
}

static bool tree_find_ends(const Finder *finder)
{
    Change *change = finder->change;
    change->base = finder_snapshot(finder, NULL);
    change->head = find_tree(finder, finder->request->head);
    finder->ends->policy = change->head;
    if (!change->head)
        return false;
    StrVec paths = finder->request->paths;
    FOR_EACH(given, paths) {
        Str path = path_join(finder->arena, S(""), *given);
        if (!snapshot_has(change->head, path))
            return error_set(finder->error, "%.*s is not in the repository", STR_ARG(*given));
        VEC_PUSH(finder->arena, &change->history->paths, path);
    }
    return true;
}

static bool find_ends(const Finder *finder)
{
    if (finder->request->source == SOURCE_PATCH)
        return patch_find_ends(finder);
    if (!finder->repository)
        return error_set(finder->error, "not in a git repository");
    switch (finder->request->source) {
    case SOURCE_COMMIT:
        return commit_find_ends(finder);
    case SOURCE_STAGED:
    case SOURCE_WORKTREE:
        return local_find_ends(finder);
    case SOURCE_TREE:
        return tree_find_ends(finder);
    default:
        return branch_find_ends(finder);
    }
}

bool change_find_ends(ChangeEnds *ends, Arena *arena, Repository *repository,
                      const ChangeRequest *request, Error *error)
{
    *ends = (ChangeEnds){.change = change_new(arena)};
    Store *store = store_new(arena, repository);
    Finder finder = {arena, repository, store, request, ends, ends->change, error};
    if (!find_ends(&finder))
        return false;
    if (request->policy.len == 0)
        return true;
    if (!repository)
        return error_set(error, "the configuration cannot come from `%.*s` outside a repository",
                         STR_ARG(request->policy));
    const StoredCommit *policy = finder_require(&finder, request->policy);
    ends->policy = finder_snapshot(&finder, policy);
    return policy != NULL;
}

Snapshot *repository_snapshot(Arena *arena, Repository *repository, Str revision, Error *error)
{
    Finder finder = {arena, repository, store_new(arena, repository), .error = error};
    return find_tree(&finder, revision);
}

bool repository_first_parents(CommitVec *commits, Arena *arena, Repository *repository,
                              Str revision, size_t count, Error *error)
{
    *commits = (CommitVec){0};
    Finder finder = {arena, repository, .error = error};
    const StoredCommit *commit = finder_require(&finder, or_head(revision));
    if (!commit)
        return false;
    while (commit && commits->count < count) {
        const StoredCommit *parent = NULL;
        // At the edge of a shallow clone is a commit that cannot be reviewed.
        if (!find_parent(&parent, &finder, commit))
            return repository->is_shallow && commits->count > 0;
        VEC_PUSH(arena, commits, commit->commit);
        commit = parent;
    }
    return true;
}
