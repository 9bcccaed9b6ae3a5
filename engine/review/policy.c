#include "engine/review/policy.h"

#include "engine/model/wording.h"

static const Rules *load_from(Arena *arena, RulesRequest request, Snapshot *snapshot, Error *error)
{
    if (request.config_path.len == 0 && snapshot && !rules_find_config(&request, snapshot, error))
        return NULL;
    return rules_load(arena, &request, error);
}

const Rules *rules_of_snapshot(Arena *arena, Snapshot *snapshot, Error *error)
{
    return load_from(arena, (RulesRequest){.tree = snapshot}, snapshot, error);
}

const Rules *policy_load(Text *remark, Arena *arena, RulesRequest request, Snapshot *target,
                         Snapshot *head, Error *error)
{
    request.tree = target;
    const Rules *rules = load_from(arena, request, target, error);
    if (rules || request.config_path.len || !head || head == target)
        return rules;

    Str problem = error->message;
    if (!load_from(arena, request, head, error))
        return NULL;
    rules = rules_load(arena, &request, error);
    if (rules)
        *remark = rules_wording(arena, rules, "limitations.invalid_target_config",
                                TEXT_ARGS({"error", problem}));
    return rules;
}

const ChangedFile *changed_configuration(const Change *change)
{
    const Str names[] = {S(".prcheck.yaml"), S(".prcheck.yml")};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const ChangedFile *file = change_file(change, names[i]);
        if (!file)
            file = change_file_by_old_path(change, names[i]);
        if (file)
            return file;
    }
    return NULL;
}
