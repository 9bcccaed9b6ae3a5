#include "cli/help.h"

#include <jansson.h>

#include "cli/arguments.h"
#include "cli/commands.h"
#include "engine/base/buf.h"
#include "engine/base/regex.h"
#include "engine/change/repository.h"
#include "engine/config/yaml_tree.h"

const char help_purpose[] = "review a git change against a checklist, without building it";
const char help_exit_codes[] = "0 the gate passes, 1 it blocks, 2 no trustworthy review, "
                               "6 `kernels compare` lacks an approval.";

Str option_synopsis(Arena *arena, const Option *option)
{
    return option->value ? str_format(arena, "%s %s", option->name, option->value)
                         : str_from(option->name);
}

static void add_options_and_examples(Buf *out, const Command *command)
{
    OptionVec options = command_options(out->arena, command);
    FOR_EACH(option, options)
        buf_printf(out, "  %-26.*s %s\n", STR_ARG(option_synopsis(out->arena, *option)),
                   (*option)->help);
    buf_add(out, S("\nExamples:\n"));
    Str examples = str_from(command->examples);
    for (Str line; str_next_line(&line, &examples);)
        buf_printf(out, "  %.*s\n", STR_ARG(line));
}

Str help_for_command(Arena *arena, const Command *command)
{
    Buf out = buf_new(arena);
    buf_printf(&out, "Usage: prcheck %s [OPTION...]%s%s\n\n%s\n\nOptions:\n", command->name,
               command->operands ? " " : "", command->operands ? command->operands : "",
               command->summary);
    add_options_and_examples(&out, command);
    return buf_text(&out);
}

Str help_overview(Arena *arena)
{
    Buf out = buf_new(arena);
    buf_printf(&out, "prcheck: %s.\n\nUsage: prcheck [COMMAND] [OPTION...]\n\nCommands:\n",
               help_purpose);
    for (const Command *const *command = commands; *command; command++)
        buf_printf(&out, "  %-16s %s\n", (*command)->name, (*command)->summary);
    buf_printf(&out, "\nOptions of `%s`, the default command:\n", default_command->name);
    add_options_and_examples(&out, default_command);
    buf_printf(&out, "\nExit: %s\n`prcheck COMMAND --help` describes a command.\n",
               help_exit_codes);
    return buf_text(&out);
}

Str help_version(Arena *arena)
{
    return str_format(arena, "prcheck %s\nlibgit2 %.*s, PCRE2 %.*s, libyaml %.*s, Jansson %s\n",
                      PRCHECK_VERSION, STR_ARG(repository_library_version(arena)),
                      STR_ARG(regex_library_version(arena)), STR_ARG(yaml_library_version()),
                      jansson_version_str());
}
