// `prcheck explain`: the list of items, or all about some of them.
#include "cli/item_manual.h"
#include "cli/workspace.h"

static bool fail_unknown_item(Invocation *invocation, const Rules *rules, Str typed)
{
    StrVec ids = {0};
    FOR_EACH(item, rules->items)
        VEC_PUSH(invocation->arena, &ids, item->id);
    return error_set(invocation->error, "there is no item `%.*s`; the items are %s", STR_ARG(typed),
                     str_join(invocation->arena, ids, S(", ")).ptr);
}

static bool explain(Buf *out, Invocation *invocation)
{
    if (option_given(invocation, "--manual"))
        return item_manual_page(out, invocation->error);
    Workspace workspace;
    if (!workspace_open(&workspace, invocation))
        return false;
    if (invocation->operands.count == 0)
        item_manual_list(out, workspace.rules);
    FOR_EACH(id, invocation->operands) {
        const Item *item = rules_item(workspace.rules, *id);
        if (!item)
            return fail_unknown_item(invocation, workspace.rules, *id);
        if (out->len)
            buf_add_char(out, '\n');
        item_manual_entry(out, workspace.rules, item);
    }
    return true;
}

static ExitCode run(Invocation *invocation)
{
    Buf out = buf_new(invocation->arena);
    bool is_written =
        explain(&out, invocation) && command_write(invocation, S("-"), buf_text(&out));
    return is_written ? EXIT_GATE_PASSES : EXIT_NO_REVIEW;
}

static const Option explain_options[] = {
    {"--manual", NULL, "print all built-in items as markdown, with their mode in each profile"},
    {NULL},
};

const Command command_explain = {
    .name = "explain",
    .operands = "[ID...]",
    .summary = "List the items, or give one's reason, examples and settings",
    .examples = "prcheck explain\n"
                "prcheck explain D7\n"
                "prcheck explain --profile generic E3",
    .options = {explain_options, workspace_options},
    .run = run,
};
