#include "engine/change/git/handle.h"

#include <git2/sys/repository.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/base/path.h"
#include "engine/change/git/ownership.h"

static void close_repository(void *resource)
{
    Repository *repository = resource;
    git_odb_free(repository->objects);
    git_repository_free(repository->git);
}

static bool explain_failure_to_open(Str folder, int code, bool *is_absent, Error *error)
{
    Str cause = str_from(library_error());
    if (str_contains(cause, S("objectformat")) || str_contains(cause, S("object format")))
        return error_set(error, "libgit2 cannot read this SHA-256 repository; review a patch "
                                "outside it: `git diff BASE...HEAD | prcheck -C / --patch -`");
    if (str_contains(cause, S("refstorage")))
        return error_set(error, "libgit2 cannot read this repository's reftable; run "
                                "`git refs migrate --ref-format=files`");
    if (code != GIT_ENOTFOUND)
        return error_set(error, "cannot open the repository at %s: %s", folder.ptr, cause.ptr);
    if (is_absent)
        *is_absent = true;
    return error_set(error, "%s is not in a git repository", folder.ptr);
}

// Git sets GIT_DIR for some hooks; the working copy is then the current folder.
static int open_as_git_would(git_repository **git, Arena *arena, Str folder)
{
    Str git_folder = str_from(getenv("GIT_DIR"));
    if (git_folder.len == 0)
        return git_repository_open_ext(git, folder.ptr, GIT_REPOSITORY_OPEN_CROSS_FS,
                                       getenv("GIT_CEILING_DIRECTORIES"));
    if (git_folder.ptr[0] != '/')
        git_folder = path_join(arena, folder, git_folder);
    int code = git_repository_open_ext(git, git_folder.ptr, GIT_REPOSITORY_OPEN_NO_SEARCH, NULL);
    const char *work_folder = getenv("GIT_WORK_TREE");
    return code == 0 && work_folder ? git_repository_set_workdir(*git, work_folder, 0) : code;
}

typedef struct {
    Repository *repository;
    Arena *arena;
} SettingsReader;

// `origin` if there is one, else the first remote.
static int note_setting(const git_config_entry *entry, void *payload)
{
    const SettingsReader *reader = payload;
    Repository *repository = reader->repository;
    Str key = str_from(entry->name);
    if (str_is(key, "extensions.partialclone") || str_ends_with(key, S(".promisor")))
        repository->is_partial = true;
    if (str_starts_with(key, S("remote.")) && str_ends_with(key, S(".url"))) {
        Str name = str_without_suffix(str_without_prefix(key, S("remote.")), S(".url"));
        if (repository->remote.len == 0 || str_is(name, "origin"))
            repository->remote = str_copy(reader->arena, name);
    }
    return 0;
}

static void read_settings(Repository *repository, Arena *arena)
{
    git_config *config = NULL;
    int has_file_modes = 1;
    if (git_repository_config(&config, repository->git) == 0) {
        git_config_foreach(config, note_setting, &(SettingsReader){repository, arena});
        git_config_get_bool(&has_file_modes, config, "core.filemode");
    }
    repository->trusts_executable_bit = has_file_modes;
    git_config_free(config);
    if (repository->remote.len == 0)
        repository->remote = S("origin");
}

// The index is read by index.c; libgit2's own reader fails on a sparse or split one.
static void detach_index(Repository *repository)
{
    git_index *empty = NULL;
    if (git_index_new(&empty) == 0)
        git_repository_set_index(repository->git, empty);
    git_index_free(empty);
}

static Str folder_path(Arena *arena, const char *path)
{
    return str_copy(arena, str_without_suffix(str_from(path), S("/")));
}

static bool has_git_entry(Arena *arena, Str folder)
{
    return access(path_below(arena, folder, S(".git")).ptr, F_OK) == 0;
}

// Given a git folder that no setting calls bare, libgit2 takes its parent for the working copy.
static Str find_work_folder(const Repository *repository, Arena *arena, Str start)
{
    Str guess = folder_path(arena, git_repository_workdir(repository->git));
    if (guess.len == 0 || getenv("GIT_WORK_TREE") || has_git_entry(arena, guess)
        || !str_eq(guess, path_folder(repository->git_folder)))
        return guess;
    bool is_at_root = has_git_entry(arena, start)
                      && git_repository_set_workdir(repository->git, start.ptr, 0) == 0;
    return is_at_root ? start : (Str){0};
}

