// Private to change/: an open repository, and what can be asked of its references and settings.
#pragma once

#include <git2.h>

#include "engine/change/git/databases.h"
#include "engine/change/git/objects.h"

struct Repository {
    git_repository *git;
    git_odb *objects;
    Databases *databases; // for reading objects
    Str git_folder;       // of this working copy; with no slash at the end, like the next
    Str work_folder;      // empty if bare
    Str remote;
    bool is_shallow;
    bool is_partial;
    bool trusts_executable_bit;
};

static inline Str id_from_oid(Arena *arena, const git_oid *oid)
{
    return str_copy(arena, (Str){(const char *)oid->id, ID_SIZE});
}

// The id of the commit that a revision names, or empty. `why` is set unless it is simply absent.
Str repository_resolve(Arena *arena, Repository *repository, Str revision, Error *why);

// The remote's default branch, as `origin/main`; empty if the clone does not record it.
Str repository_default_branch(Arena *arena, Repository *repository);

// Local and remote branches.
StrVec repository_branch_names(Arena *arena, Repository *repository);

// Whether HEAD is a branch with no commit yet.
bool repository_is_unborn(Repository *repository);
