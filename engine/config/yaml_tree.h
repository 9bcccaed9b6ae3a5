// A YAML document as a tree, for the rules and for the reviewed repository's own files.
// Aliases and merge keys are resolved. The questions accept NULL.
#pragma once

#include "engine/base/error.h"
#include "engine/base/map.h"

typedef enum {
    YAML_EMPTY,
    YAML_TEXT, // every scalar, numbers and flags too
    YAML_LIST,
    YAML_MAP,
} YamlKind;

typedef struct Yaml Yaml;
typedef struct YamlStore YamlStore;

struct Yaml {
    YamlKind kind;
    Str key;                   // as a member of a map
    Str text;                  // NUL-terminated
    VEC(const Yaml *) members; // of a list or map, in the file's order
    Str path;                  // the file that it came from
    uint32_t line;             // of its key if it has one
    uint32_t last_line;
    Str tag;        // `!regex`; empty if it has none
    bool is_quoted; // or a block scalar: text, whatever it looks like

    // Private to config/.
    Map *by_key; // of a large map
    YamlStore *store;
    _Atomic(const void *) index; // what setting.h works out on first use
};

typedef struct {
    unsigned depth;
    size_t alias_nodes;       // nodes that aliases may add
    bool last_duplicate_wins; // for files whose own tools read them so
} YamlLimits;

// The error reads `path:line: cause`. Duplicate keys are an error, unless the last is to win.
const Yaml *yaml_read(Arena *arena, Str path, Str bytes, const YamlLimits *limits, Error *error);

// A map's member; NULL if absent.
const Yaml *yaml_get(const Yaml *map, Str key);
Str yaml_text(const Yaml *scalar);

Str yaml_library_version(void);

// Steps `slot`, which starts as NULL, to the next member of a list or map. NULL at the end.
static inline const Yaml *yaml_next(const Yaml *parent, const Yaml *const **slot)
{
    if (!parent || parent->members.count == 0)
        return NULL;
    *slot = *slot ? *slot + 1 : parent->members.items;
    return *slot < parent->members.items + parent->members.count ? **slot : NULL;
}

// Declares `member` as each member in turn. `parent` may be NULL, and is evaluated more than once.
// NOLINTBEGIN(bugprone-macro-parentheses): the macro declares variables.
#define FOR_EACH_MEMBER(member, parent)                                                            \
    for (const Yaml *const *member##_slot = NULL, *member = yaml_next((parent), &member##_slot);   \
         member; (member) = yaml_next((parent), &member##_slot))
// NOLINTEND(bugprone-macro-parentheses)
