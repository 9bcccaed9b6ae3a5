// A function that is verified at run time has an entry in the table of references.
#include "engine/check.h"
#include "engine/model/integration/reference_table.h"

// The decorator may be given the key, in place of the function's name.
static bool has_entry(const ReferenceTable *table, const Unit *function, const Node *decorator)
{
    FOR_DESCENDANT(node, decorator) {
        if (node->kind == NODE_STRING && strvec_has(table->keys, node->name))
            return true;
    }
    return strvec_has(table->keys, function->name);
}

static void judge(CheckContext *cx, const Unit *function, Str decorator_name, Str table_name)
{
    const Node *decorator = decorator_named(function->node, decorator_name);
    if (!decorator)
        return;
    Str module = decorator_module(cx->codebase, (Site){function->path, decorator});
    ReferenceTable table = {0};
    if (module.len)
        table = reference_table(cx->codebase, module, table_name, function->path);
    if (has_entry(&table, function, decorator))
        return;
    Str place =
        table.site.node ? check_place(cx, table.site.path, node_line(table.site.node)) : S("");
    check_report(cx, &(Report){
                         .message = table.is_complete ? "no-reference" : "unknown-references",
                         .path = function->path,
                         .at = decorator,
                         .identity = function->name,
                         .args = {{"function", function->name},
                                  {"decorator", decorator_name},
                                  {"table", table_name},
                                  {"place", place}},
                     });
}

static void on_change(CheckContext *cx)
{
    Str decorator = setting_text(cx->settings, "verifier.decorator");
    Str table = setting_text(cx->settings, "verifier.table");
    if (!decorator.len)
        return;
    UnitVec functions = functions_concerning_table(cx->revisions, cx->codebase, table);
    FOR_EACH(function, functions)
        judge(cx, *function, decorator, table);
}

const Check check_verifier_reference = {
    .name = "verifier_reference",
    .on_change = on_change,
    .names_own_evidence = true,
    .needs_tree = true,
};
