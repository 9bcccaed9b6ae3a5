// The parts of a commit subject, whether or not it has the form `type(scope): description`.
#pragma once

#include "engine/change/change.h"
#include "engine/config/rules.h"

typedef struct {
    Str type;  // as written; empty if the subject does not start with one
    Str scope; //
    // What is left without type, scope, ticket, leading tags, WIP marks and the request's number.
    Str description;
    // The type, or else the one that a tag or the first word suggests (`commits.type_words`):
    // `fix` for `[Bugfix] ...` and `Fixed ...`. Empty if nothing does.
    Str likely_type;
    Str ticket;           // a well-formed one, after the colon or at the end, without brackets
    Str malformed_ticket; //
    Str squash_mark;      // `fixup!`, `squash!` or `amend!`; the other parts are of what follows it
    bool type_is_meant;   // `type` is a type or a word for one, unlike `softmax:`
    bool is_breaking;     // `feat(x)!:`
    bool is_badly_spaced; // `feat (x):y`
    bool is_revert;       // as git words it
    bool is_work_in_progress;
} CommitSubject;

CommitSubject commit_subject_parse(Arena *arena, const Rules *rules, Str text);

// `type(scope): description [ticket]`, from the parts that are not empty.
Str commit_subject_format(Arena *arena, const CommitSubject *subject);

// How a message names a commit: its abbreviated id, or its subject if it has no id.
Str commit_short_name(const Commit *commit);
