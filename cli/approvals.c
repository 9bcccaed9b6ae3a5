#include "cli/approvals.h"

#include "engine/forge/consent.h"

const Option approvals_options[] = {
    {"--approvals", "FILE", "read approvals from a JSON file instead of the forge"},
    {"--forge", "gitlab|github", "the kind of forge (default: that of the CI job)"},
    {"--api-url", "URL", "the address of the forge's API (default: the CI job's)"},
    {"--project", "NAME", "the project on the forge, as group/name or an id"},
    {"--request", "NUMBER", "the merge or pull request"},
    {"--ca-file", "FILE", "trust this certificate authority for the forge"},
    {NULL},
};

bool approvals_forge_address(ForgeAddress *address, const Invocation *invocation, Error *error)
{
    *address = (ForgeAddress){
        .kind = option_value(invocation, "--forge"),
        .api_url = option_value(invocation, "--api-url"),
        .project = option_value(invocation, "--project"),
        .request = option_value(invocation, "--request"),
        .ca_file = option_value(invocation, "--ca-file"),
    };
    return forge_address_complete(address, invocation->arena, error);
}

static bool read_file(Approvals *approvals, Invocation *invocation, Str head_id)
{
    ApprovalsFile file = {.path = option_value(invocation, "--approvals"), .head_id = head_id};
    if (!command_read(&file.bytes, invocation, file.path)
        || !consent_from_file(approvals, invocation->arena, &file, invocation->error))
        return false;
    if (file.remark.len > 0)
        command_remark(invocation, "%.*s: %.*s", STR_ARG(file.path), STR_ARG(file.remark));
    return true;
}

// Items may have approvers of their own. The rules' depth is bounded when they are read.
static bool names_approvers(const Yaml *settings)
{
    FOR_EACH(member, settings->members) {
        bool is_filled = (*member)->members.count > 0 || (*member)->text.len > 0;
        if (str_is((*member)->key, "approvers") ? is_filled : names_approvers(*member))
            return true;
    }
    return false;
}

static bool needs_approvals(const Rules *rules)
{
    FOR_EACH(item, rules->items)
        if (item_strictest_mode(item) >= MODE_ADVISORY && names_approvers(item->entry))
            return true;
    FOR_EACH(topic, rules->settings->members)
        if (!str_is((*topic)->key, "items") && names_approvers(*topic))
            return true;
    return false;
}

static void read_forge(Approvals *approvals, Invocation *invocation, const ForgeAddress *address,
                       const Rules *rules, Str head_id)
{
    Error error = {.arena = invocation->arena};
    Forge *forge = forge_open(invocation->arena, address, rules, &error);
    if (!forge) {
        approvals->problem = error.message;
        return;
    }
    consent_from_forge(approvals, forge, head_id);
    FOR_EACH(remark, forge->remarks)
        command_remark(invocation, "%.*s", STR_ARG(*remark));
}

bool approvals_read(Approvals *approvals, Invocation *invocation, const Rules *rules, Str head_id)
{
    *approvals = (Approvals){0};
    if (option_given(invocation, "--approvals"))
        return read_file(approvals, invocation, head_id);
    if (!needs_approvals(rules) && !option_given(invocation, "--post")) {
        approvals->problem = S("the rules name no approver");
        return true;
    }
    ForgeAddress address;
    if (!approvals_forge_address(&address, invocation, invocation->error))
        return false;
    if (address.request.len == 0) {
        approvals->problem = S("there is neither a merge request nor --approvals");
        return true;
    }
    read_forge(approvals, invocation, &address, rules, head_id);
    if (!approvals->are_known && needs_approvals(rules))
        command_remark(invocation, "approvals cannot be read, so none counts: %.*s",
                       STR_ARG(approvals->problem));
    return true;
}
