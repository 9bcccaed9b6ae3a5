// The table of commands.
#pragma once

#include "cli/command.h"

// Ends with NULL. The first is the default.
extern const Command *const commands[];
