// The ends of a branch: its head, its target and their merge base, in whatever checkout CI made.
#include "engine/change/ci.h"
#include "engine/change/finder.h"
#include "engine/change/git/handle.h"

typedef struct {
    CiRequest ci;
    const StoredCommit *head;
    const StoredCommit *merge;      // CI's temporary merge of the head into the target, or NULL
    const StoredCommit *target;     // its tip; NULL if only the merge base was fetched
    const StoredCommit *merge_base; // NULL unless CI names it
    Str target_name;
} Branch;

static const StoredCommit *parent_of(const Finder *finder, const StoredCommit *commit, size_t index)
{
    return finder_look_up(finder, object_id_to_hex(finder->arena, commit->parent_ids.items[index]));
}

static bool is_temporary_merge(const Finder *finder, const CiRequest *ci, const StoredCommit *tip)
{
    if (tip->parent_ids.count != 2)
        return false;
    Str merged = object_id_to_hex(finder->arena, tip->parent_ids.items[1]);
    Str generated_subject = str_format(finder->arena, "Merge %s into ", merged.ptr);
    return str_eq(ci->head_id, merged) || str_eq(ci->merge_id, tip->commit.id)
           || str_starts_with(tip->commit.subject, generated_subject);
}

static bool find_head(const Finder *finder, Branch *branch)
{
    const ChangeRequest *request = finder->request;
    branch->head = finder_require(finder, request->head.len ? request->head : S("HEAD"));
    if (!branch->head || request->head.len || request->source != SOURCE_BRANCH)
        return branch->head != NULL;
    Str authors_head = branch->ci.head_id;
    if (is_temporary_merge(finder, &branch->ci, branch->head)) {
        branch->merge = branch->head;
        authors_head = object_id_to_hex(finder->arena, branch->merge->parent_ids.items[1]);
    } else if (request->base.len && !finder_look_up(finder, authors_head)) {
        return true; // The variables are about some other repository.
    }
    if (authors_head.len)
        branch->head = finder_require(finder, authors_head);
    return branch->head != NULL;
}

static const StoredCommit *remote_branch(const Finder *finder, Str name)
{
    if (name.len == 0)
        return NULL;
    return finder_look_up(finder, path_below(finder->arena, finder->repository->remote, name));
}

static bool is_older(const StoredCommit *a, const StoredCommit *b)
{
    return a && b && a->time < b->time;
}

static const StoredCommit *target_from_ci(const Finder *finder, const Branch *branch)
{
    const CiRequest *ci = &branch->ci;
    const StoredCommit *tip = branch->merge ? parent_of(finder, branch->merge, 0) : NULL;
    if (!tip)
        tip = finder_look_up(finder, ci->target_id);
    if (tip || (ci->target_id.len && ci->head_id.len == 0))
        return tip;
    tip = remote_branch(finder, ci->target_branch);
    if (!tip)
        tip = finder_look_up(finder, ci->target_branch);
    // A runner that reuses its checkout may hold the branch as an earlier job left it.
    return is_older(tip, branch->merge_base) ? NULL : tip;
}

static bool find_target_in_ci(const Finder *finder, Branch *branch)
{
    const CiRequest *ci = &branch->ci;
    Str id = ci->merge_base_id.len ? ci->merge_base_id : ci->target_id;
    branch->target_name = ci->target_branch.len ? ci->target_branch : id;
    branch->merge_base = finder_look_up(finder, ci->merge_base_id);
    branch->target = target_from_ci(finder, branch);
    finder->ends->choice = str_format(finder->arena, "Comparing with %.*s, as %s's variables say.",
                                      STR_ARG(branch->target_name), ci->forge);
    if (branch->merge_base || (branch->target && ci->merge_base_id.len == 0))
        return true;
    return error_set(finder->error, "the base of the change, %.*s, was not fetched; run `%s`",
                     STR_ARG(id.len ? id : branch->target_name),
                     finder_fetch_command(finder, branch->target_name).ptr);
}

static bool try_target(const Finder *finder, Branch *branch, Str name, const char *why)
{
    branch->target = finder_look_up(finder, name);
    if (!branch->target)
        return false;
    branch->target_name = name;
    finder->ends->choice = str_format(
        finder->arena, "Comparing with %.*s%s; --base chooses another.", STR_ARG(name), why);
    return true;
}

