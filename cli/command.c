#include "cli/command.h"

#include <stdio.h>
#include <unistd.h>

#include "engine/base/file.h"
#include "report/report.h"

StrVec option_values(const Invocation *invocation, const char *name)
{
    StrVec values = {0};
    FOR_EACH(option, invocation->options) {
        if (strcmp(option->name, name) == 0)
            VEC_PUSH(invocation->arena, &values, option->value);
    }
    return values;
}

bool option_given(const Invocation *invocation, const char *name)
{
    return option_values(invocation, name).count > 0;
}

Str option_value(const Invocation *invocation, const char *name)
{
    StrVec values = option_values(invocation, name);
    return values.count ? VEC_LAST(values) : (Str){0};
}

bool option_count(size_t *count, Invocation *invocation, const char *name)
{
    if (!option_given(invocation, name))
        return true;
    Str text = option_value(invocation, name);
    int64_t number = 0;
    if (!str_to_integer(&number, text) || number < 1)
        return error_set(invocation->error, "%s takes a whole number above zero, not `%.*s`", name,
                         STR_ARG(text));
    *count = (size_t)number;
    return true;
}

ExitCode command_fail(Invocation *invocation, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    invocation->error->message = str_vformat(invocation->arena, format, arguments);
    va_end(arguments);
    return EXIT_NO_REVIEW;
}

void command_remark(Invocation *invocation, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Str remark = str_vformat(invocation->arena, format, arguments);
    va_end(arguments);
    fprintf(stderr, "prcheck: %.*s\n", STR_ARG(report_safe_for_log(invocation->arena, remark)));
}

bool command_write(Invocation *invocation, Str path, Str bytes)
{
    if (path.len == 0 || str_is(path, "-"))
        return file_write_descriptor(STDOUT_FILENO, S("standard output"), bytes, invocation->error);
    return file_write_atomically(invocation->arena, path, bytes, invocation->error);
}

bool command_read(Str *bytes, Invocation *invocation, Str path)
{
    if (str_is(path, "-"))
        return file_read_descriptor(bytes, invocation->arena, STDIN_FILENO, S("standard input"),
                                    invocation->error);
    return file_read(bytes, invocation->arena, path, invocation->error);
}
