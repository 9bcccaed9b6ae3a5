#include "engine/change/git/ownership.h"

#include <git2.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define SAFE_DIRECTORY "safe.directory"

typedef struct {
    Arena *arena;
    Str folder;
    bool is_allowed;
} Allowance;

static bool is_own(Str folder)
{
    struct stat status;
    if (folder.len == 0 || stat(folder.ptr, &status) != 0 || status.st_uid == geteuid())
        return true;
    int64_t sudo_user = 0;
    return geteuid() == 0 && str_to_integer(&sudo_user, str_from(getenv("SUDO_UID")))
           && sudo_user == status.st_uid;
}

static bool covers(Arena *arena, Str value, Str folder)
{
    if (str_starts_with(value, S("~/")))
        value = str_concat(arena, str_from(getenv("HOME")), str_skip(value, 1));
    if (str_ends_with(value, S("/*")))
        return str_starts_with(folder, str_without_suffix(value, S("*")));
    char resolved[PATH_MAX];
    return str_starts_with(value, S("/")) && realpath(str_copy(arena, value).ptr, resolved)
           && str_is(folder, resolved);
}

// An empty value forgets the earlier ones.
static void consider(Allowance *allowance, Str value)
{
    if (value.len == 0)
        allowance->is_allowed = false;
    else if (str_is(value, "*") || covers(allowance->arena, value, allowance->folder))
        allowance->is_allowed = true;
}

static int consider_entry(const git_config_entry *entry, void *allowance)
{
    consider(allowance, str_from(entry->value));
    return 0;
}

static void consider_file(Allowance *allowance, const char *path)
{
    git_config *config = NULL;
    if (git_config_open_ondisk(&config, path) == 0)
        git_config_get_multivar_foreach(config, SAFE_DIRECTORY, NULL, consider_entry, allowance);
    git_config_free(config);
}

static void consider_usual_file(Allowance *allowance, int (*find)(git_buf *))
{
    git_buf path = {0};
    if (find(&path) == 0)
        consider_file(allowance, path.ptr);
    git_buf_dispose(&path);
}

// The repository's own configuration has no say.
static void consider_files(Allowance *allowance)
{
    int skips_system = 0;
    const char *no_system = getenv("GIT_CONFIG_NOSYSTEM");
    const char *system = getenv("GIT_CONFIG_SYSTEM");
    const char *global = getenv("GIT_CONFIG_GLOBAL");
    if (no_system)
        git_config_parse_bool(&skips_system, no_system);
    if (!skips_system && system)
        consider_file(allowance, system);
    else if (!skips_system)
        consider_usual_file(allowance, git_config_find_system);
    if (global) {
        consider_file(allowance, global);
        return;
    }
    consider_usual_file(allowance, git_config_find_xdg);
    consider_usual_file(allowance, git_config_find_global);
}

static void consider_numbered_variables(Allowance *allowance)
{
    int64_t count = 0;
    str_to_integer(&count, str_from(getenv("GIT_CONFIG_COUNT")));
    for (long i = 0; i < count; i++) {
        const char *key = getenv(str_format(allowance->arena, "GIT_CONFIG_KEY_%ld", i).ptr);
        const char *value = getenv(str_format(allowance->arena, "GIT_CONFIG_VALUE_%ld", i).ptr);
        if (!key)
            return;
        if (str_eq_ignoring_case(str_from(key), S(SAFE_DIRECTORY)))
            consider(allowance, str_from(value));
    }
}

// `git -c safe.directory=X` hands its hooks and aliases 'safe.directory'='X'.
static void consider_command_line(Allowance *allowance)
{
    Str rest = str_from(getenv("GIT_CONFIG_PARAMETERS"));
    while (str_cut(NULL, &rest, rest, S("'" SAFE_DIRECTORY "'='"))) {
        Str value = {0};
        str_cut(&value, NULL, rest, S("'"));
        consider(allowance, value);
    }
}

bool ownership_is_safe(Arena *arena, Str work_folder, Str git_folder, Error *error)
{
    if (is_own(work_folder) && is_own(git_folder))
        return true;
    Allowance allowance = {arena, work_folder.len ? work_folder : git_folder};
    consider_files(&allowance);
    consider_numbered_variables(&allowance);
    consider_command_line(&allowance);
    return allowance.is_allowed
           || error_set(error,
                        "the repository belongs to another user; if you trust it, run "
                        "`git config --global --add " SAFE_DIRECTORY " '%s'`",
                        allowance.folder.ptr);
}
