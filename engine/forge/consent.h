// Who approved a head, and who asked to waive what: from the forge, or from a file.
#pragma once

#include "engine/forge/forge.h"
#include "engine/review/approvals.h"

// Leaves the approvals unknown, with the problem, unless everything could be read.
void consent_from_forge(Approvals *approvals, Forge *forge, Str head_id);

typedef struct {
    Str path; // for messages
    Str bytes;
    Str head_id; // empty if the review is not of a commit
    Str remark;  // set if the file is used with a doubt that its reader should know
} ApprovalsFile;

// Reads our own format, GitHub's list of reviews or GitLab's approvals.
bool consent_from_file(Approvals *approvals, Arena *arena, ApprovalsFile *file, Error *error);
