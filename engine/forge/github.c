// The client for GitHub: REST, and GraphQL for the little that REST lacks.
#include "engine/base/map.h"
#include "engine/forge/forge.h"

static const char threads_query[] =
    "query($owner: String!, $name: String!, $number: Int!, $after: String) {"
    " repository(owner: $owner, name: $name) { pullRequest(number: $number) {"
    " reviewThreads(first: 100, after: $after) { pageInfo { hasNextPage endCursor }"
    " nodes { id isResolved resolvedBy { login } comments(first: 1) { nodes { id } } } } } } }";
static const char resolve_mutation[] =
    "mutation($id: ID!) { resolveReviewThread(input: {threadId: $id}) { thread { id } } }";
static const char reopen_mutation[] =
    "mutation($id: ID!) { unresolveReviewThread(input: {threadId: $id}) { thread { id } } }";

static Str repository_url(const Forge *forge, Str repository, const char *tail)
{
    Str owner;
    Str name;
    str_cut(&owner, &name, repository, S("/"));
    return str_format(forge->arena, "%.*s/repos/%s/%s/%s", STR_ARG(forge->address.api_url),
                      http_encode(forge->arena, owner).ptr, http_encode(forge->arena, name).ptr,
                      tail);
}

// `kind` is "pulls" or "issues": a pull request is both.
static Str request_url(const Forge *forge, const char *kind, const char *tail)
{
    return str_format(forge->arena, "%s/%.*s%s",
                      repository_url(forge, forge->address.project, kind).ptr,
                      STR_ARG(forge->address.request), tail);
}

static Str comment_url(const Forge *forge, Str id)
{
    return str_concat(forge->arena,
                      repository_url(forge, forge->address.project, "issues/comments/"),
                      http_encode(forge->arena, id));
}

// GraphQL reports its errors in a successful reply.
static const json_t *call_graphql(Forge *forge, const char *query, json_t *variables)
{
    // On a self-hosted server, /api/v3 has /api/graphql beside it.
    Str root = str_without_suffix(forge->address.api_url, S("/v3"));
    const json_t *reply =
        api_call(&forge->api, "POST", str_concat(forge->arena, root, S("/graphql")),
                 json_pack("{ss so}", "query", query, "variables", variables));
    if (!reply)
        return NULL;
    const json_t *fault = json_array_get(field(reply, "errors"), 0);
    if (!fault && json_is_object(field(reply, "data")))
        return field(reply, "data");
    api_fail(&forge->api, "GraphQL refused the call: %s", field_text(fault, "message").ptr);
    return NULL;
}

static bool read_request(Forge *forge)
{
    const json_t *fields = api_call(&forge->api, "GET", request_url(forge, "pulls", ""), NULL);
    forge->request = (MergeRequest){
        .author = field_text(fields, "user.login"),
        .head_id = field_text(fields, "head.sha"),
        .description = field_text(fields, "body"),
        .fields = fields,
    };
    return fields != NULL;
}

// An app's token, which a workflow's is, may not ask REST who it is.
static bool read_login(Str *login, Forge *forge)
{
    Str url = str_concat(forge->arena, forge->address.api_url, S("/user"));
    const json_t *user = api_call(&forge->api, "GET", url, NULL);
    *login = field_text(user, "login");
    if (user || forge->api.reply.status != HTTP_FORBIDDEN)
        return user != NULL;
    const json_t *data = call_graphql(forge, "query { viewer { login } }", json_object());
    Str app = str_without_suffix(field_text(data, "viewer.login"), S("[bot]"));
    if (app.len > 0)
        *login = str_concat(forge->arena, app, S("[bot]"));
    return data != NULL;
}

static ForgeComment comment_of(Arena *arena, const json_t *comment)
{
    Moment created = field_moment(comment, "created_at");
    return (ForgeComment){
        .id = field_id(arena, comment, "id"),
        .author = field_text(comment, "user.login"),
        .body = field_text(comment, "body"),
        .created = created,
        .may_be_reworded = field_moment(comment, "updated_at") > created,
    };
}

static bool read_comments(ForgeCommentVec *comments, Forge *forge)
{
    JsonVec entries;
    if (!api_list(&entries, &forge->api, request_url(forge, "issues", "/comments")))
        return false;
    FOR_EACH(entry, entries)
        VEC_PUSH(forge->arena, comments, comment_of(forge->arena, *entry));
    return true;
}

static const json_t *read_thread_page(Forge *forge, json_t *cursor)
{
    Str owner;
    Str name;
    int64_t number = 0;
    str_cut(&owner, &name, forge->address.project, S("/"));
    str_to_integer(&number, forge->address.request);
    json_t *variables =
        json_pack("{so so sI sO}", "owner", field_of_text(owner), "name", field_of_text(name),
                  "number", (json_int_t)number, "after", cursor);
    return field(call_graphql(forge, threads_query, variables),
                 "repository.pullRequest.reviewThreads");
}

