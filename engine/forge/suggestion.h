// A finding's fix as whole lines, which is how a forge offers one.
#pragma once

#include "engine/review/review.h"

typedef struct {
    uint32_t first_line;
    uint32_t last_line;
    Str lines;
} Suggestion;

// False if there is no fix, or if it reaches beyond the added lines around the finding.
bool suggestion_for(Suggestion *suggestion, Arena *arena, const Change *change,
                    const Finding *finding);
