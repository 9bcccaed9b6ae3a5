#include "cli/arguments.h"

#include "cli/commands.h"

OptionVec command_options(Arena *arena, const Command *command)
{
    OptionVec options = {0};
    for (size_t group = 0; group < MAX_OPTION_GROUPS && command->options[group]; group++) {
        for (const Option *option = command->options[group]; option->name; option++)
            VEC_PUSH(arena, &options, option);
    }
    return options;
}

static Str take(StrVec *words)
{
    if (words->count == 0)
        return (Str){0};
    words->count--;
    return *words->items++;
}

static bool is_option(Str word)
{
    return word.len > 1 && word.ptr[0] == '-';
}

static bool asks_for_help(Str word)
{
    return str_is(word, "--help") || str_is(word, "-h");
}

static Str suggestion(Arena *arena, Str typed, StrVec candidates)
{
    Str nearest = str_nearest(typed, candidates);
    FOR_EACH(candidate, candidates) {
        if (nearest.len == 0 && str_starts_with(*candidate, typed))
            nearest = *candidate;
    }
    return nearest.len ? str_format(arena, " Did you mean `%.*s`?", STR_ARG(nearest)) : nearest;
}

static bool reject_command(Invocation *invocation, Str first, Str both)
{
    Arena *arena = invocation->arena;
    StrVec names = {0};
    StrVec in_group = {0};
    for (const Command *const *command = commands; *command; command++) {
        Str group;
        Str member;
        if (str_cut(&group, &member, str_from((*command)->name), S(" ")) && str_eq(group, first))
            VEC_PUSH(arena, &in_group, member);
        strvec_add_once(arena, &names, group);
    }
    if (in_group.count)
        return error_set(
            invocation->error, "`%.*s` is no command; `%.*s` goes on with one of: %.*s",
            STR_ARG(str_trim(both)), STR_ARG(first), STR_ARG(str_join(arena, in_group, S(", "))));
    Str advice = suggestion(arena, first, names);
    if (advice.len == 0)
        advice = S(" Name revisions with `--base` and `--head`, or `--commit`.");
    return error_set(invocation->error,
                     "`%.*s` is no command.%.*s `prcheck --help` lists the commands.",
                     STR_ARG(first), STR_ARG(advice));
}

static bool take_command(Request *request, Invocation *invocation, StrVec *words)
{
    request->command = default_command;
    if (words->count && str_is(words->items[0], "help")) {
        take(words);
        request->wants_help = true;
    }
    if (words->count == 0 || is_option(words->items[0]))
        return true;
    Str first = take(words);
    Str second = words->count ? words->items[0] : (Str){0};
    Str both = str_format(invocation->arena, "%.*s %.*s", STR_ARG(first), STR_ARG(second));
    for (const Command *const *command = commands; *command; command++) {
        if (str_is(both, (*command)->name))
            take(words);
        else if (!str_is(first, (*command)->name))
            continue;
        request->command = *command;
        request->names_command = true;
        return true;
    }
    // `prcheck rules --help` gets the list of commands.
    return asks_for_help(second) || reject_command(invocation, first, both);
}

static bool take_option(Invocation *invocation, const Command *command, Str word, StrVec *words)
{
    Str name;
    Str value;
    bool has_value = str_cut(&name, &value, word, S("="));
    if (!str_starts_with(word, S("--"))) {
        name = str_slice(word, 0, 2);
        value = str_skip(word, 2);
        has_value = value.len > 0;
    }
    StrVec names = {0};
    OptionVec options = command_options(invocation->arena, command);
    FOR_EACH(each, options) {
        const Option *option = *each;
        VEC_PUSH(invocation->arena, &names, str_from(option->name));
        if (!str_is(name, option->name))
            continue;
        if (has_value && !option->value)
            return error_set(invocation->error, "%s takes no value", option->name);
        if (option->value && !has_value && words->count && !is_option(words->items[0]))
            value = take(words);
        if (option->value && value.len == 0)
            return error_set(invocation->error, "%s needs a value: %s %s", option->name,
                             option->name, option->value);
        VEC_PUSH(invocation->arena, &invocation->options, (GivenOption){option->name, value});
        return true;
    }
    str_cut(&name, NULL, word, S("="));
    return error_set(invocation->error, "`prcheck %s` has no option `%.*s`.%.*s", command->name,
                     STR_ARG(name), STR_ARG(suggestion(invocation->arena, name, names)));
}

bool arguments_read(Request *request, Invocation *invocation, StrVec words)
{
    // As with git, -C may stand before the command.
    if (words.count > 2 && str_is(words.items[0], "-C") && !is_option(words.items[2])) {
        take(&words);
        VEC_PUSH(invocation->arena, &invocation->options, (GivenOption){"-C", take(&words)});
    }
    if (!take_command(request, invocation, &words))
        return false;
    for (bool options_ended = false; words.count;) {
        Str word = take(&words);
        if (options_ended || !is_option(word))
            VEC_PUSH(invocation->arena, &invocation->operands, word);
        else if (str_is(word, "--"))
            options_ended = true;
        else if (asks_for_help(word))
            request->wants_help = true;
        else if (str_is(word, "--version"))
            request->wants_version = true;
        else if (!take_option(invocation, request->command, word, &words))
            return false;
    }
    if (invocation->operands.count && !request->command->operands && !request->wants_help)
        return error_set(invocation->error, "`prcheck %s` takes options only, not `%.*s`",
                         request->command->name, STR_ARG(invocation->operands.items[0]));
    return true;
}
