#include "engine/forge/consent.h"

#include "engine/forge/marker.h"

static Str take_word(Str *rest)
{
    size_t end = 0;
    while (end < rest->len && rest->ptr[end] != ' ' && rest->ptr[end] != '\t')
        end++;
    Str word = str_slice(*rest, 0, end);
    *rest = str_trim(str_skip(*rest, end));
    return word;
}

// `prcheck waive A1, A3 the reason`, perhaps still in the backticks that the report shows it in.
static bool parse_waive_line(WaiveRequest *request, Arena *arena, Str line)
{
    Str rest = str_trim(line);
    if (str_starts_with(rest, S("`")) && str_ends_with(rest, S("`")))
        rest = str_trim(str_slice(rest, 1, rest.len - 1));
    if (!str_eq_ignoring_case(take_word(&rest), S("prcheck"))
        || !str_eq_ignoring_case(take_word(&rest), S("waive")))
        return false;
    for (bool has_more = true; has_more;) {
        Str word = take_word(&rest);
        StrVec ids = str_split(arena, str_without_suffix(word, S(":")), S(","));
        FOR_EACH(id, ids)
            if (id->len > 0)
                VEC_PUSH(arena, &request->items, *id);
        has_more = str_ends_with(word, S(","));
    }
    request->reason = rest;
    return true;
}

// Only the lines that open a comment count, so quoting or explaining the command waives nothing.
static void add_waive_requests(Approvals *approvals, Arena *arena, const ForgeComment *comment)
{
    Str rest = str_trim(comment->body);
    for (Str line; str_next_line(&line, &rest);) {
        WaiveRequest request = {.author = comment->author};
        if (parse_waive_line(&request, arena, line))
            VEC_PUSH(arena, &approvals->waive_requests, request);
        else if (str_trim(line).len > 0)
            return;
    }
}

// Failing the forge's own record, our first report on the head: it cannot be older than the push.
static Moment head_known_since(Forge *forge, ForgeCommentVec comments)
{
    Moment pushed = 0;
    if (forge->client->read_push_time(&pushed, forge))
        return pushed;
    Str problem = forge->api.problem;
    Marker marker;
    if (forge_identify(forge)) {
        FOR_EACH(comment, comments)
            if (marker_read_summary(&marker, forge, comment) && marker.seen > 0
                && str_eq(marker.latest.head_id, forge->request.head_id))
                return marker.seen;
    }
    forge_remark(forge, "no `prcheck waive` comment counts: %.*s", STR_ARG(problem));
    return INT64_MAX;
}

// Why a comment that asks for a waiver is not passed on, or NULL.
static const char *objection_to(const Forge *forge, const ForgeComment *comment, Moment pushed)
{
    if (str_eq_ignoring_case(comment->author, forge->request.author))
        return "it is by the request's own author";
    if (comment->created <= pushed)
        return "it is not newer than the last push";
    return comment->may_be_reworded ? "it was edited; write a new one" : NULL;
}

static void read_waive_requests(Approvals *approvals, Forge *forge, ForgeCommentVec comments)
{
    Moment pushed = 0;
    FOR_EACH(comment, comments) {
        size_t count = approvals->waive_requests.count;
        if (!comment->is_system && comment->author.len > 0)
            add_waive_requests(approvals, forge->arena, comment);
        if (approvals->waive_requests.count == count)
            continue;
        pushed = pushed > 0 ? pushed : head_known_since(forge, comments);
        const char *objection = objection_to(forge, comment, pushed);
        if (objection)
            approvals->waive_requests.count = count;
        if (objection && pushed < INT64_MAX)
            forge_remark(forge, "a `prcheck waive` comment of %.*s does not count: %s",
                         STR_ARG(comment->author), objection);
    }
}

static bool read_consent(Approvals *approvals, Forge *forge, Str head_id)
{
    ForgeCommentVec comments = {0};
    StrVec approvers = {0};
    if (!forge_read_request_at(forge, head_id))
        return false;
    if (forge->request.author.len == 0)
        return api_fail(&forge->api, "the forge's reply does not name the request's author");
    if (!forge->client->read_comments(&comments, forge)
        || !forge->client->read_approvers(&approvers, forge, comments))
        return false;
    FOR_EACH(approver, approvers)
        if (approver->len > 0 && !str_eq_ignoring_case(*approver, forge->request.author))
            VEC_PUSH(forge->arena, &approvals->approvers, *approver);
    read_waive_requests(approvals, forge, comments);
    return true;
}

void consent_from_forge(Approvals *approvals, Forge *forge, Str head_id)
{
    *approvals = (Approvals){0};
    approvals->are_known = read_consent(approvals, forge, head_id);
    approvals->description = forge->request.description;
    if (!approvals->are_known)
        approvals->problem = forge->api.problem;
}
