// The product files that a list of path patterns selects, searched by text before any is parsed.
#pragma once

#include "engine/model/codebase.h"

typedef struct FileSet FileSet;

// Cached. Reads no file yet.
FileSet *file_set(Codebase *codebase, const Yaml *patterns, Language language);

StrVec file_set_paths(const FileSet *set);

// Those whose name, without its extension, is `stem`.
StrVec file_set_with_stem(FileSet *set, Str stem);

// These include files that cannot be read, so that the caller meets the gap.
StrVec file_set_with_word(FileSet *set, Str word);
StrVec file_set_with_any(FileSet *set, StrVec needles);

// Empty if the file is absent or cannot be read.
Str file_text(Codebase *codebase, Str path);
