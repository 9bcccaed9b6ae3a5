// prcheck completion: scripts for bash and zsh, made from the table of commands.
#include "cli/arguments.h"
#include "cli/commands.h"
#include "engine/base/buf.h"
#include "engine/config/builtin.h"
#include "report/report.h"

// Both shells get the same choice of words; they differ in how they are asked and answered.
static const char words_function_start[] = "_prcheck_words() {\n"
                                           "    local line=$1 previous=$2 current=$3\n";

static const char bash_frame[] =
    "_prcheck() {\n"
    "    local current=${COMP_WORDS[COMP_CWORD]} words\n"
    "    words=$(_prcheck_words \"${COMP_WORDS[*]:1:COMP_CWORD-1}\" \\\n"
    "        \"${COMP_WORDS[COMP_CWORD-1]}\" \"$current\")\n"
    "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")\n"
    "}\n"
    "complete -o default -F _prcheck prcheck\n";

static const char zsh_frame[] =
    "local -a choices\n"
    "choices=($(_prcheck_words \"${words[2,CURRENT-1]}\" \"${words[CURRENT-1]}\" \"$PREFIX\"))\n"
    "compadd -a choices || _files\n";

static Str option_names(Arena *arena, const Command *command)
{
    StrVec names = {0};
    OptionVec options = command_options(arena, command);
    FOR_EACH(option, options)
        VEC_PUSH(arena, &names, str_from((*option)->name));
    VEC_PUSH(arena, &names, S("--help"));
    return str_join(arena, names, S(" "));
}

static void add_option_cases(Buf *out)
{
    buf_add(out, S("    case $current:$line in\n"));
    for (const Command *const *command = commands + 1; *command; command++)
        buf_printf(out, "    -*:'%s'*) echo '%.*s' ;;\n", (*command)->name,
                   STR_ARG(option_names(out->arena, *command)));
    buf_printf(out, "    -*) echo '%.*s' ;;\n", STR_ARG(option_names(out->arena, default_command)));
}

// The second words of the commands that start with `group`; with an empty one, all first words.
static StrVec words_after(Arena *arena, Str group)
{
    StrVec words = {0};
    for (const Command *const *command = commands; *command; command++) {
        Str first;
        Str second;
        str_cut(&first, &second, str_from((*command)->name), S(" "));
        if (group.len == 0 || (str_eq(first, group) && second.len))
            strvec_add_once(arena, &words, group.len ? second : first);
    }
    return words;
}

static void add_words_function(Buf *out)
{
    Arena *arena = out->arena;
    buf_printf(out,
               "%s    case $previous in\n"
               "    --format) echo '%.*s' && return ;;\n"
               "    --profile) echo '%.*s' && return ;;\n"
               "    --fail-on) echo 'request-changes comment never' && return ;;\n"
               "    --base | --head | --commit | --policy-rev | --rev)\n"
               "        git for-each-ref --format='%%(refname:short)' 2>/dev/null && return ;;\n"
               "    esac\n",
               words_function_start, STR_ARG(str_join(arena, report_format_names(arena), S(" "))),
               STR_ARG(str_join(arena, builtin_profile_names(arena), S(" "))));
    add_option_cases(out);
    StrVec groups = words_after(arena, S(""));
    buf_printf(out, "    *:) echo '%.*s' ;;\n", STR_ARG(str_join(arena, groups, S(" "))));
    FOR_EACH(group, groups) {
        Str members = str_join(arena, words_after(arena, *group), S(" "));
        if (members.len)
            buf_printf(out, "    *:%.*s) echo '%.*s' ;;\n", STR_ARG(*group), STR_ARG(members));
    }
    buf_add(out, S("    esac\n}\n\n"));
}

static ExitCode run_completion(Invocation *invocation)
{
    Str shell = invocation->operands.count == 1 ? invocation->operands.items[0] : S("");
    bool is_zsh = str_is(shell, "zsh");
    if (!is_zsh && !str_is(shell, "bash"))
        return command_fail(invocation, "`prcheck completion` takes bash or zsh");
    Buf out = buf_new(invocation->arena);
    buf_add(&out, is_zsh ? S("#compdef prcheck\n") : S("# shellcheck shell=bash\n"));
    add_words_function(&out);
    buf_add(&out, str_from(is_zsh ? zsh_frame : bash_frame));
    return command_write(invocation, S("-"), buf_text(&out)) ? EXIT_GATE_PASSES : EXIT_NO_REVIEW;
}

const Command command_completion = {
    .name = "completion",
    .operands = "bash|zsh",
    .summary = "Print the completion script for a shell",
    .examples = "prcheck completion bash > prcheck.bash",
    .run = run_completion,
};
