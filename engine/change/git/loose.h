// Private to change/: reads loose objects ahead of libgit2, whose own reader never returns from a
// file that a full disk or a crash has cut short.
#pragma once

#include <git2.h>

#include "engine/base/str.h"

// `objects` is a folder such as `.git/objects`. The arena must outlive the database.
void loose_reader_add(Arena *arena, git_odb *database, Str objects);
