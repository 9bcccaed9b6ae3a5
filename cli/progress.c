#include "cli/progress.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

struct Progress {
    pthread_t thread;
    sem_t stop;
    size_t file_count;
};

static void *show(void *argument)
{
    Progress *progress = argument;
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    unsigned seconds = 0;
    for (deadline.tv_sec++; sem_timedwait(&progress->stop, &deadline) != 0;) {
        if (errno != ETIMEDOUT)
            continue;
        fprintf(stderr, "\rprcheck: reviewing %zu files, %u s", progress->file_count, ++seconds);
        deadline.tv_sec++;
    }
    if (seconds)
        fputs("\r\033[K", stderr);
    return NULL;
}

Progress *progress_start(Arena *arena, size_t file_count)
{
    if (!isatty(STDERR_FILENO))
        return NULL;
    Progress *progress = NEW(arena, Progress);
    progress->file_count = file_count;
    sem_init(&progress->stop, 0, 0);
    return pthread_create(&progress->thread, NULL, show, progress) == 0 ? progress : NULL;
}

void progress_stop(Progress *progress)
{
    if (!progress)
        return;
    sem_post(&progress->stop);
    pthread_join(progress->thread, NULL);
    sem_destroy(&progress->stop);
}
