// `--fix`: writes the mechanical fixes of a review into the working copy.
#pragma once

#include "cli/command.h"
#include "engine/review/review.h"

// Applies the edits of the findings that are not waived, and says on stderr what it did and what it
// left. With `dry_run` nothing is changed, and the edits go to stdout as a diff.
bool fix_apply(Invocation *invocation, const Review *review, Str work_folder, bool dry_run);
