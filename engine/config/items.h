// From the merged tree to the sections and items of the checklist.
#pragma once

#include "engine/config/rules.h"

// Fills in the sections, items and shared messages from `rules->settings`.
bool items_build(Rules *rules, Arena *arena, Error *error);