static bool guess_target(const Finder *finder, Branch *branch)
{
    Arena *arena = finder->arena;
    Repository *repository = finder->repository;
    StrVec usual = finder->request->usual_bases;
    if (try_target(finder, branch, repository_default_branch(arena, repository),
                   ", the remote's default branch"))
        return true;
    FOR_EACH(name, usual) {
        if (try_target(finder, branch, path_below(arena, repository->remote, *name), "")
            || try_target(finder, branch, *name, ""))
            return true;
    }
    return error_set(finder->error,
                     "no base to compare with: none of %s is here; name one with --base, "
                     "or review one commit with --commit",
                     str_join(arena, usual, S(", ")).ptr);
}

static bool find_target(const Finder *finder, Branch *branch)
{
    Str given = finder->request->base;
    if (given.len == 0)
        return branch->ci.forge ? find_target_in_ci(finder, branch) : guess_target(finder, branch);
    branch->target_name = given;
    branch->target = finder_require(finder, given);
    if (branch->target && str_eq(branch->target->commit.id, branch->ci.merge_base_id))
        branch->merge_base = branch->target;
    return branch->target != NULL;
}

// With too little history for a merge base, CI's merge still shows what the branch brings.
static bool use_merge_result(const Finder *finder, const Branch *branch)
{
    const StoredCommit *base = branch->merge ? parent_of(finder, branch->merge, 0) : NULL;
    if (!base)
        return false;
    finder->change->base = finder_snapshot(finder, base);
    finder->change->base_id = base->commit.id;
    finder->change->head = finder_snapshot(finder, branch->merge);
    finder_remark(finder,
                  "The merge base was not fetched, so the result of the merge was reviewed, and "
                  "line numbers are those after it. Run `%s` first.",
                  finder_fetch_command(finder, branch->target_name).ptr);
    return true;
}

static bool set_snapshots(const Finder *finder, const Branch *branch, const Fork *fork)
{
    const StoredCommit *base = branch->merge_base ? branch->merge_base : fork->merge_base;
    if (base) {
        finder->change->base = finder_snapshot(finder, base);
        finder->change->base_id = base->commit.id;
        finder->change->head = finder_snapshot(finder, branch->head);
        return true;
    }
    if (!finder->repository->is_shallow)
        return error_set(finder->error, "%.*s and %.*s have no history in common",
                         STR_ARG(branch->target_name), SHORT_ID_LENGTH,
                         branch->head->commit.id.ptr);
    return use_merge_result(finder, branch)
           || error_set(finder->error,
                        "this shallow clone does not reach the merge base with %.*s; run `%s`",
                        STR_ARG(branch->target_name),
                        finder_fetch_command(finder, branch->target_name).ptr);
}

static void set_policy(const Finder *finder, const Branch *branch)
{
    finder->ends->policy =
        branch->target ? finder_snapshot(finder, branch->target) : finder->change->base;
    if (!branch->target && finder->request->policy.len == 0)
        finder_remark(finder,
                      "The tip of %.*s was not fetched, so the configuration is that of the merge "
                      "base.",
                      STR_ARG(branch->target_name));
}

bool branch_find_ends(const Finder *finder)
{
    Branch branch = {.ci = ci_request_read(finder->arena, finder->request->environ)};
    if (!find_head(finder, &branch) || !find_target(finder, &branch))
        return false;
    Fork fork;
    const StoredCommit *other = branch.merge_base ? branch.merge_base : branch.target;
    if (!fork_find(&fork, finder->arena, finder->repository, other->id, branch.head->id,
                   finder->error)
        || !set_snapshots(finder, &branch, &fork))
        return false;
    finder->change->base_name = branch.target_name;
    finder->change->head_id = branch.head->commit.id;
    FOR_EACH(commit, fork.commits)
        finder_add_commit(finder, *commit);
    if (fork.lacks_commits)
        finder_remark(finder,
                      "This shallow clone may lack commits of the branch, whose messages were then "
                      "not reviewed. Run `%s` first.",
                      finder_fetch_command(finder, branch.target_name).ptr);
    set_policy(finder, &branch);
    return true;
}
