// What the formats have in common: the wording of the rules, and the lists made from a review.
#pragma once

#include "engine/review/review.h"

typedef VEC(Text) TextVec;

// An entry of the `report` settings, as it stands or with its placeholders filled.
Str report_word(const Review *review, const char *key);
Text report_phrase(Arena *arena, const Review *review, const char *key, const TextArg *args);

Text report_prose(Arena *arena, Str prose);
Str report_number(Arena *arena, size_t number);

// `path:line`, or as much of it as there is.
Str report_place(Arena *arena, Str path, uint32_t line);

// `A5 FAIL`.
Str report_label(Arena *arena, const Finding *finding);

typedef struct {
    FindingVec blocking;
    FindingVec other; // FAILs, then what means a crash or wrong output, then the rest
    FindingVec waived;
} FindingGroups;

FindingGroups report_findings(Arena *arena, const Review *review);

// The findings that are not waived, blocking ones first.
FindingVec report_open_findings(Arena *arena, const Review *review);

// For formats in which every finding needs a file: its own, else the first that the change keeps.
Str report_anchor_path(const Review *review, const Finding *finding);
uint32_t report_anchor_line(const Finding *finding);

// The message and then the action, as safe plain text.
Str report_explanation(Arena *arena, const Finding *finding);

// The review's own limitations, after the items that are off and why.
Text report_limitations(Arena *arena, const Review *review);

// A sentence or two for each skipped file, and for each waiver.
TextVec report_skipped_files(Arena *arena, const Review *review);
TextVec report_waivers(Arena *arena, const Review *review);

// "A1 ✓, A2 N/A" for the items of a section; empty if the review has none of them.
Str report_section_statuses(Arena *arena, const Review *review, const Section *section);
