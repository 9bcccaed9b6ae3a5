#include "engine/forge/api.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <time.h>

enum {
    PAGE_SIZE = 100, // the most that either forge gives
    MAX_REDIRECTS = 5,
    LONGEST_QUOTE = 200,
    RATE_LIMIT_PAUSE = 60, // seconds, when the forge names no time
    NANOSECONDS = 1000000000,
};

Str api_origin(Str url)
{
    Str scheme;
    Str rest;
    if (!str_cut(&scheme, &rest, url, S("://")))
        return (Str){0};
    Str host;
    str_cut(&host, NULL, rest, S("/"));
    bool is_web =
        str_eq_ignoring_case(scheme, S("http")) || str_eq_ignoring_case(scheme, S("https"));
    if (!is_web || host.len == 0 || str_contains(host, S("@")))
        return (Str){0};
    return str_slice(url, 0, url.len - rest.len + host.len);
}

static Str without_token(const Api *api, Str text)
{
    return str_join(api->arena, str_split(api->arena, text, api->token), S("[token]"));
}

bool api_fail(Api *api, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    api->problem = without_token(api, str_vformat(api->arena, format, arguments));
    va_end(arguments);
    api->reply = (HttpReply){0};
    return false;
}

static Str without_default_port(Str origin)
{
    bool is_secure = str_eq_ignoring_case(str_slice(origin, 0, strlen("https")), S("https"));
    return str_without_suffix(origin, is_secure ? S(":443") : S(":80"));
}

// Where a redirect or a link leads, if the token may go there; else empty, with the problem set.
static Str own_address(Api *api, Str target)
{
    if (str_starts_with(target, S("/")) && !str_starts_with(target, S("//")))
        return str_concat(api->arena, api->origin, target);
    Str origin = api_origin(target);
    if (str_eq_ignoring_case(without_default_port(origin), without_default_port(api->origin)))
        return target;
    api_fail(api, "the forge points to another address (%.*s), which is not given the token",
             STR_ARG(origin));
    return (Str){0};
}

static const json_t *reply_json(const Api *api)
{
    Str body = api->reply.body;
    if (body.len == 0)
        return json_null();
    return field_keep(api->arena, json_loadb(body.ptr, body.len, JSON_ALLOW_NUL, NULL));
}

static void describe_refusal(Api *api, const HttpRequest *request)
{
    Str path;
    str_cut(&path, NULL, str_skip(request->url, api_origin(request->url).len), S("?"));
    Str cause = api->reply.problem;
    if (api->reply.status != 0) {
        Str message = field_text(reply_json(api), "message");
        Str line = {0};
        message = without_token(api, str_trim(message.len > 0 ? message : api->reply.body));
        str_next_line(&line, &message);
        cause = str_format(api->arena, "HTTP %ld%s%.*s", api->reply.status, line.len ? ", " : "",
                           STR_ARG(str_slice(line, 0, LONGEST_QUOTE)));
    }
    api->problem = without_token(api, str_format(api->arena, "%s %.*s: %.*s", request->method,
                                                 STR_ARG(path), STR_ARG(cause)));
}

static bool is_redirected(const Api *api, const HttpRequest *request)
{
    // The older redirects allow a client to change the method, so a write does not follow them.
    long first =
        strcmp(request->method, "GET") == 0 ? HTTP_FIRST_REDIRECT : HTTP_TEMPORARY_REDIRECT;
    return api->reply.status >= first && api->reply.status < HTTP_BAD_REQUEST
           && http_header(&api->reply, "Location").len > 0;
}

static const json_t *exchange(Api *api, HttpRequest request)
{
    api->reply = http_send(api->http, &request);
    for (size_t hops = 0; hops < MAX_REDIRECTS && is_redirected(api, &request); hops++) {
        request.url = own_address(api, http_header(&api->reply, "Location"));
        if (request.url.len == 0)
            return NULL;
        api->reply = http_send(api->http, &request);
    }
    if (api->reply.status < HTTP_OK || api->reply.status >= HTTP_FIRST_REDIRECT) {
        describe_refusal(api, &request);
        return NULL;
    }
    const json_t *value = reply_json(api);
    if (!value)
        api_fail(api, "the reply from %.*s is not JSON; is that the address of the API?",
                 STR_ARG(request.url));
    return value;
}

static HttpRequest make_request(const Api *api, const char *method, Str url, json_t *body)
{
    HttpRequest request = {.method = method, .url = url, .headers = api->headers};
    if (!body)
        return request;
    char *dump = json_dumps(body, JSON_COMPACT);
    if (!dump)
        out_of_memory();
    request.body = str_copy(api->arena, str_from(dump));
    free(dump);
    json_decref(body);
    return request;
}

