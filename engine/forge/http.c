#include "engine/forge/http.h"

#include <ctype.h>
#include <curl/curl.h>
#include <dlfcn.h>

#include "engine/base/buf.h"

enum {
    MILLISECONDS = 1000,
};

struct Http {
    Arena *arena;
    HttpSettings settings;
    CURL *handle;
    CURL *(*init)(void);
    void (*cleanup)(CURL *);
    void (*reset)(CURL *);
    CURLcode (*set)(CURL *, CURLoption, ...);
    CURLcode (*get)(CURL *, CURLINFO, ...);
    CURLcode (*perform)(CURL *);
    const char *(*describe)(CURLcode);
    time_t (*parse_date)(const char *, const time_t *);
    char detail[CURL_ERROR_SIZE];
};

typedef struct {
    Buf body;
    StrVec headers;
    size_t room;
    bool is_too_large;
} Receiver;

static void *open_library(void)
{
    static const char *const names[] = {"libcurl.so.4", "libcurl-gnutls.so.4"};
    void *library = NULL;
    for (size_t i = 0; i < COUNT_OF(names) && !library; i++)
        library = dlopen(names[i], RTLD_NOW | RTLD_LOCAL);
    return library;
}

// ISO C has no conversion from an object pointer to a function pointer, so the bytes are copied.
static bool bind_function(void *function, void *library, const char *name)
{
    void *address = dlsym(library, name);
    memcpy(function, &address, sizeof address);
    return address != NULL;
}

static bool bind_functions(Http *http, void *library)
{
    return bind_function(&http->init, library, "curl_easy_init")
           && bind_function(&http->cleanup, library, "curl_easy_cleanup")
           && bind_function(&http->reset, library, "curl_easy_reset")
           && bind_function(&http->set, library, "curl_easy_setopt")
           && bind_function(&http->get, library, "curl_easy_getinfo")
           && bind_function(&http->perform, library, "curl_easy_perform")
           && bind_function(&http->describe, library, "curl_easy_strerror")
           && bind_function(&http->parse_date, library, "curl_getdate");
}

static void close_http(void *resource)
{
    Http *http = resource;
    http->cleanup(http->handle);
}

Http *http_open(Arena *arena, const HttpSettings *settings, Error *error)
{
    Http *http = NEW(arena, Http);
    http->arena = arena;
    http->settings = *settings;
    void *library = open_library();
    if (library && bind_functions(http, library))
        http->handle = http->init();
    if (!http->handle) {
        error_set(error, "libcurl cannot be loaded; install the package libcurl4");
        return NULL;
    }
    arena_defer(arena, close_http, http);
    return http;
}

static bool make_room(Receiver *receiver, size_t size)
{
    receiver->is_too_large = size > receiver->room;
    receiver->room -= receiver->is_too_large ? 0 : size;
    return !receiver->is_too_large;
}

static size_t receive_body(const char *bytes, size_t size, size_t count, void *context)
{
    Receiver *receiver = context;
    if (!make_room(receiver, size * count))
        return 0;
    buf_add(&receiver->body, (Str){bytes, size * count});
    return size * count;
}

static size_t receive_header(const char *bytes, size_t size, size_t count, void *context)
{
    Receiver *receiver = context;
    Arena *arena = receiver->body.arena;
    Str line = {bytes, size * count};
    if (!make_room(receiver, line.len))
        return 0;
    // A proxy's own reply comes before the one that was asked for.
    if (str_starts_with(line, S("HTTP/")))
        receiver->headers.count = 0;
    VEC_PUSH(arena, &receiver->headers, str_copy(arena, line));
    return line.len;
}

static struct curl_slist *header_list(Arena *arena, StrVec headers)
{
    struct curl_slist *list = NULL;
    FOR_EACH(header, headers) {
        struct curl_slist *entry = NEW(arena, struct curl_slist);
        entry->data = (char *)str_copy(arena, *header).ptr;
        entry->next = list;
        list = entry;
    }
    return list;
}

