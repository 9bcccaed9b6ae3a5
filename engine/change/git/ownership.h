// Private to change/: git's rule for repositories that belong to another user.
#pragma once

#include "engine/base/error.h"

// True if the user owns both folders or `safe.directory` allows them. `work_folder` may be empty.
bool ownership_is_safe(Arena *arena, Str work_folder, Str git_folder, Error *error);
