// Every check module. The build writes the table from the files in checks/*/.
#pragma once

#include "engine/check.h"

// Ends with NULL.
extern const Check *const check_table[];
