// What a reworded message or piece of evidence may say.
#pragma once

#include "engine/config/yaml_tree.h"

// It may use only the placeholders that `original` has, since the check fills in no others. One
// that started with "could not verify" still must, since the verdict depends on that.
bool wording_check_message(Arena *arena, const Yaml *message, const Yaml *original, Error *error);

// The same for all messages and evidence of `tree` that differ from those of `before`.
bool wording_check_tree(Arena *arena, const Yaml *tree, const Yaml *before, Error *error);
