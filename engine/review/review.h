// A finished review: all that a report or a forge needs.
#pragma once

#include "engine/base/text.h"
#include "engine/model/codebase.h"

typedef enum {
    VERDICT_APPROVE,
    VERDICT_COMMENT,
    VERDICT_REQUEST_CHANGES,
} Verdict;

// Replaces bytes `start` to `end` of the finding's file in the head. Lines in the replacement end
// with LF; whoever applies it uses the file's own line end.
typedef struct {
    size_t start;
    size_t end;
    Str replacement;
} TextEdit;

typedef VEC(TextEdit) TextEditVec;

typedef struct {
    StrVec items; // ids
    Str reason;   // the author's words
    Str path;     // of the comment; empty for a waiver given on the forge
    uint32_t line;
    Str approver; // who gave or approved it, if that was needed
    bool counts;  // false: it is unused, malformed or not approved, and `note` says which
    Text note;
} Waiver;

typedef struct Finding {
    const Item *item;
    const char *check; // the module's name
    Str key;           // of the message
    Status status;
    bool blocks; // a FAIL that is not waived, of an item that is blocking at this path
    bool is_minor;
    bool is_unverified;
    Effect effect;

    Str path;      // in the head; empty if it concerns a commit or a deleted file
    uint32_t line; // zero if it has none
    uint32_t last_line;
    uint32_t column;
    Str source_line;
    bool is_on_added_line; // so a forge takes an inline comment there

    Text message;
    Text action;
    size_t action_number; // its place in Review.actions, from one; zero if it has none
    Str operator_name;
    Str cause;                        // equal for findings that one edit clears
    const struct Finding *same_cause; // an earlier finding with that cause, or NULL
    Str fingerprint;                  // hexadecimal, unique in a review; survives moving the line
    TextEditVec fix;                  // empty unless the fix is mechanical and safe
    const Waiver *waiver;             // the one that silences it, or NULL
    uint32_t sequence; // the order in which its item found it; breaks ties when sorting
} Finding;

typedef VEC(Finding *) FindingVec;

typedef struct {
    const Item *item;
    Status status; // waived findings do not count
    bool is_blocking;
    FindingVec findings; // worst first, then by place; waived ones too
    VEC(Text) evidence;
} ItemResult;

typedef struct {
    StrVec items; // ids
    bool blocks;
    Str path; // of its first finding
    uint32_t line;
    Text text;
} Action;

// A row of the audit's table.
typedef struct {
    Str name;
    StrVec cells; // one for each of Review.operator_columns
} OperatorRow;

typedef struct {
    const Rules *rules;
    const Change *change;
    Verdict verdict;
    Text title; // what follows "PR Review: "
    Text summary;
    Str category;
    StrVec operators;
    VEC(ItemResult) items; // in the checklist's order
    VEC(Action) actions;   // blocking ones first
    Str risk;              // High, Medium or Low
    Text risk_reason;
    Text dtype_gaps;
    VEC(Text) limitations; // sentences; skipped files and waivers are not repeated here
    Text way_out;          // for a blocked change: how a false block is waived
    SkippedFileVec skipped;
    VEC(Waiver *) waivers;
    StrVec operator_columns; // empty unless this is an audit
    VEC(OperatorRow) operator_rows;
    ParseTotals parsed;
    // Not empty if a blocking item needed a changed file that was skipped: the run must end with 2.
    Str untrusted_because;
} Review;

// "APPROVE", "COMMENT" or "REQUEST CHANGES".
const char *verdict_name(Verdict verdict);
