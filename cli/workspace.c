#include "cli/workspace.h"

#include "engine/review/policy.h"

const Option workspace_options[] = {
    {"-C", "DIR", "work in the repository that holds DIR"},
    {"--profile", "NAME", "use this profile instead of the one detected"},
    {"--config", "FILE", "use this file instead of the repository's .prcheck.yaml"},
    {NULL},
};

bool workspace_find_repository(Repository **repository, Invocation *invocation, bool is_optional)
{
    Str folder = option_given(invocation, "-C") ? option_value(invocation, "-C") : S(".");
    bool is_absent = false;
    *repository = repository_open(invocation->arena, folder, &is_absent, invocation->error);
    return *repository || (is_absent && is_optional);
}

bool workspace_rules_request(RulesRequest *request, Invocation *invocation)
{
    *request = (RulesRequest){
        .profile = option_value(invocation, "--profile"),
        .config_path = option_value(invocation, "--config"),
    };
    return request->config_path.len == 0
           || command_read(&request->config_text, invocation, request->config_path);
}

bool workspace_open(Workspace *workspace, Invocation *invocation)
{
    *workspace = (Workspace){0};
    RulesRequest request;
    if (!workspace_find_repository(&workspace->repository, invocation, true)
        || !workspace_rules_request(&request, invocation))
        return false;
    if (workspace->repository) {
        workspace->tree =
            repository_snapshot(invocation->arena, workspace->repository, S(""), invocation->error);
        if (!workspace->tree)
            return false;
    }
    workspace->rules =
        policy_load(NULL, invocation->arena, request, workspace->tree, NULL, invocation->error);
    return workspace->rules != NULL;
}
