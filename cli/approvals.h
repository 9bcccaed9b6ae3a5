// Where a command learns who approved: from a file, or from the forge that runs the job.
#pragma once

#include "cli/command.h"
#include "engine/config/rules.h"
#include "engine/forge/address.h"
#include "engine/review/approvals.h"

// --approvals, and the flags that name a forge.
extern const Option approvals_options[];

// From --approvals; else from the forge, if the environment or the flags name one and either the
// rules name approvers or --post is given; else they are unknown. A forge that cannot be read also
// leaves them unknown, with a remark. False only for a bad file or flag.
bool approvals_read(Approvals *approvals, Invocation *invocation, const Rules *rules, Str head_id);

// The merge request that the flags and the environment name, as far as they do.
bool approvals_forge_address(ForgeAddress *address, const Invocation *invocation, Error *error);
