// Calls that print or stop in a debugger, and the places where printing is meant.
// `settings` are those of the item that asks (rules/items/E2.yaml).
#pragma once

#include "engine/model/codebase.h"

// What a call or a stream's name prints with, as written: `tl.device_print`, `std::cout`. Empty if
// it prints nothing, or writes to a file of its own.
Str print_name(Arena *arena, const Yaml *settings, const Node *node);

// The same for a call that enters a debugger, or the import of one.
Str debugger_name(Arena *arena, const Yaml *settings, const Node *node);

// Whether the code around a print shows that it is meant to stay.
bool print_is_meant(Arena *arena, const Yaml *settings, const Node *print);

// Whether the print's hunk of `file` only rewrites prints that `base` had there.
bool print_was_there(const ChangedFile *file, const Tree *base, const Node *print, Str name);
