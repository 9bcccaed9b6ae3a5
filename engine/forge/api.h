// Calls to a forge's JSON API: retries, paging, and a token that goes to one origin only.
#pragma once

#include "engine/config/rules.h"
#include "engine/forge/fields.h"
#include "engine/forge/http.h"

typedef enum {
    HTTP_OK = 200,
    HTTP_FIRST_REDIRECT = 300,
    HTTP_TEMPORARY_REDIRECT = 307,
    HTTP_BAD_REQUEST = 400,
    HTTP_UNAUTHORIZED = 401,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_UNPROCESSABLE = 422,
    HTTP_TOO_MANY_REQUESTS = 429,
    HTTP_SERVER_ERROR = 500,
} HttpStatus;

typedef struct {
    Arena *arena;
    const Yaml *settings; // `forge` in the rules
    Http *http;
    Str origin; // `https://host:port`
    Str token;
    StrVec headers;
    double seconds_waited;

    HttpReply reply; // the latest
    Str problem;     // why the latest call failed; never holds the token
} Api;

typedef VEC(const json_t *) JsonVec;

// The scheme, host and port of an http or https address; empty for any other text.
Str api_origin(Str url);

// Records why a call failed for good. Always false.
__attribute__((format(printf, 2, 3))) bool api_fail(Api *api, const char *format, ...);

// Makes one attempt, and takes over `body`, which may be NULL. NULL on failure: then the call may
// or may not have had its effect.
const json_t *api_send(Api *api, const char *method, Str url, json_t *body);

// After failed attempt number `attempt`, from one: waits and returns true if another is worthwhile.
bool api_pause(Api *api, size_t attempt);

// With retries, for calls that do no harm when repeated.
const json_t *api_call(Api *api, const char *method, Str url, json_t *body);

// All pages of a list, or false: a part of a list is never returned. `url` has no query.
bool api_list(JsonVec *entries, Api *api, Str url);

// The forge's clock at the latest reply, or zero.
Moment api_now(const Api *api);
