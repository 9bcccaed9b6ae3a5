#include <signal.h>

#include "cli/arguments.h"
#include "cli/help.h"
#include "engine/base/heap.h"

static ExitCode run(Invocation *invocation, StrVec words)
{
    Request request = {0};
    if (!arguments_read(&request, invocation, words))
        return EXIT_NO_REVIEW;
    if (!request.wants_help && !request.wants_version)
        return request.command->run(invocation);

    Str text = help_version(invocation->arena);
    if (request.wants_help)
        text = request.names_command ? help_for_command(invocation->arena, request.command)
                                     : help_overview(invocation->arena);
    return command_write(invocation, S("-"), text) ? EXIT_GATE_PASSES : EXIT_NO_REVIEW;
}

int main(int argc, char **argv)
{
    // A closed pipe or a file size limit becomes a failed write, which is reported.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    heap_tune();

    // Freeing it all at exit would only cost time; being static keeps it from looking like a leak.
    static Arena *volatile arena;
    arena = arena_new();
    Error error = {arena};
    Invocation invocation = {arena, &error};
    StrVec words = {0};
    for (int i = 1; i < argc; i++)
        VEC_PUSH(arena, &words, str_from(argv[i]));

    ExitCode code = run(&invocation, words);
    if (code == EXIT_NO_REVIEW && error.message.len)
        command_remark(&invocation, "%.*s", STR_ARG(error.message));
    return (int)code;
}
