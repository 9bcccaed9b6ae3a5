#include "engine/forge/forge.h"

#include <ctype.h>

enum {
    SHORT_ID = 7,
};

bool forge_is_gitlab(const Forge *forge)
{
    return forge->client == &gitlab_client;
}

Str forge_short_id(Str commit_id)
{
    return str_slice(commit_id, 0, SHORT_ID);
}

static bool check_token(const ForgeAddress *address, Error *error)
{
    if (address->token.len == 0 && str_is(address->kind, "gitlab"))
        return error_set(error, "there is no token: set PRCHECK_TOKEN to an access token with the "
                                "api scope (CI_JOB_TOKEN is not enough)");
    if (address->token.len == 0)
        return error_set(error, "there is no token: set PRCHECK_TOKEN or GITHUB_TOKEN");
    for (size_t i = 0; i < address->token.len; i++)
        if (!isgraph((unsigned char)address->token.ptr[i]))
            return error_set(error, "the token holds a space or a control character");
    return true;
}

static StrVec request_headers(const Forge *forge)
{
    Arena *arena = forge->arena;
    bool is_gitlab = forge_is_gitlab(forge);
    Str credential = is_gitlab ? S("PRIVATE-TOKEN: ") : S("Authorization: Bearer ");
    StrVec headers = {0};
    VEC_PUSH(arena, &headers, str_concat(arena, credential, forge->address.token));
    VEC_PUSH(arena, &headers, S("Content-Type: application/json"));
    VEC_PUSH(arena, &headers,
             is_gitlab ? S("Accept: application/json") : S("Accept: application/vnd.github+json"));
    // Without this, libcurl waits for leave to send a large body.
    VEC_PUSH(arena, &headers, S("Expect:"));
    return headers;
}

Forge *forge_open(Arena *arena, const ForgeAddress *address, const Rules *rules, Error *error)
{
    if (!forge_address_is_whole(address, error) || !check_token(address, error))
        return NULL;
    HttpSettings settings = {
        .ca_file = address->ca_file,
        .timeout_seconds = setting_number(rules->settings, "forge.timeout_seconds"),
        .reply_size = setting_count(rules->settings, "limits.reply_size"),
    };
    Http *http = http_open(arena, &settings, error);
    if (!http)
        return NULL;

    Forge *forge = NEW(arena, Forge);
    forge->arena = arena;
    forge->address = *address;
    forge->client = str_is(address->kind, "gitlab") ? &gitlab_client : &github_client;
    forge->api = (Api){
        .arena = arena,
        .settings = setting(rules->settings, "forge"),
        .http = http,
        .origin = api_origin(address->api_url),
        .token = address->token,
        .headers = request_headers(forge),
    };
    return forge;
}

bool forge_read_request_at(Forge *forge, Str head_id)
{
    if (!forge->client->read_request(forge))
        return false;
    const MergeRequest *request = &forge->request;
    if (request->head_id.len == 0)
        return api_fail(&forge->api, "the forge's reply does not name the request's head");
    if (head_id.len > 0 && !str_eq(request->head_id, head_id))
        return api_fail(&forge->api, "this run reviewed %.*s, but the request is now at %.*s",
                        STR_ARG(forge_short_id(head_id)),
                        STR_ARG(forge_short_id(request->head_id)));
    return true;
}

bool forge_identify(Forge *forge)
{
    if (forge->login.len == 0 && !forge->client->read_login(&forge->login, forge))
        return false;
    return forge->login.len > 0
           || api_fail(&forge->api, "the forge does not say whose token it is");
}

void forge_remark(Forge *forge, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    strvec_add_once(forge->arena, &forge->remarks, str_vformat(forge->arena, format, arguments));
    va_end(arguments);
}
