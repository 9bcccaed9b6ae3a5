// Private to change/: what GitLab's and GitHub's variables say of the change under review.
#pragma once

#include "engine/base/str.h"

// Any field may be empty. Ids are hexadecimal.
typedef struct {
    const char *forge; // NULL outside CI
    Str target_branch;
    Str target_id;     // the target's tip
    Str merge_base_id; //
    Str head_id;       // the author's last commit, not a merge that CI made
    Str merge_id;      // that merge, if the job checked it out
} CiRequest;

CiRequest ci_request_read(Arena *arena, char *const *variables);
