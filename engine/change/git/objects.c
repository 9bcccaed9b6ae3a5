#include "engine/change/git/objects.h"

#include <time.h>

#include "engine/change/git/handle.h"

enum {
    OCTAL = 8,
    MAX_MODE_DIGITS = 7,
    SECONDS_PER_MINUTE = 60,
    MINUTES_PER_HOUR = 60,
    ZONE_HOUR = 100, // +0830 is eight hours and thirty minutes
    FIRST_YEAR = 1900,
    MAX_TREE_OR_COMMIT_SIZE = 256 * 1024 * 1024,
};

static void start_once(void)
{
    // Repository extensions that make no difference to a reader.
    static const char *extensions[] = {"worktreeconfig", "partialclone", "preciousobjects",
                                       "relativeworktrees"};
    git_libgit2_init();
    git_libgit2_opts(GIT_OPT_SET_EXTENSIONS, extensions, COUNT_OF(extensions));
    // Ownership is checked in ownership.c, by git's rules.
    git_libgit2_opts(GIT_OPT_SET_OWNER_VALIDATION, 0);
    // Like git, rely on zlib's checksum; and the store keeps what it has read.
    git_libgit2_opts(GIT_OPT_ENABLE_STRICT_HASH_VERIFICATION, 0);
    git_libgit2_opts(GIT_OPT_ENABLE_CACHING, 0);
}

void repository_start_library(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_once);
}

const char *library_error(void)
{
    const git_error *error = git_error_last();
    return error && error->message ? error->message : "unknown error";
}

static Object failed(int code)
{
    const git_error *error = git_error_last();
    if (error && error->klass == GIT_ERROR_NOMEMORY)
        out_of_memory();
    return (Object){.failure = code == GIT_ENOTFOUND ? OBJECT_MISSING : OBJECT_CORRUPT};
}

static Object read_from(git_odb *database, Str id, git_object_t wanted, size_t size_limit)
{
    git_oid oid;
    git_oid_fromraw(&oid, (const unsigned char *)id.ptr);
    Object object = {0};
    git_object_t type = GIT_OBJECT_INVALID;
    int code = git_odb_read_header(&object.size, &type, database, &oid);
    if (code != 0 || type != wanted)
        return failed(code);
    if (object.size > size_limit)
        return object;
    git_odb_object *handle = NULL;
    code = git_odb_read(&handle, database, &oid);
    if (code != 0)
        return failed(code);
    object.handle = handle;
    return object;
}

static Object read_object(Repository *repository, Str id, git_object_t wanted, size_t size_limit)
{
    git_odb *database = databases_take(repository->databases);
    Object object = read_from(database, id, wanted, size_limit);
    databases_give_back(repository->databases, database);
    return object;
}

Object object_read_blob(Repository *repository, Str id, size_t size_limit)
{
    return read_object(repository, id, GIT_OBJECT_BLOB, size_limit);
}

static void free_handle(void *handle)
{
    git_odb_object_free(handle);
}

Str object_keep(Arena *arena, const Object *object)
{
    if (!object->handle)
        return (Str){0};
    arena_defer(arena, free_handle, object->handle);
    return (Str){git_odb_object_data(object->handle), git_odb_object_size(object->handle)};
}

void object_free(const Object *object)
{
    free_handle(object->handle);
}

// entry: octal mode, space, name, NUL, id
static bool take_tree_entry(Entry *entry, Str *rest)
{
    uint32_t bits = 0;
    size_t at = 0;
    for (; at < rest->len && rest->ptr[at] != ' '; at++) {
        if (at == MAX_MODE_DIGITS || rest->ptr[at] < '0' || rest->ptr[at] > '7')
            return false;
        bits = bits * OCTAL + (uint32_t)(rest->ptr[at] - '0');
    }
    Str tail = str_skip(*rest, at + 1);
    Str name = {tail.ptr, tail.len ? strnlen(tail.ptr, tail.len) : 0};
    if (name.len == 0 || tail.len < name.len + 1 + ID_SIZE || memchr(name.ptr, '/', name.len))
        return false;
    *entry = (Entry){name, mode_from_bits(bits), {name.ptr + name.len + 1, ID_SIZE}};
    *rest = str_skip(tail, name.len + 1 + ID_SIZE);
    return true;
}

static bool parse_tree(Folder *folder, Arena *arena, Str bytes)
{
    Entry entry;
    Str rest = bytes;
    while (take_tree_entry(&entry, &rest))
        folder->entries.capacity++;
    if (rest.len)
        return false;
    folder->entries.items = NEW_ARRAY(arena, Entry, folder->entries.capacity);
    while (take_tree_entry(&entry, &bytes))
        VEC_PUSH(arena, &folder->entries, entry);
    folder_sort(folder);
    // Of two entries with one name, one would hide the other from the review.
    for (size_t i = 1; i < folder->entries.count; i++) {
        if (str_eq(folder->entries.items[i - 1].name, folder->entries.items[i].name))
            return false;
    }
    return true;
}