static void prepare(Http *http, const HttpRequest *request, Receiver *receiver)
{
    CURL *handle = http->handle;
    long timeout = (long)(http->settings.timeout_seconds * MILLISECONDS);
    http->reset(handle);
    http->detail[0] = '\0';
    http->set(handle, CURLOPT_ERRORBUFFER, http->detail);
    http->set(handle, CURLOPT_URL, str_copy(http->arena, request->url).ptr);
    http->set(handle, CURLOPT_CUSTOMREQUEST, request->method);
    http->set(handle, CURLOPT_HTTPHEADER, header_list(http->arena, request->headers));
    http->set(handle, CURLOPT_HEADEROPT, (long)CURLHEADER_SEPARATE);
    http->set(handle, CURLOPT_USERAGENT, "prcheck/" PRCHECK_VERSION);
    http->set(handle, CURLOPT_NOSIGNAL, 1L);
    http->set(handle, CURLOPT_TIMEOUT_MS, timeout > 0 ? timeout : 1L);
    http->set(handle, CURLOPT_WRITEFUNCTION, receive_body);
    http->set(handle, CURLOPT_WRITEDATA, receiver);
    http->set(handle, CURLOPT_HEADERFUNCTION, receive_header);
    http->set(handle, CURLOPT_HEADERDATA, receiver);
    if (http->settings.ca_file.len > 0)
        http->set(handle, CURLOPT_CAINFO, str_copy(http->arena, http->settings.ca_file).ptr);
    if (request->body.len > 0) {
        http->set(handle, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->body.len);
        http->set(handle, CURLOPT_POSTFIELDS, request->body.ptr);
    }
    // When a reused connection dies, libcurl sends the request again by itself: a second comment.
    if (strcmp(request->method, "POST") == 0)
        http->set(handle, CURLOPT_FRESH_CONNECT, 1L);
}

static bool may_clear(CURLcode code)
{
    switch (code) {
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_CONNECT:
    case CURLE_OPERATION_TIMEDOUT:
    case CURLE_GOT_NOTHING:
    case CURLE_PARTIAL_FILE:
    case CURLE_SEND_ERROR:
    case CURLE_RECV_ERROR:
    case CURLE_HTTP2:
    case CURLE_HTTP2_STREAM:
        return true;
    default:
        return false;
    }
}

static Str describe_failure(const Http *http, CURLcode code, const Receiver *receiver)
{
    if (receiver->is_too_large)
        return str_format(http->arena, "the reply is over %zu bytes (limits.reply_size)",
                          http->settings.reply_size);
    bool is_untrusted = code == CURLE_PEER_FAILED_VERIFICATION;
    return str_format(http->arena, "%s%s", http->detail[0] ? http->detail : http->describe(code),
                      is_untrusted ? "; name a private authority with --ca-file" : "");
}

HttpReply http_send(Http *http, const HttpRequest *request)
{
    Receiver receiver = {.body = buf_new(http->arena), .room = http->settings.reply_size};
    prepare(http, request, &receiver);
    CURLcode code = http->perform(http->handle);
    if (code != CURLE_OK)
        return (HttpReply){.problem = describe_failure(http, code, &receiver),
                           .may_clear = may_clear(code)};
    HttpReply reply = {.headers = receiver.headers, .body = buf_text(&receiver.body)};
    http->get(http->handle, CURLINFO_RESPONSE_CODE, &reply.status);
    return reply;
}

Str http_header(const HttpReply *reply, const char *name)
{
    FOR_EACH(line, reply->headers) {
        Str key;
        Str value;
        if (str_cut(&key, &value, *line, S(":")) && str_eq_ignoring_case(key, str_from(name)))
            return str_trim(value);
    }
    return (Str){0};
}

int64_t http_header_date(const Http *http, const HttpReply *reply, const char *name)
{
    time_t date = http->parse_date(str_copy(http->arena, http_header(reply, name)).ptr, NULL);
    return date > 0 ? date : 0;
}

Str http_encode(Arena *arena, Str text)
{
    Buf out = buf_new(arena);
    for (size_t i = 0; i < text.len; i++) {
        unsigned char c = (unsigned char)text.ptr[i];
        bool is_unreserved = isalnum(c) || (c != '\0' && strchr("-._~", c));
        buf_printf(&out, is_unreserved ? "%c" : "%%%02X", c);
    }
    return buf_text(&out);
}
