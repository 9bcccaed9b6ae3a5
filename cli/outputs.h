// Where a review's reports go, and what its verdict means for the exit code.
#pragma once

#include "cli/command.h"
#include "report/report.h"

// --format, -o, --also and --fail-on.
extern const Option output_options[];

typedef struct {
    const ReportFormat *format;
    Str path; // empty for stdout
} Output;

typedef struct {
    VEC(Output) outputs;
    bool can_fail;
    Verdict failing_verdict; // the mildest one that blocks
} OutputPlan;

// Reads the options, so that a mistake in them is found before any work is done.
bool outputs_plan(OutputPlan *plan, Invocation *invocation);

// Tries every output, even after one has failed.
bool outputs_write(const OutputPlan *plan, Invocation *invocation, const Review *review);

ExitCode outputs_exit_code(const OutputPlan *plan, Invocation *invocation, const Review *review);
