// What cannot be seen when a file holds only the lines of a patch.
#pragma once

#include "engine/model/codebase.h"

// Whether the patch leaves out lines of the function around `node`, or its start.
bool function_has_unseen_lines(const Codebase *codebase, const Node *node);
