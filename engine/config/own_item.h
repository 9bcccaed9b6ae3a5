// A team's own items: from the few keys that the team writes to an item like any other.
#pragma once

#include "engine/config/overlay.h"

// rules/own_items.yaml, with the keys of each kind completed from the templates.
const Yaml *own_item_kinds(const Overlay *overlay);

// Whether `given`, whose id is new, is meant as an item rather than a misspelt id.
bool own_item_is_meant(const Yaml *given);

// What `given` is to be laid over: the template of its kind. NULL if it names none, or two.
const Yaml *own_item_blank(const Overlay *overlay, const Yaml *given);

bool own_item_is(const Yaml *item);

// Lays `given` over `old` and works out the section and the messages. NULL on a mistake.
const Yaml *own_item_apply(const Overlay *overlay, const Yaml *old, const Yaml *given);
