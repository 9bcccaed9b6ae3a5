// The ends of a patch: the tree that it applies to, if the repository has one, and the result.
#include "engine/change/finder.h"
#include "engine/change/git/handle.h"
#include "engine/change/git/index.h"
#include "engine/change/git/working_copy.h"
#include "engine/change/patch/patch.h"

// A tree that the patch may apply to, or may already be applied in.
typedef struct {
    Str name;
    Str id;
    Snapshot *tree;
} Candidate;

typedef VEC(Candidate) CandidateVec;

static void add_candidate(CandidateVec *candidates, const Finder *finder, Str revision)
{
    const StoredCommit *commit = finder_look_up(finder, revision);
    if (commit)
        VEC_PUSH(finder->arena, candidates,
                 (Candidate){revision, commit->commit.id, finder_snapshot(finder, commit)});
}

static CandidateVec list_candidates(const Finder *finder, const Patch *patch)
{
    Arena *arena = finder->arena;
    CandidateVec candidates = {0};
    add_candidate(&candidates, finder, S("HEAD"));
    Str first_id = patch->steps.items[0].commit.id;
    if (first_id.len)
        add_candidate(&candidates, finder,
                      str_concat(arena, str_slice(first_id, 0, SHORT_ID_LENGTH), S("^")));
    add_candidate(&candidates, finder, repository_default_branch(arena, finder->repository));
    FOR_EACH(name, finder->request->usual_bases)
        add_candidate(&candidates, finder, *name);
    Snapshot *index =
        finder->repository->work_folder.len ? index_snapshot(finder->store, &(Error){arena}) : NULL;
    if (index) {
        VEC_PUSH(arena, &candidates, (Candidate){S("the index"), .tree = index});
        VEC_PUSH(arena, &candidates,
                 (Candidate){S("the working copy"), .tree = working_copy_snapshot(index)});
    }
    return candidates;
}

static bool apply_to(const Finder *finder, const Patch *patch, Candidate base, bool is_exact,
                     Error *why)
{
    Change *change = finder->change;
    change->head = patch_apply(finder->arena, patch, base.tree, is_exact, why);
    if (!change->head)
        return false;
    change->base = base.tree;
    change->base_name = base.name;
    change->base_id = base.id;
    finder->ends->choice =
        str_format(finder->arena, "Applying the patch to %.*s, in memory.", STR_ARG(base.name));
    return true;
}

static bool find_applied_in(const Finder *finder, const Patch *reversed, Candidate head,
                            bool is_exact)
{
    Change *change = finder->change;
    change->base =
        patch_apply(finder->arena, reversed, head.tree, is_exact, &(Error){finder->arena});
    if (!change->base)
        return false;
    change->head = head.tree;
    change->head_id = head.id;
    change->base_name = S("the patch's base");
    finder->ends->choice =
        str_format(finder->arena, "The patch is already applied in %.*s.", STR_ARG(head.name));
    return true;
}

// An exact fit anywhere is better than a loose one in HEAD.
static bool try_candidates(const Finder *finder, const Patch *patch, CandidateVec candidates)
{
    Patch reversed = patch_reversed(finder->arena, patch);
    for (int is_exact = 1; is_exact >= 0; is_exact--) {
        FOR_EACH(candidate, candidates) {
            if (apply_to(finder, patch, *candidate, is_exact, &(Error){finder->arena})
                || find_applied_in(finder, &reversed, *candidate, is_exact))
                return true;
        }
    }
    return false;
}

static bool apply_or_explain(const Finder *finder, const Patch *patch, Candidate base)
{
    Error why = {finder->arena};
    return apply_to(finder, patch, base, false, &why)
           || error_set(finder->error,
                        "the patch does not apply to %.*s: %.*s; name its base with --base, or "
                        "judge the hunks alone with `-C /`",
                        STR_ARG(base.name), STR_ARG(why.message));
}

static bool edits_files_of(const Patch *patch, Snapshot *tree)
{
    FOR_EACH(step, patch->steps) {
        FOR_EACH(file, step->files) {
            if (file->old_path.len && snapshot_has(tree, file->old_path))
                return true;
        }
    }
    return false;
}

