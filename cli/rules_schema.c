// `prcheck rules schema`: the JSON Schema of .prcheck.yaml.
#include "cli/command.h"
#include "engine/config/json_schema.h"

static ExitCode run(Invocation *invocation)
{
    Str schema;
    bool is_written = json_schema_write(&schema, invocation->arena, invocation->error)
                      && command_write(invocation, S("-"), schema);
    return is_written ? EXIT_GATE_PASSES : EXIT_NO_REVIEW;
}

const Command command_rules_schema = {
    .name = "rules schema",
    .summary = "Print a JSON Schema of .prcheck.yaml, for editors",
    .examples = "prcheck rules schema > prcheck.schema.json",
    .run = run,
};
