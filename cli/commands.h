// The table of commands.
#pragma once

#include "cli/command.h"

// Ends with NULL.
extern const Command *const commands[];
extern const Command *const default_command;
