#include "engine/change/git/index.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "engine/base/file.h"
#include "engine/change/git/handle.h"

enum {
    FIRST_VERSION = 2,
    COMPRESSED_VERSION = 4, // each path is stored as its difference from the previous one
    ENTRY_ALIGNMENT = 8,
    FLAG_ASSUME_VALID = 0x8000,
    FLAG_EXTENDED = 0x4000,
    FLAG_STAGE = 0x3000,
    EXTENDED_SKIP_WORKTREE = 0x4000,
    EXTENDED_INTENT_TO_ADD = 0x2000,
    VARINT_MORE = 0x80,
    VARINT_BITS = 7,
    WORD_BITS = 64,
    RUN_LENGTH_BITS = 32,
    BYTE_BITS = 8,
};

typedef struct {
    Str rest;
    bool has_failed;
} Reader;

typedef struct {
    Str path;
    Str id;
    uint32_t mode;
    IndexStat stat;
} Record;

typedef VEC(Record) RecordVec;

typedef struct {
    RecordVec records;
    Str link; // the extension that makes it the small half of a split index
} IndexFile;

static Str take(Reader *reader, size_t count)
{
    reader->has_failed |= count > reader->rest.len;
    Str taken = str_slice(reader->rest, 0, count);
    reader->rest = str_skip(reader->rest, count);
    return taken;
}

static uint64_t take_number(Reader *reader, size_t size)
{
    Str bytes = take(reader, size);
    uint64_t value = 0;
    for (size_t i = 0; i < bytes.len; i++)
        value = value << BYTE_BITS | (unsigned char)bytes.ptr[i];
    return value;
}

static uint32_t take_word(Reader *reader)
{
    return (uint32_t)take_number(reader, sizeof(uint32_t));
}

static size_t take_varint(Reader *reader)
{
    size_t byte = take_number(reader, 1);
    size_t value = byte & ~(size_t)VARINT_MORE;
    while (byte & VARINT_MORE) {
        byte = take_number(reader, 1);
        value = (value + 1) << VARINT_BITS | (byte & ~(size_t)VARINT_MORE);
    }
    return value;
}

static Str take_terminated(Reader *reader)
{
    Str text = take(reader, reader->rest.len ? strnlen(reader->rest.ptr, reader->rest.len) : 0);
    take(reader, 1);
    return text;
}

// record: ctime, mtime, device, inode, mode, owner, group, size, id, flags, [more flags]
static Record take_fixed_fields(Reader *reader)
{
    Record record = {0};
    record.stat.changed_seconds = take_word(reader);
    take_word(reader);
    record.stat.modified_seconds = take_word(reader);
    record.stat.modified_nanoseconds = take_word(reader);
    take(reader, 2 * sizeof(uint32_t));
    record.mode = take_word(reader);
    take(reader, 2 * sizeof(uint32_t));
    record.stat.size = take_word(reader);
    record.id = take(reader, ID_SIZE);
    uint64_t flags = take_number(reader, sizeof(uint16_t));
    uint64_t extended = flags & FLAG_EXTENDED ? take_number(reader, sizeof(uint16_t)) : 0;
    record.stat.is_assumed = flags & FLAG_ASSUME_VALID;
    record.stat.is_conflicted = flags & FLAG_STAGE;
    record.stat.is_skipped = extended & EXTENDED_SKIP_WORKTREE;
    record.stat.is_intended = extended & EXTENDED_INTENT_TO_ADD;
    return record;
}

static Record take_record(Reader *reader, Arena *arena, uint32_t version, Str previous_path)
{
    size_t before = reader->rest.len;
    Record record = take_fixed_fields(reader);
    if (version == COMPRESSED_VERSION) {
        size_t dropped = take_varint(reader);
        reader->has_failed |= dropped > previous_path.len;
        Str kept = str_slice(previous_path, 0, previous_path.len - dropped);
        record.path = str_concat(arena, kept, take_terminated(reader));
        return record;
    }
    record.path = take_terminated(reader);
    size_t used = before - reader->rest.len;
    take(reader, (ENTRY_ALIGNMENT - used % ENTRY_ALIGNMENT) % ENTRY_ALIGNMENT);
    return record;
}

static bool parse(IndexFile *index, Arena *arena, Str bytes)
{
    Reader reader = {bytes};
    bool is_index = str_is(take(&reader, strlen("DIRC")), "DIRC");
    uint32_t version = take_word(&reader);
    if (!is_index || version < FIRST_VERSION || version > COMPRESSED_VERSION)
        return false;
    Str path = {0};
    for (uint32_t count = take_word(&reader); count && !reader.has_failed; count--) {
        VEC_PUSH(arena, &index->records, take_record(&reader, arena, version, path));
        path = VEC_LAST(index->records).path;
    }
    while (reader.rest.len > ID_SIZE && !reader.has_failed) {
        Str signature = take(&reader, strlen("link"));
        Str data = take(&reader, take_word(&reader));
        if (str_is(signature, "link"))
            index->link = data;
    }
    return !reader.has_failed && reader.rest.len == ID_SIZE;
}

static bool damaged(Str path, Error *error)
{
    return error_set(error, "the index %.*s is damaged; remove it and run `git reset`",
                     STR_ARG(path));
}

