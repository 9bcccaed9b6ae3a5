// Puts a review where the people on a merge request see it. A failure is only remarked on.
#pragma once

#include "cli/command.h"
#include "engine/review/review.h"

// Keeps the summary comment and the inline comments up to date. The command must take
// `approvals_options`, which name the forge.
void post_review(Invocation *invocation, const Review *review);

// Appends the markdown report to GitHub's step summary; does nothing outside GitHub Actions.
void post_step_summary(Invocation *invocation, const Review *review);