// The paths are enough to detect a profile. No configuration comes from the patch itself.
static Snapshot *paths_only(const Finder *finder)
{
    Snapshot *paths = store_snapshot(finder->store, (Str){0});
    StrVec everything = {0};
    VEC_PUSH(finder->arena, &everything, S("*"));
    Snapshot *sides[] = {finder->change->base, finder->change->head};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        StrVec found = snapshot_find(finder->arena, sides[i], everything);
        FOR_EACH(path, found) {
            if (!str_starts_with(*path, S(".")))
                snapshot_put(paths, *path, S(""));
        }
    }
    return paths;
}

static bool use_hunks_alone(const Finder *finder, const Patch *patch)
{
    if (!patch_sketch(finder->change, finder->store, patch, finder->error))
        return false;
    finder->change->base_name = S("the patch's base");
    finder->ends->policy = paths_only(finder);
    if (finder->repository)
        finder->ends->choice =
            S("This repository has none of the patch's files, so the hunks alone are judged.");
    return true;
}

static bool set_snapshots(const Finder *finder, const Patch *patch)
{
    Str given = finder->request->base;
    if (!finder->repository)
        return use_hunks_alone(finder, patch);
    if (given.len) {
        const StoredCommit *base = finder_require(finder, given);
        return base
               && apply_or_explain(
                   finder, patch,
                   (Candidate){given, base->commit.id, finder_snapshot(finder, base)});
    }
    CandidateVec candidates = list_candidates(finder, patch);
    if (try_candidates(finder, patch, candidates))
        return true;
    if (candidates.count && edits_files_of(patch, candidates.items[0].tree))
        return apply_or_explain(finder, patch, candidates.items[0]);
    return use_hunks_alone(finder, patch);
}

// Whether some diff starts from the blob that an earlier one ends with.
static bool is_oldest_first(Arena *arena, const Patch *patch)
{
    Map latest = {0};
    FOR_EACH(step, patch->steps) {
        FOR_EACH(file, step->files) {
            const FilePatch *earlier = map_get(&latest, file->old_path);
            if (earlier && file->old_id.len && str_eq(earlier->new_id, file->old_id))
                return true;
            if (file->new_path.len)
                map_put(arena, &latest, file->new_path, file);
        }
    }
    return false;
}

static void put_oldest_first(Arena *arena, Patch *patch)
{
    if (!patch->is_log || is_oldest_first(arena, patch))
        return;
    for (size_t i = 0, j = patch->steps.count - 1; i < j; i++, j--) {
        PatchStep step = patch->steps.items[i];
        patch->steps.items[i] = patch->steps.items[j];
        patch->steps.items[j] = step;
    }
}

// A cover letter has no diff, and is no commit.
static bool is_commit(const PatchStep *step)
{
    return step->commit.message.len && step->files.count;
}

static void note_file(ChangeHistory *history, const FilePatch *file, const Commit *commit)
{
    if (file->new_path.len == 0 || str_eq(file->old_path, file->new_path))
        return;
    map_put(history->arena, &history->adding_commits, file->new_path, commit);
    if (file->old_path.len == 0 || file->is_copy)
        return;
    const Str *earlier = map_get(&history->stated_renames, file->old_path);
    map_put(history->arena, &history->stated_renames, file->new_path,
            earlier ? earlier : &file->old_path);
}

static void note_history(const Finder *finder, const Patch *patch)
{
    Change *change = finder->change;
    FOR_EACH(step, patch->steps) {
        Commit commit = step->commit;
        if (commit.id.len != HEX_ID_LENGTH)
            commit.id = (Str){0};
        if (is_commit(step))
            VEC_PUSH(finder->arena, &change->commits, commit);
    }
    size_t seen = 0;
    FOR_EACH(step, patch->steps) {
        seen += is_commit(step);
        FOR_EACH(file, step->files)
            note_file(change->history, file, seen ? &change->commits.items[seen - 1] : NULL);
    }
    if (patch->left_out.count)
        finder_remark(finder,
                      "The patch leaves out %zu added or deleted files, which were not reviewed; "
                      "write it with `diff -ruN`.",
                      patch->left_out.count);
}

bool patch_find_ends(const Finder *finder)
{
    Patch patch;
    if (!patch_parse(&patch, finder->arena, finder->request->patch, finder->error))
        return false;
    put_oldest_first(finder->arena, &patch);
    if (!set_snapshots(finder, &patch))
        return false;
    if (!finder->ends->policy)
        finder->ends->policy = finder->change->base;
    note_history(finder, &patch);
    return true;
}
