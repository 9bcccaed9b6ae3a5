#include "cli/outputs.h"

#include <stdlib.h>
#include <unistd.h>

const Option output_options[] = {
    {"--format", "FORMAT", "markdown (default), text, json, sarif, codequality, junit or github"},
    {"-o", "FILE", "write the report there instead of to stdout"},
    {"--also", "FORMAT=FILE", "write one more report; may be repeated"},
    {"--fail-on", "VERDICT", "exit 1 on request-changes (default), on comment too, or never"},
    {NULL},
};

static bool add_output(OutputPlan *plan, Invocation *invocation, Str format_name, Str path)
{
    Output output = {report_format(format_name), str_is(path, "-") ? S("") : path};
    if (!output.format) {
        Str known = str_join(invocation->arena, report_format_names(invocation->arena), S(", "));
        return error_set(invocation->error, "`%.*s` is no format; choose from %.*s",
                         STR_ARG(format_name), STR_ARG(known));
    }
    FOR_EACH(earlier, plan->outputs) {
        if (str_eq(earlier->path, output.path))
            return error_set(invocation->error, "two reports would go to %.*s",
                             STR_ARG(output.path.len ? output.path : S("standard output")));
    }
    VEC_PUSH(invocation->arena, &plan->outputs, output);
    return true;
}

static bool read_threshold(OutputPlan *plan, Invocation *invocation)
{
    Str threshold = option_value(invocation, "--fail-on");
    plan->can_fail = !str_is(threshold, "never");
    plan->failing_verdict =
        str_is(threshold, "comment") ? VERDICT_COMMENT : VERDICT_REQUEST_CHANGES;
    if (threshold.len && plan->can_fail && !str_is(threshold, "comment")
        && !str_is(threshold, "request-changes"))
        return error_set(invocation->error,
                         "--fail-on takes request-changes, comment or never, not `%.*s`",
                         STR_ARG(threshold));
    return true;
}

bool outputs_plan(OutputPlan *plan, Invocation *invocation)
{
    *plan = (OutputPlan){0};
    Str format = option_value(invocation, "--format");
    if (!add_output(plan, invocation, format.len ? format : S("markdown"),
                    option_value(invocation, "-o")))
        return false;
    StrVec others = option_values(invocation, "--also");
    FOR_EACH(other, others) {
        Str path;
        if (!str_cut(&format, &path, *other, S("=")) || path.len == 0)
            return error_set(invocation->error, "--also takes FORMAT=FILE, not `%.*s`",
                             STR_ARG(*other));
        if (!add_output(plan, invocation, format, path))
            return false;
    }
    return read_threshold(plan, invocation);
}

static bool terminal_takes_colour(void)
{
    return isatty(STDOUT_FILENO) && str_from(getenv("NO_COLOR")).len == 0
           && !str_is(str_from(getenv("TERM")), "dumb");
}

bool outputs_write(const OutputPlan *plan, Invocation *invocation, const Review *review)
{
    bool all_written = true;
    FOR_EACH(output, plan->outputs) {
        ReportOptions options = {.colour = output->path.len == 0 && terminal_takes_colour()};
        Buf report = buf_new(invocation->arena);
        output->format->write(&report, review, &options);
        all_written &= command_write(invocation, output->path, buf_text(&report));
    }
    return all_written;
}

ExitCode outputs_exit_code(const OutputPlan *plan, Invocation *invocation, const Review *review)
{
    if (review->untrusted_because.len)
        return command_fail(invocation, "no trustworthy review: %.*s",
                            STR_ARG(review->untrusted_because));
    bool blocks = plan->can_fail && review->verdict >= plan->failing_verdict;
    return blocks ? EXIT_GATE_BLOCKS : EXIT_GATE_PASSES;
}