static bool read_file(IndexFile *index, Arena *arena, Str path, Error *error)
{
    Str bytes = {0};
    return file_read(&bytes, arena, path, error)
           && (parse(index, arena, bytes) || damaged(path, error));
}

// bitmap: bit count, word count, words, position of the last marker. Each marker word gives a run
// of equal words, and the number of literal words that follow it.
static bool *take_bitmap(Reader *reader, Arena *arena, size_t size)
{
    bool *bits = NEW_ARRAY(arena, bool, size);
    take_word(reader);
    Reader words = {take(reader, take_word(reader) * sizeof(uint64_t))};
    take_word(reader);
    size_t at = 0;
    while (words.rest.len && at < size) {
        uint64_t marker = take_number(&words, sizeof marker);
        uint64_t run = (uint64_t)(uint32_t)(marker >> 1) * WORD_BITS;
        for (; run && at < size; run--)
            bits[at++] = marker & 1;
        for (uint64_t left = marker >> (RUN_LENGTH_BITS + 1); left && at < size; left--) {
            uint64_t word = take_number(&words, sizeof word);
            for (int bit = 0; bit < WORD_BITS && at < size; bit++)
                bits[at++] = word >> bit & 1;
        }
    }
    return bits;
}

// The first records replace shared ones, in order and with no path of their own; the rest are new.
static bool merge_shared(IndexFile *index, Arena *arena, RecordVec shared, Reader *link)
{
    bool has_bitmaps = link->rest.len > 0;
    const bool *deleted = take_bitmap(link, arena, shared.count);
    const bool *replaced = take_bitmap(link, arena, shared.count);
    RecordVec merged = {0};
    size_t next = 0;
    for (size_t i = 0; i < shared.count; i++) {
        if (replaced[i] && next == index->records.count)
            return false;
        Record record = replaced[i] ? index->records.items[next++] : shared.items[i];
        record.path = shared.items[i].path;
        if (!deleted[i])
            VEC_PUSH(arena, &merged, record);
    }
    for (; next < index->records.count; next++)
        VEC_PUSH(arena, &merged, index->records.items[next]);
    index->records = merged;
    return !has_bitmaps || !link->has_failed;
}

static bool join_split_index(IndexFile *index, Store *store, Str path, Error *error)
{
    static const char no_id[ID_SIZE];
    Reader link = {index->link};
    Str id = take(&link, ID_SIZE);
    if (link.has_failed || str_eq(id, (Str){no_id, ID_SIZE}))
        return true;
    Str shared_path =
        str_format(store->arena, "%s/sharedindex.%s", store->repository->git_folder.ptr,
                   object_id_to_hex(store->arena, id).ptr);
    IndexFile shared = {0};
    return read_file(&shared, store->arena, shared_path, error)
           && (merge_shared(index, store->arena, shared.records, &link) || damaged(path, error));
}

// Git runs hooks in the working copy's root, so that is what a relative path starts from.
static Str index_path(Arena *arena, const Repository *repository)
{
    Str given = str_from(getenv("GIT_INDEX_FILE"));
    if (given.len == 0)
        return path_below(arena, repository->git_folder, S("index"));
    return given.ptr[0] == '/' ? given : path_below(arena, repository->work_folder, given);
}

Snapshot *index_snapshot(Store *store, Error *error)
{
    Snapshot *snapshot = store_snapshot(store, (Str){0});
    Str path = index_path(store->arena, store->repository);
    struct stat status = {0};
    if (stat(path.ptr, &status) != 0 && errno == ENOENT)
        return snapshot;
    IndexFile index = {0};
    if (!read_file(&index, store->arena, path, error)
        || !join_split_index(&index, store, path, error))
        return NULL;
    FOR_EACH(record, index.records) {
        // A sparse index names a whole folder, with a slash at the end.
        Str name = str_without_suffix(record->path, S("/"));
        if (!path_is_plain(name)) {
            damaged(path, error);
            return NULL;
        }
        record->stat.is_racy = record->stat.modified_seconds >= (uint32_t)status.st_mtime;
        Entry entry = {.mode = mode_from_bits(record->mode), .id = record->id};
        entry.stat = &record->stat;
        snapshot_put_entry(snapshot, name, entry);
    }
    return snapshot;
}

static bool leave_out_unstaged(Snapshot *staged, Folder *folder, Str path, Error *error)
{
    FOR_EACH(entry, folder->entries) {
        const IndexStat *stat = entry->stat;
        if (stat && !stat->is_conflicted && !stat->is_intended)
            continue;
        Str below = path_below(staged->store->arena, path, entry->name);
        if (stat && stat->is_conflicted)
            return error_set(error, "%s has a merge conflict; resolve it and run `git add`",
                             below.ptr);
        if (stat)
            snapshot_remove(staged, below);
        else if (!leave_out_unstaged(staged, entry->folder, below, error))
            return false;
    }
    return true;
}

Snapshot *index_as_staged(Snapshot *index, Error *error)
{
    Snapshot *staged = snapshot_overlay(index->store->arena, index);
    return leave_out_unstaged(staged, index->root.folder, S(""), error) ? staged : NULL;
}
