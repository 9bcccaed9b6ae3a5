// Prints and debugger calls that were left in.
#include "engine/check.h"
#include "engine/model/flow/callees.h"
#include "engine/model/hygiene/prints.h"

static bool is_only_reworded(CheckContext *cx, const Node *print, Str name)
{
    if (cx->codebase != cx->revisions->head || cx->file->deleted_lines == 0)
        return false;
    const Tree *base = codebase_tree(cx->revisions->base, cx->file->old_path);
    return base && print_was_there(cx->file, base, print, name);
}

// A C++ file with a `main` is a tool of its own, wherever it lies.
static bool is_program(const CheckContext *cx)
{
    NodeVec mains = functions_named(cx->codebase, cx->tree, S("main"));
    FOR_EACH(function, mains) {
        if ((*function)->parent == cx->tree->root && cx->tree->language == LANG_CPP
            && !tree_branch_at(cx->tree, node_line(*function)))
            return true;
    }
    return false;
}

static void judge_print(CheckContext *cx, const Node *node)
{
    Str name = print_name(cx->scratch, cx->settings, node);
    if (!name.len)
        return;
    CodeKind kind = path_code_kind(cx->rules, cx->path);
    if (kind == CODE_PRODUCT && is_program(cx))
        kind = CODE_EXAMPLE;
    if (setting_lists(cx->settings, "may_print", str_from(code_kind_name(kind)))
        || setting_selects(cx->settings, "printing_paths", cx->path)
        || print_is_meant(cx->scratch, cx->settings, node) || is_only_reworded(cx, node, name))
        return;
    // A stream's name stands for all that is written to it.
    const Node *whole = node;
    while (whole->role == ROLE_LEFT && node_is_named(whole->parent, NODE_BINARY, "<<"))
        whole = whole->parent;
    Str function = node_name(node_enclosing(node, NODE_FUNCTION));
    check_report(cx, &(Report){
                         .message = function.len ? "print" : "print-outside-function",
                         .at = whole,
                         .args = {{"name", name},
                                  {"function", function},
                                  {"place", check_place(cx, cx->path, node_line(node))}},
                     });
}

static void judge_debugger(CheckContext *cx, const Node *node)
{
    Str name = debugger_name(cx->scratch, cx->settings, node);
    if (!name.len)
        return;
    check_report(
        cx, &(Report){
                .message = "debugger",
                .at = node,
                .args = {{"name", name}, {"place", check_place(cx, cx->path, node_line(node))}},
            });
}

static void on_call(CheckContext *cx, const Node *call)
{
    judge_print(cx, call);
    judge_debugger(cx, call);
}

const Check check_debug_output = {
    .name = "debug_output",
    .languages = LANG_CPP | LANG_PYTHON,
    .on = {[NODE_CALL] = on_call, [NODE_NAME] = judge_print, [NODE_IMPORT_NAME] = judge_debugger},
};
