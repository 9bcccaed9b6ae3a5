// One HTTP exchange, through libcurl. The library is loaded here, so other runs never pay for it.
#pragma once

#include "engine/base/error.h"

typedef struct Http Http;

typedef struct {
    Str ca_file; // empty for the system's authorities
    double timeout_seconds;
    size_t reply_size;
} HttpSettings;

typedef struct {
    const char *method;
    Str url;
    StrVec headers; // `Name: value`
    Str body;
} HttpRequest;

typedef struct {
    long status;    // zero if no whole reply came
    Str problem;    // why not
    bool may_clear; // the problem is of a kind that passes, such as a time-out
    StrVec headers;
    Str body;
} HttpReply;

// Closed with the arena. Proxies are taken from the usual environment variables.
Http *http_open(Arena *arena, const HttpSettings *settings, Error *error);

// Follows no redirect.
HttpReply http_send(Http *http, const HttpRequest *request);

// Empty if absent.
Str http_header(const HttpReply *reply, const char *name);

// A header's date in seconds since 1970, or zero.
int64_t http_header_date(const Http *http, const HttpReply *reply, const char *name);

// For one segment of a path, or a value in a query.
Str http_encode(Arena *arena, Str text);
