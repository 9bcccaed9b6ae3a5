#include "engine/change/finder.h"

#include "engine/change/git/handle.h"

static const StoredCommit *look_up(const Finder *finder, Str revision, Error *why)
{
    Arena *arena = finder->arena;
    Repository *repository = finder->repository;
    if (revision.len == 0)
        return NULL;
    Str id = repository_resolve(arena, repository, revision, why);
    if (id.len == 0 && why->message.len == 0 && !str_starts_with(revision, S("HEAD")))
        id = repository_resolve(arena, repository, path_below(arena, repository->remote, revision),
                                why);
    if (id.len == 0)
        return NULL;
    StoredCommit *commit = NEW(arena, StoredCommit);
    ObjectFailure failure = object_read_commit(commit, arena, repository, id);
    if (failure == OBJECT_FINE)
        return commit;
    why->message = object_problem(arena, repository, id, failure);
    return NULL;
}

const StoredCommit *finder_look_up(const Finder *finder, Str revision)
{
    return look_up(finder, revision, &(Error){finder->arena});
}

// A name that can stand in a command unquoted; `HEAD~2` and the like cannot be fetched.
static bool is_fetchable_name(Str revision)
{
    for (size_t i = 0; i < revision.len; i++) {
        if (!char_is_word(revision.ptr[i]) && !strchr("./-+", revision.ptr[i]))
            return false;
    }
    return revision.len && !str_is(revision, "HEAD") && !str_contains(revision, S(".."));
}

Str finder_fetch_command(const Finder *finder, Str revision)
{
    Arena *arena = finder->arena;
    const char *remote = finder->repository->remote.ptr;
    Str fetch = str_format(arena, "git fetch %s%s",
                           finder->repository->is_shallow ? "--unshallow " : "", remote);
    if (!is_fetchable_name(revision))
        return fetch;
    if (object_id_from_hex(arena, revision).len)
        return str_format(arena, "%s %.*s", fetch.ptr, STR_ARG(revision));
    Str branch = str_without_prefix(revision, str_format(arena, "%s/", remote));
    return str_format(arena, "%s +%.*s:refs/remotes/%s/%.*s", fetch.ptr, STR_ARG(branch), remote,
                      STR_ARG(branch));
}

static void explain_absence(const Finder *finder, Str revision)
{
    Repository *repository = finder->repository;
    Str nearest = str_nearest(revision, repository_branch_names(finder->arena, repository));
    if (str_is(revision, "HEAD") && repository_is_unborn(repository))
        error_set(finder->error, "the current branch has no commit yet");
    else if (str_is(revision, "HEAD"))
        error_set(finder->error, "HEAD names a commit that is missing; run `git fsck`");
    else if (str_contains(revision, S("..")))
        error_set(finder->error, "`%.*s` is a range; give its ends as --base and --head",
                  STR_ARG(revision));
    else if (nearest.len)
        error_set(
            finder->error,
            "revision `%.*s` is not in this repository; did you mean `%.*s`? If not, run `%s`",
            STR_ARG(revision), STR_ARG(nearest), finder_fetch_command(finder, revision).ptr);
    else
        error_set(finder->error, "revision `%.*s` is not in this repository; run `%s`",
                  STR_ARG(revision), finder_fetch_command(finder, revision).ptr);
}

const StoredCommit *finder_require(const Finder *finder, Str revision)
{
    Error why = {finder->arena};
    const StoredCommit *commit = look_up(finder, revision, &why);
    if (!commit && why.message.len)
        error_set(finder->error, "%.*s", STR_ARG(why.message));
    else if (!commit)
        explain_absence(finder, revision);
    return commit;
}

Snapshot *finder_snapshot(const Finder *finder, const StoredCommit *commit)
{
    return store_snapshot(finder->store, commit ? commit->tree_id : (Str){0});
}

void finder_add_commit(const Finder *finder, const StoredCommit *commit)
{
    VEC_PUSH(finder->arena, &finder->change->commits, commit->commit);
    VEC_PUSH(finder->arena, &finder->change->history->trees, finder_snapshot(finder, commit));
}

void finder_remark(const Finder *finder, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Str remark = str_vformat(finder->arena, format, arguments);
    va_end(arguments);
    VEC_PUSH(finder->arena, &finder->change->remarks, remark);
}
