#include "engine/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/base/buf.h"
#include "engine/base/path.h"

enum {
    CHUNK_SIZE = 64 * 1024,
    NEW_FILE_MODE = 0666,
    PERMISSION_BITS = 07777,
    TEMPORARY_NAME_TRIES = 100,
};

static bool fail(Error *error, const char *verb, Str name)
{
    return error_set(error, "cannot %s %.*s: %s", verb, STR_ARG(name), strerror(errno));
}

// A parent process may have left a pipe in non-blocking mode.
static bool should_retry(int descriptor, short event)
{
    if (errno == EAGAIN)
        return poll(&(struct pollfd){.fd = descriptor, .events = event}, 1, -1) >= 0;
    return errno == EINTR;
}

bool file_read_descriptor(Str *bytes, Arena *arena, int descriptor, Str name, Error *error)
{
    Buf content = buf_new(arena);
    char chunk[CHUNK_SIZE];
    for (;;) {
        ssize_t count = read(descriptor, chunk, sizeof chunk);
        if (count == 0)
            break;
        if (count > 0)
            buf_add(&content, (Str){chunk, (size_t)count});
        else if (!should_retry(descriptor, POLLIN))
            return fail(error, "read", name);
    }
    *bytes = buf_text(&content);
    return true;
}

bool file_read(Str *bytes, Arena *arena, Str path, Error *error)
{
    int descriptor = open(str_copy(arena, path).ptr, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return fail(error, "read", path);
    bool is_read = file_read_descriptor(bytes, arena, descriptor, path, error);
    close(descriptor);
    return is_read;
}

bool file_write_descriptor(int descriptor, Str name, Str bytes, Error *error)
{
    while (bytes.len) {
        ssize_t count = write(descriptor, bytes.ptr, bytes.len);
        if (count >= 0)
            bytes = str_skip(bytes, (size_t)count);
        else if (!should_retry(descriptor, POLLOUT))
            return fail(error, "write", name);
    }
    return true;
}

static bool write_and_close(int descriptor, Str name, Str bytes, Error *error)
{
    bool is_written = file_write_descriptor(descriptor, name, bytes, error);
    if (close(descriptor) != 0 && is_written)
        return fail(error, "write", name);
    return is_written;
}

static int create_beside(Str *temporary, Arena *arena, Str target)
{
    Str folder = str_without_suffix(target, path_name(target));
    int descriptor = -1;
    for (int i = 0; i < TEMPORARY_NAME_TRIES; i++) {
        *temporary = str_format(arena, "%.*s.prcheck-%d-%d.tmp", STR_ARG(folder), getpid(), i);
        descriptor = open(temporary->ptr, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, NEW_FILE_MODE);
        if (descriptor >= 0 || errno != EEXIST)
            break;
    }
    return descriptor;
}

// `old` is NULL if there is no such file yet.
static bool replace(Arena *arena, Str path, const struct stat *old, Str bytes, Error *error)
{
    char resolved[PATH_MAX];
    Str target = old && realpath(path.ptr, resolved) ? str_from(resolved) : path;
    Str temporary = {0};
    int descriptor = create_beside(&temporary, arena, target);
    if (descriptor < 0)
        return fail(error, "write", path);
    if (old)
        fchmod(descriptor, old->st_mode & PERMISSION_BITS);
    bool is_done = write_and_close(descriptor, path, bytes, error)
                   && (rename(temporary.ptr, target.ptr) == 0 || fail(error, "write", path));
    if (!is_done)
        unlink(temporary.ptr);
    return is_done;
}

// A signal takes effect only once the temporary file is renamed or removed.
static sigset_t hold_signals(void)
{
    static const int held[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXFSZ};
    sigset_t signals;
    sigset_t previous;
    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT_OF(held); i++)
        sigaddset(&signals, held[i]);
    pthread_sigmask(SIG_BLOCK, &signals, &previous);
    return previous;
}

// `/dev/stdout` may lead to a regular file, which the shell holds open and must not be replaced.
static bool is_stream(Str path, const struct stat *status)
{
    return !S_ISREG(status->st_mode) || str_starts_with(path, S("/dev/std"))
           || str_starts_with(path, S("/dev/fd/"));
}

bool file_write_atomically(Arena *arena, Str path, Str bytes, Error *error)
{
    path = str_copy(arena, path);
    struct stat old;
    bool exists = stat(path.ptr, &old) == 0;
    if (exists && is_stream(path, &old)) {
        int descriptor = open(path.ptr, O_WRONLY | O_APPEND | O_CLOEXEC);
        return descriptor < 0 ? fail(error, "write", path)
                              : write_and_close(descriptor, path, bytes, error);
    }
    if (exists && access(path.ptr, W_OK) != 0)
        return fail(error, "write", path);
    sigset_t previous = hold_signals();
    bool is_done = replace(arena, path, exists ? &old : NULL, bytes, error);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return is_done;
}