const json_t *api_send(Api *api, const char *method, Str url, json_t *body)
{
    return exchange(api, make_request(api, method, url, body));
}

Moment api_now(const Api *api)
{
    return http_header_date(api->http, &api->reply, "Date") * MOMENTS_IN_SECOND;
}

static double seconds_until(const Api *api, int64_t date)
{
    int64_t now = api_now(api) > 0 ? api_now(api) / MOMENTS_IN_SECOND : time(NULL);
    return date > now ? (double)(date - now) : 0;
}

// How long the forge asks its caller to wait; negative if it does not.
static double requested_pause(const Api *api)
{
    const HttpReply *reply = &api->reply;
    int64_t number;
    if (str_to_integer(&number, http_header(reply, "Retry-After")) && number >= 0)
        return (double)number;
    int64_t date = http_header_date(api->http, reply, "Retry-After");
    if (date > 0)
        return seconds_until(api, date);
    if (str_is(http_header(reply, "X-RateLimit-Remaining"), "0")
        && str_to_integer(&number, http_header(reply, "X-RateLimit-Reset")))
        return seconds_until(api, number);
    bool is_limited =
        reply->status == HTTP_TOO_MANY_REQUESTS
        || (reply->status == HTTP_FORBIDDEN && str_contains(reply->body, S("rate limit")));
    return is_limited ? RATE_LIMIT_PAUSE : -1;
}

// Negative if the failure is final.
static double pause_after(const Api *api, size_t attempt)
{
    long status = api->reply.status;
    if (status == HTTP_FORBIDDEN || status == HTTP_TOO_MANY_REQUESTS)
        return requested_pause(api);
    if (status < HTTP_SERVER_ERROR && !api->reply.may_clear)
        return -1;
    double first = fmax(setting_number(api->settings, "first_pause_seconds"), 0);
    return fmax(requested_pause(api), first * exp2((double)attempt - 1));
}

bool api_pause(Api *api, size_t attempt)
{
    double seconds = pause_after(api, attempt);
    if (seconds < 0)
        return false;
    if (attempt >= setting_count(api->settings, "attempts"))
        return api_fail(api, "%.*s; gave up after %zu attempts", STR_ARG(api->problem), attempt);
    if (api->seconds_waited + seconds > setting_number(api->settings, "total_wait_seconds"))
        return api_fail(api, "%.*s; a wait of %.0f s would pass forge.total_wait_seconds",
                        STR_ARG(api->problem), seconds);
    api->seconds_waited += seconds;
    struct timespec left = {(time_t)seconds, (long)(fmod(seconds, 1) * NANOSECONDS)};
    while (nanosleep(&left, &left) != 0 && errno == EINTR)
        continue;
    return true;
}

const json_t *api_call(Api *api, const char *method, Str url, json_t *body)
{
    HttpRequest request = make_request(api, method, url, body);
    for (size_t attempt = 1;; attempt++) {
        const json_t *value = exchange(api, request);
        if (value || !api_pause(api, attempt))
            return value;
    }
}

// From `<address>; rel="next", <address>; rel="last"`.
static Str next_link(const HttpReply *reply)
{
    Str rest = http_header(reply, "Link");
    while (str_cut(NULL, &rest, rest, S("<"))) {
        Str target;
        Str parameters;
        str_cut(&target, &rest, rest, S(">"));
        str_cut(&parameters, NULL, rest, S("<"));
        if (str_contains_word(parameters, S("next")))
            return target;
    }
    return (Str){0};
}

// The page number is preferred: behind a proxy, GitLab's links may name an inner host.
static Str next_page(const Api *api, Str first_page)
{
    int64_t page;
    if (str_to_integer(&page, http_header(&api->reply, "X-Next-Page")))
        return str_format(api->arena, "%.*s&page=%lld", STR_ARG(first_page), (long long)page);
    return next_link(&api->reply);
}

bool api_list(JsonVec *entries, Api *api, Str url)
{
    Str first_page = str_format(api->arena, "%.*s?per_page=%d", STR_ARG(url), PAGE_SIZE);
    size_t limit = setting_count(api->settings, "pages");
    *entries = (JsonVec){0};
    Str address = first_page;
    for (size_t pages = 0; address.len > 0; pages++) {
        if (pages == limit)
            return api_fail(api, "%.*s has over %zu pages (forge.pages)", STR_ARG(url), limit);
        address = own_address(api, address);
        const json_t *page = address.len > 0 ? api_call(api, "GET", address, NULL) : NULL;
        if (!page)
            return false;
        if (!json_is_array(page))
            return api_fail(api, "the reply from %.*s is not a list", STR_ARG(url));
        for (size_t i = 0; i < json_array_size(page); i++)
            VEC_PUSH(api->arena, entries, json_array_get(page, i));
        address = next_page(api, first_page);
    }
    return true;
}
