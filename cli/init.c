// prcheck init
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/workspace.h"
#include "engine/base/file.h"
#include "engine/base/path.h"

typedef struct {
    Invocation *invocation;
    Workspace workspace;
    Str root;
    const Yaml *index; // rules/templates/index.yaml
} Setup;

typedef VEC(const Yaml *) EntryVec;

static Str entry_text(const Yaml *entry, const char *key)
{
    return yaml_text(yaml_get(entry, str_from(key)));
}

static Str on_disk(const Setup *setup, Str path)
{
    return str_format(setup->invocation->arena, "%.*s/%.*s", STR_ARG(setup->root), STR_ARG(path));
}

// A dangling link counts: writing through it would land somewhere else.
static bool exists(const Setup *setup, Str path)
{
    struct stat status;
    return path.len > 0 && lstat(on_disk(setup, path).ptr, &status) == 0;
}

static bool file_mentions(const Setup *setup, Str path, Str needle)
{
    Arena *arena = setup->invocation->arena;
    Str bytes;
    return needle.len > 0
           && file_read(&bytes, arena, on_disk(setup, path), &(Error){.arena = arena})
           && str_contains(bytes, needle);
}

static const Yaml *fitting_job(const Setup *setup, const Yaml *jobs)
{
    FOR_EACH(job, jobs->members) {
        if (exists(setup, entry_text(*job, "marker")))
            return *job;
    }
    FOR_EACH(job, jobs->members) {
        if (file_mentions(setup, S(".git/config"), entry_text(*job, "host")))
            return *job;
    }
    return jobs->members.items[0];
}

static bool choose_jobs(EntryVec *chosen, const Setup *setup)
{
    Arena *arena = setup->invocation->arena;
    const Yaml *jobs = yaml_get(setup->index, S("jobs"));
    StrVec known = {0};
    FOR_EACH(job, jobs->members)
        VEC_PUSH(arena, &known, (*job)->key);
    StrVec names = option_values(setup->invocation, "--for");
    FOR_EACH(name, names) {
        if (!strvec_has(known, *name))
            return error_set(setup->invocation->error, "--for takes one of %s, not `%.*s`",
                             str_join(arena, known, S(", ")).ptr, STR_ARG(*name));
        VEC_PUSH(arena, chosen, yaml_get(jobs, *name));
    }
    if (names.count == 0)
        VEC_PUSH(arena, chosen, fitting_job(setup, jobs));
    return true;
}

static Str content_of(const Setup *setup, const Yaml *entry)
{
    Arena *arena = setup->invocation->arena;
    Str text = rules_embedded_file(path_join(arena, S("templates"), entry_text(entry, "template")));
    return str_join(arena, str_split(arena, text, S("{profile}")), setup->workspace.rules->profile);
}

static bool make_folders(const Setup *setup, Str folder)
{
    if (folder.len == 0 || exists(setup, folder))
        return true;
    if (!make_folders(setup, path_folder(folder)))
        return false;
    return mkdir(on_disk(setup, folder).ptr, ACCESSPERMS) == 0
           || error_set(setup->invocation->error, "cannot create %.*s: %s", STR_ARG(folder),
                        strerror(errno));
}

static bool create_file(const Setup *setup, Str path, Str content)
{
    Error *error = setup->invocation->error;
    if (!make_folders(setup, path_folder(path)))
        return false;
    Str place = on_disk(setup, path);
    mode_t mode = str_starts_with(content, S("#!")) ? ACCESSPERMS : DEFFILEMODE;
    int descriptor = open(place.ptr, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (descriptor < 0)
        return error_set(error, "cannot create %.*s: %s", STR_ARG(path), strerror(errno));
    bool is_written = file_write_descriptor(descriptor, path, content, error);
    close(descriptor);
    if (!is_written)
        unlink(place.ptr);
    return is_written;
}

static bool write_entry(const Setup *setup, const Yaml *entry, Str path)
{
    Str beside = entry_text(entry, "beside");
    bool goes_beside =
        beside.len > 0 && exists(setup, path) && !file_mentions(setup, path, S("prcheck"));
    path = goes_beside ? beside : path;
    if (exists(setup, path)) {
        command_remark(setup->invocation, "kept %.*s, which is there already", STR_ARG(path));
        return true;
    }
    if (!create_file(setup, path, content_of(setup, entry)))
        return false;
    Str first_step = goes_beside ? entry_text(entry, "beside_advice") : S("");
    command_remark(setup->invocation, "wrote %.*s; now %.*s%s%.*s", STR_ARG(path),
                   STR_ARG(first_step), goes_beside ? ", and " : "",
                   STR_ARG(entry_text(entry, "advice")));
    return true;
}

static bool write_files(const Setup *setup, EntryVec jobs)
{
    const Yaml *config = yaml_get(setup->index, S("config"));
    // The team's file has more than one possible name.
    Str present = setup->workspace.rules->config_path;
    if (!write_entry(setup, config, exists(setup, present) ? present : entry_text(config, "path")))
        return false;
    FOR_EACH(job, jobs) {
        if (!write_entry(setup, *job, entry_text(*job, "path")))
            return false;
    }
    return true;
}

static bool print_files(const Setup *setup, EntryVec jobs)
{
    FOR_EACH(job, jobs) {
        if (!command_write(setup->invocation, S("-"), content_of(setup, *job)))
            return false;
    }
    return true;
}

static ExitCode run_init(Invocation *invocation)
{
    Setup setup = {.invocation = invocation};
    if (!workspace_open(&setup.workspace, invocation))
        return EXIT_NO_REVIEW;
    if (setup.workspace.repository)
        setup.root = repository_work_folder(setup.workspace.repository);
    if (setup.root.len == 0)
        return command_fail(invocation, "init needs the working copy of a git repository");
    Str index = S("templates/index.yaml");
    setup.index = yaml_read(invocation->arena, index, rules_embedded_file(index),
                            &setup.workspace.rules->yaml_limits, invocation->error);
    EntryVec jobs = {0};
    if (!setup.index || !choose_jobs(&jobs, &setup))
        return EXIT_NO_REVIEW;
    bool is_done =
        option_given(invocation, "--print") ? print_files(&setup, jobs) : write_files(&setup, jobs);
    return is_done ? EXIT_GATE_PASSES : EXIT_NO_REVIEW;
}

static const Option init_options[] = {
    {"--for", "KIND",
     "gitlab, github, pre-commit or pre-push; may be repeated (default: what fits)"},
    {"--print", NULL, "print the job or hook and write nothing"},
    {NULL},
};

const Command command_init = {
    .name = "init",
    .summary = "Write a starting .prcheck.yaml and a CI job or hook, overwriting nothing",
    .examples = "prcheck init\n"
                "prcheck init --for github --for pre-push\n"
                "prcheck init --for gitlab --print",
    .options = {init_options, workspace_options},
    .run = run_init,
};
