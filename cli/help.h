// What --help and --version print.
#pragma once

#include "cli/command.h"

Str help_overview(Arena *arena);
Str help_for_command(Arena *arena, const Command *command);
Str help_version(Arena *arena);

// `--base REV`
Str option_synopsis(Arena *arena, const Option *option);

// What the tool is, and its exit codes: shared with the man page.
extern const char help_purpose[];
extern const char help_exit_codes[];
