// The client for GitLab's REST API, version 4.
#include "engine/forge/forge.h"

static Str request_url(const Forge *forge, const char *tail)
{
    const ForgeAddress *address = &forge->address;
    return str_format(forge->arena, "%.*s/projects/%s/merge_requests/%.*s%s",
                      STR_ARG(address->api_url), http_encode(forge->arena, address->project).ptr,
                      STR_ARG(address->request), tail);
}

static Str member_url(const Forge *forge, const char *list, Str id)
{
    return str_concat(forge->arena, request_url(forge, list), http_encode(forge->arena, id));
}

static bool read_request(Forge *forge)
{
    const json_t *fields = api_call(&forge->api, "GET", request_url(forge, ""), NULL);
    forge->request = (MergeRequest){
        .author = field_text(fields, "author.username"),
        .head_id = field_text(fields, "sha"),
        .description = field_text(fields, "description"),
        .fields = fields,
    };
    return fields != NULL;
}

static bool read_login(Str *login, Forge *forge)
{
    Str url = str_concat(forge->arena, forge->address.api_url, S("/user"));
    const json_t *user = api_call(&forge->api, "GET", url, NULL);
    *login = field_text(user, "username");
    return user != NULL;
}

static ForgeComment comment_of(Arena *arena, const json_t *note)
{
    return (ForgeComment){
        .id = field_id(arena, note, "id"),
        .author = field_text(note, "author.username"),
        .body = field_text(note, "body"),
        .created = field_moment(note, "created_at"),
        .is_system = json_is_true(field(note, "system")),
    };
}

static bool read_comments(ForgeCommentVec *comments, Forge *forge)
{
    JsonVec notes;
    if (!api_list(&notes, &forge->api, request_url(forge, "/notes")))
        return false;
    // GitLab lists the newest first.
    for (size_t i = notes.count; i > 0; i--)
        VEC_PUSH(forge->arena, comments, comment_of(forge->arena, notes.items[i - 1]));
    return true;
}

static bool read_threads(ForgeThreadVec *threads, Forge *forge)
{
    JsonVec discussions;
    if (!api_list(&discussions, &forge->api, request_url(forge, "/discussions")))
        return false;
    FOR_EACH(discussion, discussions) {
        const json_t *note = json_array_get(field(*discussion, "notes"), 0);
        ForgeThread thread = {
            .first = comment_of(forge->arena, note),
            .id = field_id(forge->arena, *discussion, "id"),
            .is_resolved = json_is_true(field(note, "resolved")),
            .resolved_by = field_text(note, "resolved_by.username"),
        };
        VEC_PUSH(forge->arena, threads, thread);
    }
    return true;
}

static bool is_version_of_head(const Forge *forge, const json_t *version)
{
    return str_eq(field_text(version, "head_commit_sha"), forge->request.head_id);
}

// The versions of the diff, newest first. NULL unless the newest is of the request's head.
static const json_t *read_versions(Forge *forge)
{
    if (!forge->versions)
        forge->versions = api_call(&forge->api, "GET", request_url(forge, "/versions"), NULL);
    if (!forge->versions || is_version_of_head(forge, json_array_get(forge->versions, 0)))
        return forge->versions;
    api_fail(&forge->api, "GitLab has no diff for the request's head yet");
    return NULL;
}

static bool read_push_time(Moment *pushed, Forge *forge)
{
    const json_t *versions = read_versions(forge);
    if (!versions)
        return false;
    // A move of the target can add a version without a push.
    for (size_t i = 0; is_version_of_head(forge, json_array_get(versions, i)); i++)
        *pushed = field_moment(json_array_get(versions, i), "created_at");
    return *pushed > 0 || api_fail(&forge->api, "GitLab does not say when the head was pushed");
}

// Older versions of GitLab give the time of an approval only in a system note.
static Moment approval_time(const json_t *approval, ForgeCommentVec comments)
{
    Moment latest = field_moment(approval, "approved_at");
    FOR_EACH(comment, comments)
        if (comment->is_system && str_is(comment->body, "approved this merge request")
            && str_eq(comment->author, field_text(approval, "user.username"))
            && comment->created > latest)
            latest = comment->created;
    return latest;
}

static bool read_approvers(StrVec *approvers, Forge *forge, ForgeCommentVec comments)
{
    Moment pushed = 0;
    if (!read_push_time(&pushed, forge))
        return false;
    const json_t *state = api_call(&forge->api, "GET", request_url(forge, "/approvals"), NULL);
    if (!state)
        return false;
    const json_t *approvals = field(state, "approved_by");
    if (!json_is_array(approvals))
        return api_fail(&forge->api, "GitLab's reply has no list of approvals");
    for (size_t i = 0; i < json_array_size(approvals); i++) {
        const json_t *approval = json_array_get(approvals, i);
        if (approval_time(approval, comments) > pushed)
            VEC_PUSH(forge->arena, approvers, field_text(approval, "user.username"));
    }
    return true;
}

static bool write_comment(Forge *forge, Str id, Str body)
{
    json_t *note = json_pack("{so}", "body", field_of_text(body));
    if (id.len == 0)
        return api_send(&forge->api, "POST", request_url(forge, "/notes"), note);
    return api_send(&forge->api, "PUT", member_url(forge, "/notes/", id), note);
}

static bool delete_comment(Forge *forge, Str id)
{
    return api_call(&forge->api, "DELETE", member_url(forge, "/notes/", id), NULL);
}

static bool start_thread(Forge *forge, const ThreadPlace *place, Str body)
{
    const json_t *version = json_array_get(read_versions(forge), 0);
    if (!version)
        return false;
    json_t *position = json_pack(
        "{ss ss ss ss so so sI}", "position_type", "text", "base_sha",
        field_text(version, "base_commit_sha").ptr, "start_sha",
        field_text(version, "start_commit_sha").ptr, "head_sha",
        field_text(version, "head_commit_sha").ptr, "old_path", field_of_text(place->old_path),
        "new_path", field_of_text(place->path), "new_line", (json_int_t)place->last_line);
    json_t *discussion = json_pack("{so so}", "body", field_of_text(body), "position", position);
    return api_send(&forge->api, "POST", request_url(forge, "/discussions"), discussion);
}

static bool resolve_thread(Forge *forge, const ForgeThread *thread, bool is_resolved)
{
    return api_call(&forge->api, "PUT", member_url(forge, "/discussions/", thread->id),
                    json_pack("{sb}", "resolved", is_resolved));
}

const ForgeClient gitlab_client = {
    .read_request = read_request,
    .read_login = read_login,
    .read_comments = read_comments,
    .read_threads = read_threads,
    .read_push_time = read_push_time,
    .read_approvers = read_approvers,
    .write_comment = write_comment,
    .delete_comment = delete_comment,
    .start_thread = start_thread,
    .resolve_thread = resolve_thread,
};
