// prcheck audit
#include <stdlib.h>

#include "cli/outputs.h"
#include "cli/reviewing.h"
#include "engine/base/path.h"

// Paths are given as to git: from the current folder, or from the one that -C names.
static bool path_from_root(Str *path, Invocation *invocation, Str root, Str given)
{
    Arena *arena = invocation->arena;
    if (root.len == 0) {
        *path = path_join(arena, S(""), given);
        return true;
    }
    Str folder = str_starts_with(given, S("/")) ? S("") : option_value(invocation, "-C");
    char *resolved = realpath(
        str_format(arena, "%.*s%s%.*s", STR_ARG(folder), folder.len ? "/" : "", STR_ARG(given)).ptr,
        NULL);
    if (!resolved)
        return error_set(invocation->error, "there is no `%.*s` to audit", STR_ARG(given));
    Str absolute = str_concat(arena, str_from(resolved), S("/"));
    free(resolved);
    Str prefix = str_concat(arena, str_without_suffix(root, S("/")), S("/"));
    if (!str_starts_with(absolute, prefix))
        return error_set(invocation->error, "`%.*s` lies outside the repository", STR_ARG(given));
    *path = str_without_suffix(str_skip(absolute, prefix.len), S("/"));
    return true;
}

static bool read_paths(StrVec *paths, Invocation *invocation, const Repository *repository)
{
    FOR_EACH(operand, invocation->operands) {
        Str path = {0};
        if (!path_from_root(&path, invocation, repository_work_folder(repository), *operand))
            return false;
        if (path.len == 0) {
            *paths = (StrVec){0};
            break;
        }
        VEC_PUSH(invocation->arena, paths, path);
    }
    return true;
}

static ExitCode run_audit(Invocation *invocation)
{
    OutputPlan plan;
    Repository *repository = NULL;
    ReviewRequest request = {0};
    ChangeRequest tree = {.source = SOURCE_TREE, .head = option_value(invocation, "--head")};
    if (!outputs_plan(&plan, invocation)
        || !workspace_find_repository(&repository, invocation, false)
        || !read_paths(&tree.paths, invocation, repository)
        || !reviewing_prepare(&request, invocation->arena, invocation, repository, tree))
        return EXIT_NO_REVIEW;
    if (request.change->files.count == 0)
        return command_fail(invocation, "there are no files to audit");
    const Review *review = reviewing_run(invocation->arena, invocation, &request);
    if (!review || !outputs_write(&plan, invocation, review))
        return EXIT_NO_REVIEW;
    return outputs_exit_code(&plan, invocation, review);
}

static const Option audit_options[] = {
    {"--head", "REV", "audit this revision instead of the working copy"},
    {NULL},
};

const Command command_audit = {
    .name = "audit",
    .operands = "[PATH...]",
    .summary = "Review the whole tree as if it were new, and tabulate its operators",
    .examples = "prcheck audit\n"
                "prcheck audit --only D --format text",
    .options = {audit_options, workspace_options, checklist_options, output_options},
    .run = run_audit,
};
