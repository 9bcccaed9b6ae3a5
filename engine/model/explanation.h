// Whether a comment explains a piece of code.
#pragma once

#include "engine/model/codebase.h"

typedef struct {
    StrVec words;     // stems that show a comment speaks of the matter, in lower case
    bool always_asks; // even a comment on the statement itself must use one of them
} Topic;

// Prose on the node's line or directly above its statement, entry or parameter; or prose about the
// topic above an enclosing function or in its docstring. With `always_asks`, also such prose above
// an enclosing `if`.
bool comment_explains(Codebase *codebase, const Node *node, Topic topic);

// The same for a line of a YAML file.
bool comment_explains_yaml_line(Codebase *codebase, Str path, uint32_t line, Topic topic);
