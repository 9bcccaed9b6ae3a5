// The copyright and licence lines at the top of a file, and those that its neighbours have.
// `settings` are those of the item that asks (rules/items/E3.yaml).
#pragma once

#include "engine/model/codebase.h"

typedef struct {
    Str text; // as in the source, without its line end
    uint32_t number;
} HeaderLine;

typedef struct {
    Str line_mark; // `#`, `//`
    Str block_start;
    Str block_end;
    const Yaml *files;
} CommentStyle;

typedef struct {
    size_t start;               // where a header belongs: after a BOM, shebang and coding line
    VEC(HeaderLine) copyrights; //
    HeaderLine licence;         // the line that `licence` matches; number zero if there is none
    bool names_a_licence;       // any licence, perhaps another one
    Str first_comment;          // the first run of comment lines, as in the source
} FileHeader;

// False if such a file needs no header. The source counts only where the name has no extension.
bool comment_style_of(CommentStyle *style, const Yaml *settings, Str path, Str source);

FileHeader file_header_read(Arena *arena, const Yaml *settings, const CommentStyle *style,
                            Str source);

// The first word of the holder's name in lower case; empty if the line names none.
Str copyright_holder(Arena *arena, const Yaml *settings, Str line);

// The last year on the line, as a view into it; empty if there is none.
Str copyright_year(Str line);

// Whether the new file is an old one that changed its extension and grew too much to be paired with
// it: it keeps most of that file's lines.
bool file_continues_another(Arena *arena, const Revisions *revisions, Str path, Str source);

typedef struct {
    size_t files; // that were looked at
    size_t with_copyright;
    size_t with_licence;
    StrVec holders;
    Str usual_header; // what most of them start with, years aside; empty if they differ
} Neighbourhood;

// Files of the same comment style in `folder`, or near it if it has too few.
Neighbourhood neighbourhood_of(Arena *arena, Codebase *codebase, const Yaml *settings,
                               const CommentStyle *style, Str folder);
