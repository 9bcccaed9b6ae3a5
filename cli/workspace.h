// The repository and rules that a command works on, from the options that commands share.
#pragma once

#include "cli/command.h"
#include "engine/change/repository.h"
#include "engine/config/rules.h"

// -C, --profile and --config.
extern const Option workspace_options[];

typedef struct {
    Repository *repository; // NULL outside one
    Snapshot *tree;         // the working copy, or HEAD if bare; NULL outside a repository
    const Rules *rules;
} Workspace;

// For local work: the rules come from the working copy.
bool workspace_open(Workspace *workspace, Invocation *invocation);

// The repository around -C, or around the current folder. With `is_optional`, having none is no
// error, and `*repository` is NULL.
bool workspace_find_repository(Repository **repository, Invocation *invocation, bool is_optional);

// What --profile and --config ask for.
bool workspace_rules_request(RulesRequest *request, Invocation *invocation);
