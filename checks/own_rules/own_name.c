// An own item's list of names that may not be called, or may not be declared.
#include "checks/own_rules/own_rule.h"
#include "engine/model/python/names.h"

static bool lists(const CheckContext *cx, Str key, Str name)
{
    return name.len && setting_lists_qualified(yaml_get(cx->item->entry, key), "", name);
}

static void report(CheckContext *cx, const Node *node, Str name)
{
    check_report(cx, &(Report){
                         .message = "found",
                         .at = node,
                         .args = {{"match", name}},
                         .identity = name,
                     });
}

// With Python's imports and C++'s `using std::system` resolved.
static Str full_callee_name(const CheckContext *cx, const Node *callee)
{
    if (cx->tree->language == LANG_PYTHON)
        return python_qualified_name(cx->scratch, callee);
    const Var *var = node_var(callee);
    if (var && node_is(var->declaration, NODE_ALIAS))
        return node_name(node_child(var->declaration, ROLE_TYPE));
    return node_dotted_name(cx->scratch, callee);
}

static void on_call(CheckContext *cx, const Node *call)
{
    Str full_name = full_callee_name(cx, node_child(call, ROLE_CALLEE));
    if (lists(cx, S("calls"), full_name))
        report(cx, call, full_name);
    else if (lists(cx, S("calls"), call_name(call)))
        report(cx, call, call_name(call));
}

static void on_declaration(CheckContext *cx, const Node *node)
{
    if (lists(cx, S("declarations"), node->name))
        report(cx, node, node->name);
}

// Python declares a variable by binding it first.
static void on_name(CheckContext *cx, const Node *name)
{
    if (name->var && name->var->declaration == name)
        on_declaration(cx, name);
}

const Check check_own_name = {
    .name = "own_name",
    .languages = LANG_CPP | LANG_PYTHON,
    .on =
        {
            [NODE_CALL] = on_call,
            [NODE_NAME] = on_name,
            [NODE_FUNCTION] = on_declaration,
            [NODE_CLASS] = on_declaration,
            [NODE_ENUM] = on_declaration,
            [NODE_VARIABLE] = on_declaration,
            [NODE_PARAMETER] = on_declaration,
            [NODE_ALIAS] = on_declaration,
            [NODE_MACRO] = on_declaration,
        },
};
