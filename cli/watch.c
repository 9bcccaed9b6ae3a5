#include "cli/watch.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "cli/command.h"

enum {
    TICKS_PER_SECOND = 10,
    NANOSECONDS_PER_SECOND = 1000000000,
    LONGEST_LINE = 128,
    DECIMAL = 10,
};

struct Watch {
    pthread_t thread;
    bool is_running;
    sem_t stop;
    Str work;
    double cpu_limit; // seconds
    size_t memory_limit;
    clock_t start;
    bool shows_progress;
    unsigned seconds_shown;
};

static void erase_progress(const Watch *watch)
{
    if (watch->seconds_shown)
        fputs("\r\033[K", stderr);
}

static _Noreturn void give_up(const Watch *watch, double limit, const char *what)
{
    erase_progress(watch);
    fprintf(stderr, "prcheck: no trustworthy review: it needs more than %.15g %s\n", limit, what);
    _exit(EXIT_NO_REVIEW);
}

// Zero if unknown. The peak of getrusage will not do: it includes that of the parent process.
static size_t resident_bytes(void)
{
    char line[LONGEST_LINE] = {0};
    int descriptor = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return 0;
    const char *second = read(descriptor, line, sizeof line - 1) > 0 ? strchr(line, ' ') : NULL;
    close(descriptor);
    return second ? strtoul(second, NULL, DECIMAL) * (size_t)sysconf(_SC_PAGESIZE) : 0;
}

// CPU time, so that a busy machine does not change the outcome.
static void enforce_limits(const Watch *watch)
{
    if ((double)(clock() - watch->start) / CLOCKS_PER_SEC > watch->cpu_limit)
        give_up(watch, watch->cpu_limit, "seconds of CPU time (limits.cpu_seconds)");
    if (resident_bytes() > watch->memory_limit)
        give_up(watch, (double)watch->memory_limit, "bytes of memory (limits.memory)");
}

// False once the review has ended.
static bool wait_a_tick(Watch *watch)
{
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_nsec += NANOSECONDS_PER_SECOND / TICKS_PER_SECOND;
    deadline.tv_sec += deadline.tv_nsec / NANOSECONDS_PER_SECOND;
    deadline.tv_nsec %= NANOSECONDS_PER_SECOND;
    while (sem_timedwait(&watch->stop, &deadline) != 0) {
        if (errno != EINTR)
            return true;
    }
    return false;
}

static void *keep_watch(void *argument)
{
    Watch *watch = argument;
    for (unsigned tick = 1; wait_a_tick(watch); tick++) {
        enforce_limits(watch);
        if (watch->shows_progress && tick % TICKS_PER_SECOND == 0)
            fprintf(stderr, "\rprcheck: %.*s, %u s", STR_ARG(watch->work), ++watch->seconds_shown);
    }
    return NULL;
}

Watch *watch_start(Arena *arena, const Rules *rules, Str work)
{
    Watch *watch = NEW(arena, Watch);
    *watch = (Watch){
        .work = work,
        .cpu_limit = setting_number(rules->settings, "limits.cpu_seconds"),
        .memory_limit = setting_count(rules->settings, "limits.memory"),
        .start = clock(),
        .shows_progress = isatty(STDERR_FILENO),
    };
    sem_init(&watch->stop, 0, 0);
    watch->is_running = pthread_create(&watch->thread, NULL, keep_watch, watch) == 0;
    return watch;
}

void watch_stop(Watch *watch)
{
    sem_post(&watch->stop);
    if (watch->is_running)
        pthread_join(watch->thread, NULL);
    sem_destroy(&watch->stop);
    // Otherwise the outcome would depend on where the last tick fell.
    enforce_limits(watch);
    erase_progress(watch);
}
