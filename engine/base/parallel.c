#include "engine/base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum {
    MAX_THREADS = 32,
    // The same as a main thread has, whatever the C library's default.
    STACK_SIZE = 8 * 1024 * 1024,
};

typedef struct {
    size_t count;
    atomic_size_t next;
    void (*work)(void *, size_t);
    void *context;
} Queue;

static void *drain(void *argument)
{
    Queue *queue = argument;
    for (size_t i = queue->next++; i < queue->count; i = queue->next++)
        queue->work(queue->context, i);
    return NULL;
}

static size_t core_count(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
}

size_t parallel_thread_count(size_t count, size_t grain, size_t threads)
{
    size_t wanted = count / grain;
    if (wanted <= 1)
        return 1;
    if (threads == 0)
        threads = core_count();
    return wanted < threads ? wanted : threads;
}

void parallel_for_each(size_t count, size_t grain, size_t threads, void (*work)(void *, size_t),
                       void *context)
{
    Queue queue = {.count = count, .work = work, .context = context};
    size_t wanted = parallel_thread_count(count, grain, threads);

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    pthread_t workers[MAX_THREADS];
    size_t started = 0;
    // The caller is one of the threads, so the work is done even if no other can start.
    while (started + 1 < wanted && started < MAX_THREADS
           && pthread_create(&workers[started], &attributes, drain, &queue) == 0)
        started++;
    pthread_attr_destroy(&attributes);

    drain(&queue);
    for (size_t i = 0; i < started; i++)
        pthread_join(workers[i], NULL);
}
