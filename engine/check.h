// All that a check module sees of the engine.
//
// A check is `const Check check_NAME` in checks/SECTION/NAME.c; the build puts every such file in
// the table. An item lists the checks that decide it, and holds their settings and messages.
#pragma once

#include "engine/model/explanation.h"
#include "engine/model/operators/operator.h"
#include "engine/review/approvals.h"
#include "engine/review/review.h"

typedef struct CheckRun CheckRun;

typedef struct {
    Arena *scratch; // reset after each file or operator
    const Rules *rules;
    const Item *item;
    const Yaml *settings; // the item's own
    const Revisions *revisions;
    const Approvals *approvals;

    // The side being judged: the head, then the base when the engine looks for old findings.
    Codebase *codebase;

    // In the hooks for files and nodes.
    const ChangedFile *file;
    Str path; // on this side
    Str source;
    const Tree *tree; // NULL if the check names no language

    CheckRun *run; // private
} CheckContext;

typedef struct {
    const char *name;

    // The scope is given by the hooks. Files: each changed file of these languages that the item
    // judges, or with no language each changed file whatever it holds; deleted ones are left out.
    unsigned languages;
    bool (*wants_path)(const CheckContext *cx, Str path); // if set, narrows that before any reading
    void (*on_file)(CheckContext *cx);
    void (*on[NODE_KIND_COUNT])(CheckContext *cx, const Node *node);
    // Operators: each touched one that exists on this side.
    void (*on_operator)(CheckContext *cx, const Operator *op, const TouchedOperator *touched);
    // The whole change, once.
    void (*on_change)(CheckContext *cx);

    // Normally a check that finds something runs on the base too, and what was there is dropped.
    // With this it runs on the head alone and decides for itself what belongs to the change.
    bool attributes_itself;
    // Normally a file that was read is evidence for PASS. With this, only check_evidence is.
    bool names_own_evidence;
    // It needs more than the changed lines, so a patch without its repository cannot be verified.
    bool needs_tree;
} Check;

typedef struct {
    const char *message; // the key in the item's messages, or in the shared `messages`
    const Node *at;      // or, for YAML and whole files, `line`
    Str path;            // if it is not the file being judged
    uint32_t line;
    TextArg args[MAX_TEXT_ARGS]; // `{operator}` is filled in too
    Str operator_name;           // if it is not the operator being judged
    // What tells it from others with this message when base and head are compared, and makes its
    // fingerprint. By default the tokens of `at` with locals numbered, or the text of the line.
    Str identity;
    // The message of which this one is a milder variant, if any. In the base it cancels that one
    // too.
    const char *variant_of;
    Str cause;       // findings of any item with the same cause share one suggested action
    bool is_old_gap; // the base had this gap too; `adoption.old_gaps: warn` makes it a WARN
    TextEditVec fix;
} Report;

// Both copy what they keep.
void check_report(CheckContext *cx, const Report *report);

// Earns a PASS. `key` names a sentence under the item's `evidence`.
void check_evidence(CheckContext *cx, const char *key, const TextArg *args);

// The check could not do its work, so there is no trustworthy review: the run ends with 2.
__attribute__((format(printf, 2, 3))) void check_fail(CheckContext *cx, const char *format, ...);

// Whether the item judges this file, by its `code`, `paths` and `exclude`.
bool check_judges(const CheckContext *cx, Str path);

// Whether a comment explains `node`, the topic being the item's `explained_by` words.
bool check_is_explained(const CheckContext *cx, const Node *node);
Topic check_topic(const CheckContext *cx);

// A fix that replaces one node.
TextEditVec check_replace(CheckContext *cx, const Node *node, Str replacement);

// `path:line`, and a number, for message arguments.
Str check_place(const CheckContext *cx, Str path, uint32_t line);
Str check_number(const CheckContext *cx, double number);