static bool prepare(Repository *repository, Arena *arena, Str start, Error *error)
{
    repository->git_folder = folder_path(arena, git_repository_path(repository->git));
    repository->work_folder = find_work_folder(repository, arena, start);
    if (!ownership_is_safe(arena, repository->work_folder, repository->git_folder, error))
        return false;
    if (git_repository_odb(&repository->objects, repository->git) != 0)
        return error_set(error, "cannot read the objects of %s: %s", repository->git_folder.ptr,
                         library_error());
    Str common = folder_path(arena, git_repository_commondir(repository->git));
    repository->is_shallow = access(path_below(arena, common, S("shallow")).ptr, F_OK) == 0;
    Str objects = path_below(arena, common, S("objects"));
    repository->databases = databases_new(arena, repository->objects, objects);
    read_settings(repository, arena);
    detach_index(repository);
    return true;
}

Repository *repository_open(Arena *arena, Str folder, bool *is_absent, Error *error)
{
    repository_start_library();
    folder = str_copy(arena, folder.len ? folder : S("."));
    char absolute[PATH_MAX];
    if (!realpath(folder.ptr, absolute)) {
        error_set(error, "cannot enter %s: %m", folder.ptr);
        return NULL;
    }
    folder = str_copy(arena, str_from(absolute));
    Repository *repository = NEW(arena, Repository);
    arena_defer(arena, close_repository, repository);
    int code = open_as_git_would(&repository->git, arena, folder);
    if (code != 0) {
        explain_failure_to_open(folder, code, is_absent, error);
        return NULL;
    }
    return prepare(repository, arena, folder, error) ? repository : NULL;
}

Str repository_work_folder(const Repository *repository)
{
    return repository->work_folder;
}

Str repository_resolve(Arena *arena, Repository *repository, Str revision, Error *why)
{
    git_object *object = NULL;
    git_object *commit = NULL;
    Str id = {0};
    int code = git_revparse_single(&object, repository->git, str_copy(arena, revision).ptr);
    if (code == GIT_ENOTFOUND || code == GIT_EINVALIDSPEC)
        return id;
    if (code == GIT_EAMBIGUOUS)
        error_set(why, "revision `%.*s` is ambiguous; give more digits", STR_ARG(revision));
    else if (code != 0)
        error_set(why, "revision `%.*s` cannot be read; run `git fsck`", STR_ARG(revision));
    else if (git_object_peel(&commit, object, GIT_OBJECT_COMMIT) != 0)
        error_set(why, "`%.*s` is not a commit", STR_ARG(revision));
    else
        id = id_from_oid(arena, git_object_id(commit));
    git_object_free(commit);
    git_object_free(object);
    return id;
}

Str repository_default_branch(Arena *arena, Repository *repository)
{
    git_reference *head = NULL;
    Str name = str_format(arena, "refs/remotes/%s/HEAD", repository->remote.ptr);
    if (git_reference_lookup(&head, repository->git, name.ptr) != 0)
        return (Str){0};
    Str target = str_from(git_reference_symbolic_target(head));
    Str branch = str_copy(arena, str_without_prefix(target, S("refs/remotes/")));
    git_reference_free(head);
    return branch;
}

StrVec repository_branch_names(Arena *arena, Repository *repository)
{
    StrVec names = {0};
    git_strarray references = {0};
    git_reference_list(&references, repository->git);
    for (size_t i = 0; i < references.count; i++) {
        Str reference = str_from(references.strings[i]);
        Str name = str_without_prefix(reference, S("refs/heads/"));
        name = str_without_prefix(name, S("refs/remotes/"));
        if (name.len < reference.len)
            VEC_PUSH(arena, &names, str_copy(arena, name));
    }
    git_strarray_dispose(&references);
    strvec_sort(&names);
    return names;
}

bool repository_is_unborn(Repository *repository)
{
    return git_repository_head_unborn(repository->git) == 1;
}

Str repository_library_version(Arena *arena)
{
    int major = 0;
    int minor = 0;
    int patch = 0;
    git_libgit2_version(&major, &minor, &patch);
    return str_format(arena, "%d.%d.%d", major, minor, patch);
}