Folder *object_read_tree(Arena *arena, Repository *repository, Str id)
{
    Folder *folder = NEW(arena, Folder);
    Object object = read_object(repository, id, GIT_OBJECT_TREE, MAX_TREE_OR_COMMIT_SIZE);
    if (!object.handle || !parse_tree(folder, arena, object_keep(arena, &object)))
        *folder = (Folder){.problem = object_problem(arena, repository, id, object.failure)};
    return folder;
}

// signature: name <address> seconds zone
static bool parse_time(int64_t *seconds, int64_t *zone, Str signature)
{
    size_t end = str_find_last(signature, S(">"));
    if (end == STR_NOT_FOUND)
        return false;
    Str seconds_text = {0};
    Str zone_text = {0};
    str_cut(&seconds_text, &zone_text, str_trim(str_skip(signature, end + 1)), S(" "));
    return str_to_integer(seconds, seconds_text)
           && str_to_integer(zone, str_without_prefix(zone_text, S("+")));
}

static int year_of(Str signature)
{
    int64_t seconds = 0;
    int64_t zone = 0;
    if (!parse_time(&seconds, &zone, signature) || seconds < 0 || seconds > UINT32_MAX
        || zone < INT16_MIN || zone > INT16_MAX)
        return 0;
    int64_t minutes = zone / ZONE_HOUR * MINUTES_PER_HOUR + zone % ZONE_HOUR;
    time_t local = seconds + minutes * SECONDS_PER_MINUTE;
    struct tm date;
    return gmtime_r(&local, &date) ? date.tm_year + FIRST_YEAR : 0;
}

static void parse_header(StoredCommit *stored, Arena *arena, Str line)
{
    Str key = {0};
    Str value = {0};
    int64_t zone = 0;
    str_cut(&key, &value, line, S(" "));
    if (str_is(key, "tree"))
        stored->tree_id = object_id_from_hex(arena, value);
    else if (str_is(key, "parent") && value.len == HEX_ID_LENGTH)
        VEC_PUSH(arena, &stored->parent_ids, object_id_from_hex(arena, value));
    else if (str_is(key, "author"))
        stored->commit.author_year = year_of(value);
    else if (str_is(key, "committer"))
        parse_time(&stored->time, &zone, value);
}

static bool parse_commit(StoredCommit *stored, Arena *arena, Str rest)
{
    Str line = {0};
    while (str_next_line(&line, &rest) && line.len)
        parse_header(stored, arena, line);
    while (str_starts_with(rest, S("\n")))
        rest = str_skip(rest, 1);
    stored->commit.message = rest;
    str_next_line(&stored->commit.subject, &rest);
    stored->commit.is_merge = stored->parent_ids.count > 1;
    return stored->tree_id.len && !strvec_has(stored->parent_ids, S(""));
}

ObjectFailure object_read_commit(StoredCommit *commit, Arena *arena, Repository *repository, Str id)
{
    *commit = (StoredCommit){.id = id, .commit.id = object_id_to_hex(arena, id)};
    Object object = read_object(repository, id, GIT_OBJECT_COMMIT, MAX_TREE_OR_COMMIT_SIZE);
    if (object.failure != OBJECT_FINE)
        return object.failure;
    return parse_commit(commit, arena, object_keep(arena, &object)) ? OBJECT_FINE : OBJECT_CORRUPT;
}

Str object_problem(Arena *arena, Repository *repository, Str id, ObjectFailure failure)
{
    Str hex = object_id_to_hex(arena, id);
    if (failure == OBJECT_MISSING && repository->is_partial)
        return str_format(arena,
                          "this partial clone lacks object %s; run "
                          "`git fetch --refetch --no-filter %s`",
                          hex.ptr, repository->remote.ptr);
    return str_format(arena, "object %s is %s; run `git fsck`, or clone the repository again",
                      hex.ptr, failure == OBJECT_MISSING ? "missing" : "corrupt");
}

Str object_id_of_bytes(Arena *arena, Str bytes)
{
    git_oid oid = {0};
    git_odb_hash(&oid, bytes.len ? bytes.ptr : "", bytes.len, GIT_OBJECT_BLOB);
    return id_from_oid(arena, &oid);
}

Str object_id_to_hex(Arena *arena, Str id)
{
    git_oid oid;
    git_oid_fromraw(&oid, (const unsigned char *)id.ptr);
    char *hex = NEW_ARRAY(arena, char, HEX_ID_LENGTH + 1);
    git_oid_fmt(hex, &oid);
    return (Str){hex, HEX_ID_LENGTH};
}

Str object_id_from_hex(Arena *arena, Str hex)
{
    git_oid oid;
    if (hex.len != HEX_ID_LENGTH || git_oid_fromstrn(&oid, hex.ptr, hex.len) != 0)
        return (Str){0};
    return id_from_oid(arena, &oid);
}
