// The files in which the callers of a function most likely are.
#pragma once

#include "engine/model/codebase.h"

// The other product files in the same language, in the file's folder and the one above, that hold
// any of the names as a word. Parses nothing.
StrVec nearby_files_with(Codebase *codebase, Str path, StrVec names);
