#include "engine/forge/address.h"

#include <stdlib.h>

#include "engine/forge/api.h"

static Str variable(const char *name)
{
    return str_trim(str_from(getenv(name)));
}

static void default_to(Str *value, Str fallback)
{
    if (value->len == 0)
        *value = fallback;
}

static Str github_request_number(Arena *arena)
{
    Str path = str_copy(arena, variable("GITHUB_EVENT_PATH"));
    const json_t *event = field_keep(arena, json_load_file(path.ptr, JSON_ALLOW_NUL, NULL));
    Str number = field_id(arena, event, "pull_request.number");
    if (field(event, "issue.pull_request"))
        default_to(&number, field_id(arena, event, "issue.number"));
    Str rest;
    if (number.len == 0 && str_cut(NULL, &rest, variable("GITHUB_REF"), S("refs/pull/")))
        str_cut(&number, NULL, rest, S("/"));
    return number;
}

static void complete_gitlab(ForgeAddress *address)
{
    default_to(&address->api_url, variable("CI_API_V4_URL"));
    // In a fork's pipeline, CI_PROJECT_ID is the fork.
    default_to(&address->project, variable("CI_MERGE_REQUEST_PROJECT_ID"));
    default_to(&address->project, variable("CI_PROJECT_ID"));
    default_to(&address->request, variable("CI_MERGE_REQUEST_IID"));
    default_to(&address->ca_file, variable("CI_SERVER_TLS_CA_FILE"));
    default_to(&address->token, variable("GITLAB_TOKEN"));
}

static void complete_github(ForgeAddress *address, Arena *arena)
{
    default_to(&address->api_url, variable("GITHUB_API_URL"));
    default_to(&address->project, variable("GITHUB_REPOSITORY"));
    default_to(&address->request, github_request_number(arena));
    default_to(&address->token, variable("GITHUB_TOKEN"));
    default_to(&address->token, variable("GH_TOKEN"));
}

static Str detected_kind(void)
{
    if (variable("GITLAB_CI").len > 0 || variable("CI_API_V4_URL").len > 0)
        return S("gitlab");
    if (variable("GITHUB_ACTIONS").len > 0 || variable("GITHUB_API_URL").len > 0)
        return S("github");
    return (Str){0};
}

bool forge_address_complete(ForgeAddress *address, Arena *arena, Error *error)
{
    default_to(&address->kind, detected_kind());
    default_to(&address->token, variable("PRCHECK_TOKEN"));
    if (str_is(address->kind, "gitlab"))
        complete_gitlab(address);
    else if (str_is(address->kind, "github"))
        complete_github(address, arena);
    else if (address->kind.len > 0)
        return error_set(error, "unknown forge '%.*s': use gitlab or github",
                         STR_ARG(address->kind));
    default_to(&address->ca_file, variable("CURL_CA_BUNDLE"));
    default_to(&address->ca_file, variable("SSL_CERT_FILE"));
    address->api_url = str_without_suffix(address->api_url, S("/"));

    int64_t number;
    if (address->request.len > 0 && (!str_to_integer(&number, address->request) || number < 1))
        return error_set(error, "the request's number must be a positive integer, not '%.*s'",
                         STR_ARG(address->request));
    if (address->api_url.len > 0 && api_origin(address->api_url).len == 0)
        return error_set(error, "the API's address must start with https:// or http:// and hold "
                                "no user name or password");
    return true;
}

bool forge_address_is_whole(const ForgeAddress *address, Error *error)
{
    bool is_gitlab = str_is(address->kind, "gitlab");
    if (address->kind.len == 0)
        return error_set(error, "this is not a GitLab or GitHub job; name the request with "
                                "--forge, --api-url, --project and --request");
    if (address->request.len == 0)
        return error_set(error, "this job is not for a %s request; give its number with --request",
                         is_gitlab ? "merge" : "pull");
    if (address->api_url.len == 0)
        return error_set(error, "the API's address is unknown; give it with --api-url");
    if (address->project.len == 0)
        return error_set(error, "the project is unknown; give it with --project");
    return true;
}