// From the node id of each thread's first comment to the thread.
static Map read_thread_states(Forge *forge)
{
    Map states = {0};
    json_t *cursor = json_null();
    for (size_t pages = setting_count(forge->api.settings, "pages"); cursor && pages > 0; pages--) {
        const json_t *page = read_thread_page(forge, cursor);
        if (!page)
            forge_remark(forge, "threads cannot be resolved: %.*s", STR_ARG(forge->api.problem));
        const json_t *nodes = field(page, "nodes");
        for (size_t i = 0; i < json_array_size(nodes); i++) {
            const json_t *node = json_array_get(nodes, i);
            const json_t *first = json_array_get(field(node, "comments.nodes"), 0);
            map_put(forge->arena, &states, field_text(first, "id"), node);
        }
        bool has_more = json_is_true(field(page, "pageInfo.hasNextPage"));
        cursor = has_more ? field(page, "pageInfo.endCursor") : NULL;
    }
    return states;
}

static bool read_threads(ForgeThreadVec *threads, Forge *forge)
{
    JsonVec entries;
    if (!api_list(&entries, &forge->api, request_url(forge, "pulls", "/comments")))
        return false;
    Map states = entries.count > 0 ? read_thread_states(forge) : (Map){0};
    FOR_EACH(entry, entries) {
        const json_t *state = map_get(&states, field_text(*entry, "node_id"));
        ForgeThread thread = {
            .first = comment_of(forge->arena, *entry),
            .id = field_text(state, "id"),
            .is_resolved = json_is_true(field(state, "isResolved")),
            .resolved_by = field_text(state, "resolvedBy.login"),
        };
        VEC_PUSH(forge->arena, threads, thread);
    }
    return true;
}

// A commit's own dates are whatever its author chose, so the branch's activity is asked.
static bool read_push_time(Moment *pushed, Forge *forge)
{
    Arena *arena = forge->arena;
    const json_t *request = forge->request.fields;
    Str ref = str_concat(arena, S("refs/heads/"), field_text(request, "head.ref"));
    Str url = repository_url(forge, field_text(request, "head.repo.full_name"),
                             "activity?per_page=1&ref=");
    const json_t *activity =
        api_call(&forge->api, "GET", str_concat(arena, url, http_encode(arena, ref)), NULL);
    if (!activity)
        return false;
    const json_t *latest = json_array_get(activity, 0);
    if (str_eq(field_text(latest, "after"), forge->request.head_id))
        *pushed = field_moment(latest, "timestamp");
    return *pushed > 0 || api_fail(&forge->api, "GitHub does not say when the head was pushed");
}

StrVec github_approvers(Arena *arena, JsonVec reviews, Str head_id)
{
    Map latest = {0};
    FOR_EACH(review, reviews) {
        Str state = field_text(*review, "state");
        if (!str_is(state, "COMMENTED") && !str_is(state, "PENDING"))
            map_put(arena, &latest, str_lower(arena, field_text(*review, "user.login")), *review);
    }
    StrVec approvers = {0};
    FOR_EACH(entry, latest.entries) {
        bool is_current =
            head_id.len == 0 || str_eq(field_text(entry->value, "commit_id"), head_id);
        if (entry->key.len > 0 && is_current
            && str_is(field_text(entry->value, "state"), "APPROVED"))
            VEC_PUSH(arena, &approvers, field_text(entry->value, "user.login"));
    }
    return approvers;
}

static bool read_approvers(StrVec *approvers, Forge *forge, ForgeCommentVec comments)
{
    (void)comments;
    JsonVec reviews;
    if (!api_list(&reviews, &forge->api, request_url(forge, "pulls", "/reviews")))
        return false;
    *approvers = github_approvers(forge->arena, reviews, forge->request.head_id);
    return true;
}

static bool write_comment(Forge *forge, Str id, Str body)
{
    json_t *comment = json_pack("{so}", "body", field_of_text(body));
    if (id.len == 0)
        return api_send(&forge->api, "POST", request_url(forge, "issues", "/comments"), comment);
    return api_send(&forge->api, "PATCH", comment_url(forge, id), comment);
}

static bool delete_comment(Forge *forge, Str id)
{
    return api_call(&forge->api, "DELETE", comment_url(forge, id), NULL);
}

// One at a time: in a review, a single line that GitHub refuses would take the others with it.
static bool start_thread(Forge *forge, const ThreadPlace *place, Str body)
{
    json_t *comment =
        json_pack("{so so so ss sI}", "body", field_of_text(body), "commit_id",
                  field_of_text(forge->request.head_id), "path", field_of_text(place->path), "side",
                  "RIGHT", "line", (json_int_t)place->last_line);
    if (place->first_line < place->last_line) {
        json_object_set_new(comment, "start_line", json_integer(place->first_line));
        json_object_set_new(comment, "start_side", json_string("RIGHT"));
    }
    return api_send(&forge->api, "POST", request_url(forge, "pulls", "/comments"), comment);
}

static bool resolve_thread(Forge *forge, const ForgeThread *thread, bool is_resolved)
{
    return call_graphql(forge, is_resolved ? resolve_mutation : reopen_mutation,
                        json_pack("{so}", "id", field_of_text(thread->id)));
}

const ForgeClient github_client = {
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
