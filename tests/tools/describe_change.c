// describe_change FOLDER SOURCE [BASE [HEAD]]: prints a change as JSON. A patch comes from stdin.
#include <stdio.h>
#include <unistd.h>

#include "engine/base/file.h"
#include "engine/change/repository.h"
#include "report/json_text.h"

// Small, so that a test can pass it cheaply.
static const ChangeLimits limits = {.file_size = 4096, .rename_pairs = 1000};

static ChangeSource source_named(const char *name)
{
    static const char *const names[] = {"branch", "commit", "staged", "worktree", "patch", "tree"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strcmp(names[i], name) == 0)
            return (ChangeSource)i;
    }
    return SOURCE_BRANCH;
}

static json_t *file_json(Arena *arena, const Change *change, const ChangedFile *file)
{
    static const char *const kinds[] = {"added", "modified", "renamed", "deleted"};
    json_t *hunks = json_array();
    FOR_EACH(hunk, file->hunks)
        json_array_append_new(hunks, json_pack("[iiii]", hunk->old_start, hunk->old_count,
                                               hunk->new_start, hunk->new_count));
    const Commit *adding = change_commit_adding(change, file);
    json_t *object = json_pack("{ss sb so si}", "kind", kinds[file->kind], "is_link", file->is_link,
                               "hunks", hunks, "year", adding ? adding->author_year : 0);
    json_put(object, "path", json_of_str(arena, file->path));
    json_put(object, "old_path", json_of_str(arena, file->old_path));
    json_put(object, "problem", json_of_str(arena, file->problem));
    json_put(object, "text", json_of_str(arena, snapshot_read(change->head, file->path).bytes));
    return object;
}

static json_t *change_json(Arena *arena, const ChangeEnds *ends)
{
    const Change *change = ends->change;
    json_t *files = json_array();
    FOR_EACH(file, change->files)
        json_array_append_new(files, file_json(arena, change, file));
    StrVec subjects = {0};
    FOR_EACH(commit, change->commits)
        VEC_PUSH(arena, &subjects, commit->subject);
    json_t *object =
        json_pack("{so sb}", "files", files, "is_partial", snapshot_is_partial(change->head));
    json_put(object, "commits", json_of_strs(arena, subjects));
    json_put(object, "remarks", json_of_strs(arena, change->remarks));
    json_put(object, "base", json_of_str(arena, change->base_id));
    json_put(object, "head", json_of_str(arena, change->head_id));
    json_put(object, "choice", json_of_str(arena, ends->choice));
    // A file of this name shows which tree the configuration would come from.
    json_put(object, "policy", json_of_str(arena, snapshot_read(ends->policy, S("policy")).bytes));
    return object;
}

static bool describe(Arena *arena, Str folder, ChangeRequest *request, Error *error)
{
    bool is_absent = false;
    bool is_patch = request->source == SOURCE_PATCH;
    Repository *repository = repository_open(arena, folder, &is_absent, error);
    ChangeEnds ends;
    if ((!repository && !(is_absent && is_patch))
        || (is_patch && !file_read_descriptor(&request->patch, arena, STDIN_FILENO, S("-"), error))
        || !change_find_ends(&ends, arena, repository, request, error)
        || !change_compare(ends.change, &limits, error))
        return false;
    Buf out = buf_new(arena);
    json_write_document(&out, change_json(arena, &ends));
    return file_write_descriptor(STDOUT_FILENO, S("-"), buf_text(&out), error);
}

int main(int count, char **arguments)
{
    if (count < 3)
        return 2;
    Arena *arena = arena_new();
    Error error = {arena};
    ChangeRequest request = {
        .source = source_named(arguments[2]),
        .base = str_from(count > 3 ? arguments[3] : NULL),
        .head = str_from(count > 4 ? arguments[4] : NULL),
        .environ = environ,
    };
    VEC_PUSH(arena, &request.usual_bases, S("develop"));
    bool is_done = describe(arena, str_from(arguments[1]), &request, &error);
    if (!is_done)
        fprintf(stderr, "%.*s\n", STR_ARG(error.message));
    arena_free(arena);
    return is_done ? 0 : 2;
}
