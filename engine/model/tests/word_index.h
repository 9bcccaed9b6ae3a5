// Which words a file holds, in any spelling, found without parsing it.
#pragma once

#include "engine/model/codebase.h"

// `key` is a spelling_key. The ends of a test's name count as words: `test_accuracy_layer_norm`
// holds `layernorm`, and `import *` holds `*`. A file that cannot be read holds nothing.
bool file_has_word(Codebase *codebase, Str path, Str key);

// The same for many files at once. It reads nothing until it is asked.
typedef struct WordIndex WordIndex;
WordIndex *word_index_new(Codebase *codebase, StrVec paths);

// The files that hold any of the keys, sorted.
StrVec word_index_find(Arena *arena, WordIndex *index, StrVec keys);
