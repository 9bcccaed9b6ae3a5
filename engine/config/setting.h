// Typed views of the validated rules. Asking for a setting that the defaults lack is a bug, and
// asserts. Lists and patterns are indexed on first use, so asking often is cheap.
#pragma once

#include "engine/base/regex.h"
#include "engine/config/yaml_tree.h"

// By dotted path below `parent`: setting(rules->settings, "limits.file_size"). An empty path
// is `parent` itself, which may then be NULL or of any shape: the views below give zero or nothing.
const Yaml *setting(const Yaml *parent, const char *path);

Str setting_text(const Yaml *parent, const char *path);
double setting_number(const Yaml *parent, const char *path);
size_t setting_count(const Yaml *parent, const char *path);
bool setting_flag(const Yaml *parent, const char *path);
StrVec setting_texts(const Yaml *parent, const char *path);
const Regex *setting_regex(const Yaml *parent, const char *path); // NULL if the text is empty

// Whether a list holds `name`. Entries may use the wildcards `*` and `?`, but those made of
// punctuation alone are compared exactly, as operators are. The list `["*"]` holds every name.
bool setting_lists(const Yaml *parent, const char *path, Str name);

// The same, but an entry may also match what follows a `::` or `.` in `name`: `Tensor` matches
// `at::Tensor`, while `at::Tensor` does not match `Tensor`.
bool setting_lists_qualified(const Yaml *parent, const char *path, Str name);

// Whether a list of path patterns (see path_match) selects `file`. The last pattern that matches
// decides, and one that starts with `!` deselects.
bool setting_selects(const Yaml *parent, const char *path, Str file);
