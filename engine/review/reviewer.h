// A review in the making, and the steps that make it. Private to review/.
#pragma once

#include "engine/base/map.h"
#include "engine/model/wording.h"
#include "engine/review/run.h"

typedef struct {
    Arena *arena;
    Arena *scratch;
    const ReviewRequest *request;
    const Rules *rules;
    const Change *change;
    const Approvals *approvals;
    Revisions revisions;
    Review *review;
    StrVec left_out; // ids of the items that --only or --skip left out
    Map lines;       // of the files with findings, by blob id
} Reviewer;

// A finding before attribution.
typedef struct {
    Finding *finding;
    Str identity;
    bool is_cancelled;
    Str function_name;        // of the function that it lies in, if any
    uint64_t statement_shape; // zero unless the check gave an identity for code in a function
    Str fault_kind;           // its message, or the one of which that is a variant
} Candidate;

typedef VEC(Candidate) CandidateVec;

struct CheckRun {
    Reviewer *reviewer;
    const Check *check;
    ItemResult *result;
    bool is_on_base;
    Str operator_name;
    CandidateVec candidates;
};

// Runs one check for one item and adds what the change caused to `result`.
void run_check(Reviewer *reviewer, const Check *check, ItemResult *result);

// Adds one of the shared "could not verify" findings, unless the item has it already.
void report_gap(Reviewer *reviewer, const Check *check, ItemResult *result, const Report *report);

// Names the skipped files, and keeps the items that needed them from passing.
void report_skipped_file(Reviewer *reviewer, const Check *check, ItemResult *result, Str path);

// Cancels head findings against base findings, one to one.
void cancel_old_findings(const Change *change, Arena *scratch, CandidateVec head,
                         CandidateVec base);

// One line of a file, without its line end; empty if there is none.
Str reviewer_line(Reviewer *reviewer, Codebase *codebase, Str path, uint32_t line);

void apply_waivers(Reviewer *reviewer);
void settle_items(Reviewer *reviewer);
void decide_verdict(Reviewer *reviewer);
void gather_actions(Reviewer *reviewer);
void write_summary(Reviewer *reviewer, const OperatorChanges *changes);
void assess_risk(Reviewer *reviewer, const OperatorChanges *changes);
void list_limitations(Reviewer *reviewer, const OperatorChanges *changes);
void tabulate_operators(Reviewer *reviewer, const OperatorChanges *changes);

// Whether the items that judge tests ran, so that what tests cover is known.
bool judges_coverage(const Reviewer *reviewer);

static inline Text say(const Reviewer *reviewer, const char *path, const TextArg *args)
{
    return rules_wording(reviewer->arena, reviewer->rules, path, args);
}

static inline Str counted(const Reviewer *reviewer, const char *noun, size_t count)
{
    return rules_counted(reviewer->arena, reviewer->rules, noun, count);
}
