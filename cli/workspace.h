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
