// Whole files on disk.
#pragma once

#include "engine/base/error.h"

bool file_read(Str *bytes, Arena *arena, Str path, Error *error);

// Reads to the end of an open descriptor; `name` is for the error.
bool file_read_descriptor(Str *bytes, Arena *arena, int descriptor, Str name, Error *error);
bool file_write_descriptor(int descriptor, Str name, Str bytes, Error *error);

// Leaves the old content or the new, never a part, also on a full disk or Ctrl-C. An existing
// file keeps its permissions; a device or a pipe is simply written to.
bool file_write_atomically(Arena *arena, Str path, Str bytes, Error *error);
