#include "engine/change/git/loose.h"

#include <ctype.h>
#include <dirent.h>
#include <fcntl.h>
#include <git2/sys/odb_backend.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "engine/change/git/objects.h"

enum {
    PRIORITY = 10, // above libgit2's own readers
    HEXADECIMAL = 16,
    MAX_HEADER_SIZE = 32,
    MAX_INFLATION = 1032, // the most that one compressed byte can become
};

typedef struct {
    git_odb_backend backend;
    Str objects;
    bool has_folder[UCHAR_MAX + 1]; // by the first byte of an id
} LooseReader;

typedef struct {
    git_object_t type;
    size_t size;
    void *data;
} LooseObject;

// header: type, space, size, NUL
static bool inflate_header(LooseObject *object, z_stream *stream)
{
    char header[MAX_HEADER_SIZE] = {0};
    size_t length = 0;
    do {
        stream->next_out = (Bytef *)&header[length++];
        stream->avail_out = 1;
        if (inflate(stream, Z_SYNC_FLUSH) < 0 || stream->avail_out)
            return false;
    } while (header[length - 1] && length + 1 < sizeof header);
    char *space = strchr(header, ' ');
    int64_t size = 0;
    if (!space || !str_to_integer(&size, str_from(space + 1)) || size < 0 || size >= UINT_MAX
        || (size_t)size / MAX_INFLATION > stream->total_in + stream->avail_in)
        return false;
    *space = '\0';
    *object = (LooseObject){git_object_string2type(header), (size_t)size};
    return object->type != GIT_OBJECT_INVALID;
}

static bool inflate_body(LooseObject *object, z_stream *stream, git_odb_backend *backend)
{
    char *data = git_odb_backend_data_alloc(backend, object->size + 1);
    if (!data)
        out_of_memory();
    stream->next_out = (Bytef *)data;
    stream->avail_out = (uInt)object->size + 1;
    if (inflate(stream, Z_FINISH) != Z_STREAM_END || stream->avail_out != 1) {
        git_odb_backend_data_free(backend, data);
        return false;
    }
    data[object->size] = '\0';
    object->data = data;
    return true;
}

static bool read_file(LooseObject *object, int descriptor, git_odb_backend *backend)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0 || status.st_size > UINT_MAX)
        return false;
    void *bytes = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (bytes == MAP_FAILED)
        return false;
    z_stream stream = {.next_in = bytes, .avail_in = (uInt)status.st_size};
    if (inflateInit(&stream) != Z_OK)
        out_of_memory();
    bool is_read = inflate_header(object, &stream) && inflate_body(object, &stream, backend);
    inflateEnd(&stream);
    munmap(bytes, (size_t)status.st_size);
    return is_read;
}

static int read_object(void **data, size_t *size, git_object_t *type, git_odb_backend *backend,
                       const git_oid *id)
{
    const LooseReader *reader = (const LooseReader *)backend;
    if (!reader->has_folder[id->id[0]])
        return GIT_ENOTFOUND;
    char hex[HEX_ID_LENGTH + 1];
    char path[PATH_MAX];
    git_oid_tostr(hex, sizeof hex, id);
    snprintf(path, sizeof path, "%s/%.2s/%s", reader->objects.ptr, hex, hex + 2);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return GIT_ENOTFOUND;
    LooseObject object = {0};
    bool is_read = read_file(&object, descriptor, backend);
    close(descriptor);
    *data = object.data;
    *size = object.size;
    *type = object.type;
    return is_read ? 0 : GIT_ERROR;
}

static void leave_to_arena(git_odb_backend *backend)
{
    (void)backend;
}

// A fresh clone has no loose objects, and one listing spares a failed `open` for each packed one.
static void note_folders(LooseReader *reader)
{
    DIR *listing = opendir(reader->objects.ptr);
    if (!listing) {
        memset(reader->has_folder, true, sizeof reader->has_folder);
        return;
    }
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing)) {
        const char *name = entry->d_name;
        if (strlen(name) == 2 && isxdigit((unsigned char)name[0])
            && isxdigit((unsigned char)name[1]))
            reader->has_folder[strtoul(name, NULL, HEXADECIMAL)] = true;
    }
    closedir(listing);
}

void loose_reader_add(Arena *arena, git_odb *database, Str objects)
{
    LooseReader *reader = NEW(arena, LooseReader);
    git_odb_init_backend(&reader->backend, GIT_ODB_BACKEND_VERSION);
    reader->backend.read = read_object;
    reader->backend.free = leave_to_arena;
    reader->objects = str_copy(arena, objects);
    note_folders(reader);
    git_odb_add_backend(database, &reader->backend, PRIORITY);
}
