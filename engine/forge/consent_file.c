// The three forms of an approvals file. Anything unexpected is an error, never an approval.
#include "engine/forge/consent.h"

enum {
    FORMAT_VERSION = 1,
    SHORTEST_ID = 7,
};

typedef struct {
    Arena *arena;
    ApprovalsFile *file;
    Approvals *approvals;
    Error *error;
} Reader;

static bool reject(const Reader *reader, const char *cause)
{
    return error_set(reader->error, "%.*s: %s", STR_ARG(reader->file->path), cause);
}

// Paging tools write one list after another.
static bool read_documents(JsonVec *documents, const Reader *reader)
{
    Str rest = str_without_prefix(reader->file->bytes, S("\xEF\xBB\xBF"));
    while (str_trim(rest).len > 0) {
        json_error_t fault;
        size_t flags = JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES;
        json_t *document = field_keep(reader->arena, json_loadb(rest.ptr, rest.len, flags, &fault));
        if (!document)
            return error_set(reader->error, "%.*s:%d: not valid JSON: %s",
                             STR_ARG(reader->file->path), fault.line, fault.text);
        VEC_PUSH(reader->arena, documents, document);
        rest = str_skip(rest, (size_t)fault.position);
    }
    return documents->count > 0 || reject(reader, "the file is empty");
}

static bool is_review(const json_t *review)
{
    static const char *const states[] = {"APPROVED", "CHANGES_REQUESTED", "COMMENTED", "DISMISSED",
                                         "PENDING"};
    bool has_user = json_is_null(field(review, "user")) || field_text(review, "user.login").len > 0;
    for (size_t i = 0; has_user && i < COUNT_OF(states); i++)
        if (str_is(field_text(review, "state"), states[i]))
            return true;
    return false;
}

// The JSON reader has bounded the depth.
static bool add_reviews(JsonVec *reviews, const Reader *reader, const json_t *list)
{
    if (!json_is_array(list))
        return reject(reader, "a page of reviews is not a list");
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *entry = json_array_get(list, i);
        if (is_review(entry))
            VEC_PUSH(reader->arena, reviews, entry);
        else if (!json_is_array(entry))
            return reject(reader, "each review needs `user.login` and one of GitHub's states");
        else if (!add_reviews(reviews, reader, entry))
            return false;
    }
    return true;
}

static bool read_github_reviews(const Reader *reader, JsonVec pages)
{
    JsonVec reviews = {0};
    FOR_EACH(page, pages)
        if (!add_reviews(&reviews, reader, *page))
            return false;
    StrVec current = github_approvers(reader->arena, reviews, reader->file->head_id);
    if (github_approvers(reader->arena, reviews, (Str){0}).count > current.count)
        reader->file->remark = S("an approval whose commit_id is not the head does not count");
    reader->approvals->approvers = current;
    return true;
}

static bool read_gitlab_approvals(const Reader *reader, const json_t *approvals)
{
    if (!json_is_array(approvals))
        return reject(reader, "`approved_by` must be a list");
    for (size_t i = 0; i < json_array_size(approvals); i++) {
        Str name = field_text(json_array_get(approvals, i), "user.username");
        if (name.len == 0)
            return reject(reader, "each entry of `approved_by` needs `user.username`");
        VEC_PUSH(reader->arena, &reader->approvals->approvers, name);
    }
    reader->file->remark = S("GitLab's list names neither the commit nor the author, so its "
                             "approvals are taken as they stand");
    return true;
}

static bool read_names(StrVec *names, Arena *arena, const json_t *list)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        Str name = str_from(json_string_value(json_array_get(list, i)));
        if (name.len == 0)
            return false;
        VEC_PUSH(arena, names, name);
    }
    return !list || json_is_array(list);
}

static bool is_same_person(Str a, Str b)
{
    return str_eq_ignoring_case(str_without_prefix(a, S("@")), str_without_prefix(b, S("@")));
}

