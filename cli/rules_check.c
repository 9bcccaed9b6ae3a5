// `prcheck rules check`: says whether the configuration can be used.
#include "cli/workspace.h"
#include "report/report.h"

static ExitCode run(Invocation *invocation)
{
    Workspace workspace;
    if (!workspace_open(&workspace, invocation))
        return EXIT_NO_REVIEW;
    const Rules *rules = workspace.rules;
    size_t counts[MODE_BLOCKING + 1] = {0};
    FOR_EACH(item, rules->items)
        counts[item->mode]++;
    Arena *arena = invocation->arena;
    Str file =
        rules->config_path.len
            ? str_concat(arena, report_safe_for_log(arena, rules->config_path), S(" is valid"))
            : S("There is no .prcheck.yaml");
    Str summary = str_format(arena, "%s: profile %s; %zu items block, %zu advise, %zu are off.\n",
                             file.ptr, rules->profile.ptr, counts[MODE_BLOCKING],
                             counts[MODE_ADVISORY], counts[MODE_OFF]);
    return command_write(invocation, S("-"), summary) ? EXIT_GATE_PASSES : EXIT_NO_REVIEW;
}

const Command command_rules_check = {
    .name = "rules check",
    .summary = "Validate the configuration",
    .examples = "prcheck rules check\n"
                "prcheck rules check --config draft.yaml",
    .options = {workspace_options},
    .run = run,
};
