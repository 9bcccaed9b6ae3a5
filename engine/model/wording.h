// The sentences of the rules that belong to no item.
#pragma once

#include "engine/base/text.h"
#include "engine/config/rules.h"

// Fills the template at a dotted path below `wording`. `args` may be NULL.
Text rules_wording(Arena *arena, const Rules *rules, const char *path, const TextArg *args);

// "1 file" or "3 files", from the pair `one` and `many` under `wording.counts.NOUN`.
Str rules_counted(Arena *arena, const Rules *rules, const char *noun, size_t count);

// "a, b, c and 4 more", with at most `wording.longest_list` names.
Str rules_listed(Arena *arena, const Rules *rules, StrVec names);

// The same, with each name as code.
Text rules_listed_as_code(Arena *arena, const Rules *rules, StrVec names);
