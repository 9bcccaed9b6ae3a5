// Slash-separated paths and the patterns that select them.
#pragma once

#include "engine/base/str.h"

Str path_name(Str path);      // a/b.tar.gz -> b.tar.gz
Str path_folder(Str path);    // a/b.c -> a; b.c -> empty
Str path_extension(Str path); // a/b.tar.gz -> .gz
Str path_stem(Str path);      // a/b.tar.gz -> b.tar

// Joins and resolves `.` and `..`. An empty folder is the root of the repository.
Str path_join(Arena *arena, Str folder, Str relative);

// `*` is any run of characters and `?` any one.
bool wildcard_match(Str pattern, Str text);

// As in .gitignore: wildcards stay within a name, `**` is any number of folders, a pattern with no
// slash before its end matches at any depth, and a pattern that matches a folder matches all in it.
bool path_match(Str pattern, Str path);

// Whether `pattern` could match anything inside `folder`; lets a walk skip the rest.
bool path_may_match_below(Str pattern, Str folder);

// The bytes that the names of a path start and end with, as sets. Few paths have all of those that
// a pattern spells out, so comparing the sets spares most calls of path_match.
typedef struct {
    uint64_t firsts;
    uint64_t lasts;
} PathEnds;

PathEnds path_ends(Str path);
PathEnds path_pattern_ends(Str pattern);

static inline bool path_ends_cover(PathEnds path, PathEnds pattern)
{
    return !(pattern.firsts & ~path.firsts) && !(pattern.lasts & ~path.lasts);
}
