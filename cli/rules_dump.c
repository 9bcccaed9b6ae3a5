// `prcheck rules dump`: the effective rules, as a configuration that means the same.
#include "cli/workspace.h"
#include "engine/config/yaml_build.h"
#include "engine/config/yaml_write.h"

// Also narrows `*defaults` to the map that holds the last key of the dotted path.
static const Yaml *find_setting(const Yaml **defaults, Invocation *invocation, const Yaml *map,
                                Str path)
{
    Str key;
    Str rest;
    // A key of a table may hold dots of its own.
    if (yaml_get(map, path))
        return yaml_get(map, path);
    bool goes_on = str_cut(&key, &rest, path, S("."));
    if (goes_on && yaml_get(map, key)) {
        *defaults = yaml_get(*defaults, key);
        return find_setting(defaults, invocation, yaml_get(map, key), rest);
    }
    Str nearest = str_nearest(key, yaml_keys(invocation->arena, map));
    if (nearest.len)
        command_fail(invocation, "there is no setting `%.*s`; did you mean `%s`?", STR_ARG(key),
                     nearest.ptr);
    else
        command_fail(invocation, "there is no setting `%.*s`", STR_ARG(key));
    return NULL;
}

static ExitCode run(Invocation *invocation)
{
    Workspace workspace;
    if (invocation->operands.count > 1)
        return command_fail(invocation, "`rules dump` takes one setting at most");
    if (!workspace_open(&workspace, invocation))
        return EXIT_NO_REVIEW;
    Arena *arena = invocation->arena;
    const Rules *rules = workspace.rules;
    const Yaml *defaults = rules->defaults;
    Yaml *shown = yaml_new(arena, YAML_MAP, rules->settings);
    if (invocation->operands.count) {
        const Yaml *found =
            find_setting(&defaults, invocation, rules->settings, invocation->operands.items[0]);
        if (!found)
            return EXIT_NO_REVIEW;
        yaml_put(arena, shown, found);
    } else {
        yaml_put(arena, shown, setting(rules->settings, "version"));
        yaml_put(arena, shown, yaml_new_text(arena, S("extends"), rules->profile, shown));
        FOR_EACH_MEMBER(member, rules->settings)
            yaml_put(arena, shown, member);
    }
    return command_write(invocation, S("-"), yaml_write(arena, shown, defaults)) ? EXIT_GATE_PASSES
                                                                                 : EXIT_NO_REVIEW;
}

const Command command_rules_dump = {
    .name = "rules dump",
    .operands = "[SETTING]",
    .summary = "Print the effective rules, or one setting",
    .examples = "prcheck rules dump\n"
                "prcheck rules dump paths.test\n"
                "prcheck rules dump --profile generic items.E3",
    .options = {workspace_options},
    .run = run,
};
