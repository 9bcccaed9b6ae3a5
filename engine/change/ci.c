#include "engine/change/ci.h"

#include <jansson.h>

static Str variable(char *const *variables, const char *name)
{
    for (; variables && *variables; variables++) {
        Str key = {0};
        Str value = {0};
        if (str_cut(&key, &value, str_from(*variables), S("=")) && str_is(key, name))
            return value;
    }
    return (Str){0};
}

// Both forges write zeros for "no such commit".
static Str unless_zeros(Str id)
{
    for (size_t i = 0; i < id.len; i++) {
        if (id.ptr[i] != '0')
            return id;
    }
    return (Str){0};
}

static CiRequest read_gitlab(char *const *variables)
{
    CiRequest request = {
        .forge = "GitLab",
        .target_branch = variable(variables, "CI_MERGE_REQUEST_TARGET_BRANCH_NAME"),
        .target_id = variable(variables, "CI_MERGE_REQUEST_TARGET_BRANCH_SHA"),
        .merge_base_id = variable(variables, "CI_MERGE_REQUEST_DIFF_BASE_SHA"),
        .head_id = variable(variables, "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA"),
    };
    if (request.target_branch.len || request.merge_base_id.len)
        return request;
    // A branch pipeline: against the default branch, or on it, what was pushed.
    request.target_branch = variable(variables, "CI_DEFAULT_BRANCH");
    if (request.target_branch.len
        && str_eq(request.target_branch, variable(variables, "CI_COMMIT_BRANCH")))
        request.target_id = unless_zeros(variable(variables, "CI_COMMIT_BEFORE_SHA"));
    return request;
}

static Str text_at(Arena *arena, const json_t *object, const char *key)
{
    return str_copy(arena, str_from(json_string_value(json_object_get(object, key))));
}

static void read_github_event(CiRequest *request, Arena *arena, const json_t *event, Str ref)
{
    const json_t *pull = json_object_get(event, "pull_request");
    const json_t *group = json_object_get(event, "merge_group");
    if (pull) {
        request->target_id = text_at(arena, json_object_get(pull, "base"), "sha");
        request->head_id = text_at(arena, json_object_get(pull, "head"), "sha");
        if (request->target_branch.len == 0)
            request->target_branch = text_at(arena, json_object_get(pull, "base"), "ref");
    } else if (group) {
        request->target_id = text_at(arena, group, "base_sha");
        request->target_branch =
            str_without_prefix(text_at(arena, group, "base_ref"), S("refs/heads/"));
    } else if (request->target_branch.len == 0) {
        request->target_branch =
            text_at(arena, json_object_get(event, "repository"), "default_branch");
        if (str_eq(str_without_prefix(ref, S("refs/heads/")), request->target_branch))
            request->target_id = unless_zeros(text_at(arena, event, "before"));
    }
}

static CiRequest read_github(Arena *arena, char *const *variables)
{
    CiRequest request = {.forge = "GitHub",
                         .target_branch = variable(variables, "GITHUB_BASE_REF")};
    Str ref = variable(variables, "GITHUB_REF");
    if (str_starts_with(ref, S("refs/pull/")) && str_ends_with(ref, S("/merge")))
        request.merge_id = variable(variables, "GITHUB_SHA");
    Str path = variable(variables, "GITHUB_EVENT_PATH");
    json_t *event = path.len ? json_load_file(path.ptr, JSON_ALLOW_NUL, NULL) : NULL;
    read_github_event(&request, arena, event, ref);
    json_decref(event);
    return request;
}

static bool names_a_base(const CiRequest *request)
{
    return request->target_branch.len || request->target_id.len || request->merge_base_id.len;
}

CiRequest ci_request_read(Arena *arena, char *const *variables)
{
    CiRequest request = read_gitlab(variables);
    if (!names_a_base(&request))
        request = read_github(arena, variables);
    return names_a_base(&request) ? request : (CiRequest){0};
}
