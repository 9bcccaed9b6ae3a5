#include "cli/reviewing.h"

#include <unistd.h>

#include "checks/table.h"
#include "cli/watch.h"
#include "engine/review/policy.h"

const Option checklist_options[] = {
    {"--only", "IDS", "run only these items or sections, separated by commas"},
    {"--skip", "IDS", "leave these out"},
    {"--aten", "FILE", "take ATen's schemas from this native_functions.yaml"},
    {"--threads", "COUNT", "work on this many threads (default: all cores)"},
    {"--stats", NULL, "say on stderr how much code was parsed"},
    {NULL},
};

static StrVec listed_ids(Invocation *invocation, const char *option)
{
    StrVec ids = {0};
    StrVec lists = option_values(invocation, option);
    FOR_EACH(list, lists) {
        StrVec parts = str_split(invocation->arena, *list, S(","));
        FOR_EACH(part, parts)
            VEC_PUSH(invocation->arena, &ids, str_trim(*part));
    }
    return ids;
}

static bool read_aten(ReviewRequest *request, Arena *arena, Invocation *invocation)
{
    Str path = option_value(invocation, "--aten");
    Str bytes;
    if (path.len == 0)
        return true;
    if (!command_read(&bytes, invocation, path))
        return false;
    request->aten = aten_from_yaml(arena, request->rules, path, bytes, invocation->error);
    return request->aten != NULL;
}

// The team's configuration lies on the target branch, so it cannot help to find that branch.
static bool add_usual_bases(ChangeRequest *change, Arena *arena, Invocation *invocation)
{
    if (change->base.len || (change->source != SOURCE_BRANCH && change->source != SOURCE_PATCH))
        return true;
    RulesRequest request;
    if (!workspace_rules_request(&request, invocation))
        return false;
    const Rules *rules = rules_load(arena, &request, invocation->error);
    if (rules)
        change->usual_bases = setting_texts(rules->settings, "usual_bases");
    return rules != NULL;
}

bool reviewing_prepare(ReviewRequest *request, Arena *arena, Invocation *invocation,
                       Repository *repository, ChangeRequest change)
{
    *request = (ReviewRequest){
        .rules = request->rules,
        .checks = check_table,
        .only = listed_ids(invocation, "--only"),
        .skip = listed_ids(invocation, "--skip"),
        .is_audit = change.source == SOURCE_TREE,
    };
    change.environ = environ;
    RulesRequest wanted;
    ChangeEnds ends = {0};
    if (!option_count(&request->threads, invocation, "--threads")
        || !workspace_rules_request(&wanted, invocation)
        || !add_usual_bases(&change, arena, invocation)
        || !change_find_ends(&ends, arena, repository, &change, invocation->error))
        return false;
    if (ends.choice.len)
        command_remark(invocation, "%.*s", STR_ARG(ends.choice));

    request->change = ends.change;
    if (!request->rules)
        request->rules = policy_load(&request->remark, arena, wanted, ends.policy,
                                     ends.change->head, invocation->error);
    if (!request->rules)
        return false;
    ChangeLimits limits = {
        .file_size = setting_count(request->rules->settings, "limits.file_size"),
        .rename_pairs = setting_count(request->rules->settings, "limits.rename_pairs"),
    };
    Watch *watch = watch_start(arena, request->rules, S("comparing files"));
    bool is_compared = change_compare(ends.change, &limits, invocation->error);
    watch_stop(watch);
    return is_compared && read_aten(request, arena, invocation);
}

const Review *reviewing_run(Arena *arena, Invocation *invocation, const ReviewRequest *request)
{
    Str work = str_format(arena, "reviewing %zu files", request->change->files.count);
    Watch *watch = watch_start(arena, request->rules, work);
    const Review *review = review_run(arena, request, invocation->error);
    watch_stop(watch);
    if (review && option_given(invocation, "--stats"))
        command_remark(invocation, "parsed %zu files, %zu bytes", review->parsed.files,
                       review->parsed.bytes);
    return review;
}