static bool read_waivers(const Reader *reader, json_t *list, Str request_author)
{
    if (list && !json_is_array(list))
        return reject(reader, "`waivers` must be a list");
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *entry = json_array_get(list, i);
        WaiveRequest request = {.author = field_text(entry, "author"),
                                .reason = field_text(entry, "reason")};
        if (!read_names(&request.items, reader->arena, field(entry, "items"))
            || request.items.count == 0 || request.author.len == 0 || request.reason.len == 0)
            return reject(reader, "each waiver needs `author`, a list `items` and `reason`");
        if (!is_same_person(request.author, request_author))
            VEC_PUSH(reader->arena, &reader->approvals->waive_requests, request);
    }
    return true;
}

static bool check_keys(const Reader *reader, json_t *document)
{
    static const char *const texts[] = {"head", "author", "description"};
    StrVec known =
        str_split(reader->arena, S("version head author description approvers waivers"), S(" "));
    for (void *member = json_object_iter(document); member;
         member = json_object_iter_next(document, member)) {
        const char *key = json_object_iter_key(member);
        if (!strvec_has(known, str_from(key)))
            return reject(reader, str_format(reader->arena, "unknown key `%s`; the keys are %s",
                                             key, str_join(reader->arena, known, S(", ")).ptr)
                                      .ptr);
    }
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (field(document, texts[i]) && !json_is_string(field(document, texts[i])))
            return reject(reader, str_format(reader->arena, "`%s` must be a text", texts[i]).ptr);
    return true;
}

static bool read_own_format(const Reader *reader, json_t *document)
{
    Approvals *approvals = reader->approvals;
    if (json_number_value(field(document, "version")) != FORMAT_VERSION)
        return reject(reader, "this prcheck reads only `\"version\": 1`, as a number");
    // Both forges give null for a request with no description.
    if (json_is_null(field(document, "description")))
        json_object_del(document, "description");
    if (!check_keys(reader, document))
        return false;
    Str head = field_text(document, "head");
    Str author = field_text(document, "author");
    if (field(document, "head") && head.len < SHORTEST_ID)
        return reject(reader, "`head` must be a commit id of at least seven digits");
    StrVec names = {0};
    if (!read_names(&names, reader->arena, field(document, "approvers")))
        return reject(reader, "`approvers` must be a list of logins");
    FOR_EACH(name, names)
        if (!is_same_person(*name, author))
            VEC_PUSH(reader->arena, &approvals->approvers, *name);
    if (!read_waivers(reader, field(document, "waivers"), author))
        return false;

    Str reviewed = reader->file->head_id;
    if (reviewed.len > 0 && !str_eq_ignoring_case(str_slice(reviewed, 0, head.len), head)) {
        *approvals = (Approvals){0};
        reader->file->remark = S("it is for another head, so nothing in it counts");
    }
    approvals->description = field_text(document, "description");
    return true;
}

static bool read_any_form(const Reader *reader)
{
    JsonVec documents = {0};
    if (!read_documents(&documents, reader) || documents.count == 0)
        return false;
    json_t *first = (json_t *)documents.items[0];
    if (json_is_array(first))
        return read_github_reviews(reader, documents);
    if (documents.count > 1)
        return reject(reader, "more follows the JSON object");
    if (field(first, "version"))
        return read_own_format(reader, first);
    if (field(first, "approved_by"))
        return read_gitlab_approvals(reader, field(first, "approved_by"));
    if (field(first, "message"))
        return reject(reader, "this is a forge's error message, not a list of approvals");
    return reject(reader, "expected `\"version\": 1`, GitHub's reviews or GitLab's `approved_by`");
}

bool consent_from_file(Approvals *approvals, Arena *arena, ApprovalsFile *file, Error *error)
{
    Approvals read = {0};
    *approvals = read;
    if (!read_any_form(&(Reader){.arena = arena, .file = file, .approvals = &read, .error = error}))
        return false;
    *approvals = read;
    approvals->are_known = true;
    return true;
}
