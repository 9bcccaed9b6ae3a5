// measure COMMAND...: runs it with no output, and prints its exit status, wall and CPU seconds and
// peak bytes. A child inherits the peak of its parent, so this small program must be the parent.
#include <fcntl.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    CANNOT_RUN = 127,
    KILLED = 128,
    BYTES_PER_KIB = 1024,
};

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double seconds(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static _Noreturn void run_silently(char **command)
{
    int nowhere = open("/dev/null", O_RDWR);
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        dup2(nowhere, descriptor);
    execvp(command[0], command);
    _exit(CANNOT_RUN);
}

int main(int count, char **arguments)
{
    if (count < 2) {
        fputs("usage: measure COMMAND...\n", stderr);
        return 2;
    }
    double start = now();
    pid_t child = fork();
    if (child == 0)
        run_silently(arguments + 1);
    int status = 0;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0) {
        perror("measure");
        return 2;
    }
    double wall = now() - start;
    printf("%d %f %f %ld\n", WIFEXITED(status) ? WEXITSTATUS(status) : KILLED + WTERMSIG(status),
           wall, seconds(usage.ru_utime) + seconds(usage.ru_stime),
           usage.ru_maxrss * BYTES_PER_KIB);
    return 0;
}
