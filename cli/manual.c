// prcheck manual: the man page, made from the table of commands.
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/help.h"
#include "engine/base/buf.h"

// One line of text for roff, which reads a leading dot, a backslash and a hyphen in its own way.
static void add_line(Buf *out, Str text)
{
    buf_add(out, S("\\&"));
    for (size_t i = 0; i < text.len; i++) {
        if (text.ptr[i] == '-')
            buf_add(out, S("\\-"));
        else if (text.ptr[i] == '\\')
            buf_add(out, S("\\e"));
        else
            buf_add_char(out, text.ptr[i]);
    }
    buf_add_char(out, '\n');
}

static void add_entry(Buf *out, Str term, const char *meaning)
{
    buf_add(out, S(".TP\n.B\n"));
    add_line(out, term);
    add_line(out, str_from(meaning));
}

static void add_command(Buf *out, const Command *command)
{
    buf_printf(out, ".SS prcheck %s %s\n", command->name,
               command->operands ? command->operands : "");
    add_line(out, str_from(command->summary));
    OptionVec options = command_options(out->arena, command);
    FOR_EACH(option, options)
        add_entry(out, option_synopsis(out->arena, *option), (*option)->help);
    buf_add(out, S(".PP\n.EX\n"));
    Str examples = str_from(command->examples);
    for (Str line; str_next_line(&line, &examples);)
        add_line(out, line);
    buf_add(out, S(".EE\n"));
}

static ExitCode run_manual(Invocation *invocation)
{
    Buf out = buf_new(invocation->arena);
    buf_printf(&out,
               ".TH PRCHECK 1 \"\" \"prcheck %s\"\n"
               ".SH NAME\nprcheck \\- %s\n"
               ".SH SYNOPSIS\n.B prcheck\n[COMMAND] [OPTION...]\n"
               ".SH DESCRIPTION\nWithout a command, prcheck reviews the current branch. The report "
               "goes to stdout, everything else to stderr.\n"
               ".SH COMMANDS\n",
               PRCHECK_VERSION, help_purpose);
    for (const Command *const *command = commands; *command; command++)
        add_command(&out, *command);
    buf_printf(&out, ".SH EXIT STATUS\n%s\n.SH FILES\n", help_exit_codes);
    add_entry(&out, S(".prcheck.yaml"),
              "The team's configuration, at the root of the repository. A branch is judged by "
              "its target's.");
    buf_add(&out, S(".SH SEE ALSO\nThe manual in share/doc/prcheck and the built\\-in rules in "
                    "share/prcheck/rules, under the installation's prefix.\n"));
    return command_write(invocation, S("-"), buf_text(&out)) ? EXIT_GATE_PASSES : EXIT_NO_REVIEW;
}

const Command command_manual = {
    .name = "manual",
    .summary = "Print the man page",
    .examples = "prcheck manual > prcheck.1",
    .run = run_manual,
};
