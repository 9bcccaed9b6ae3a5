// Writes the difference between two texts as a patch that `git apply` takes.
#pragma once

#include "engine/base/buf.h"

// Writes nothing if the texts are equal.
void unified_diff_write(Buf *out, Str path, Str old_bytes, Str new_bytes);
