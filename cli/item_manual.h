// The items explained from their YAML: for the terminal, and as the manual's page.
#pragma once

#include "engine/base/buf.h"
#include "engine/config/rules.h"

// One line an item, under its section.
void item_manual_list(Buf *out, const Rules *rules);

// An item's reason, examples, findings and settings.
void item_manual_entry(Buf *out, const Rules *rules, const Item *item);

// docs/items.md: the built-in items, with their mode in each profile.
bool item_manual_page(Buf *out, Error *error);
