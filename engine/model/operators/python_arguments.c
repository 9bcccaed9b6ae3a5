#include "engine/model/operators/python_arguments.h"

#include "engine/model/operators/layout.h"

enum {
    DEEPEST_PARTIAL = 8,
};

bool python_is_partial(Codebase *codebase, const Node *call)
{
    const Yaml *settings = layout_of(codebase)->settings;
    return node_is(call, NODE_CALL)
           && setting_lists(settings, "python.partial_functions", call_name(call));
}

static bool spread_keywords(PythonArguments *arguments, Codebase *codebase, Constant table)
{
    ConstantVec pairs = {0};
    bool is_known = constant_pairs(&pairs, codebase, table);
    FOR_EACH(pair, pairs) {
        NamedConstant keyword = {.value = pair->parts[1]};
        is_known &= constant_string(&keyword.name, codebase, pair->parts[0]);
        VEC_PUSH(codebase->arena, &arguments->keywords, keyword);
    }
    return is_known;
}

static void spread(PythonArguments *arguments, Codebase *codebase, Constant starred)
{
    Constant value = constant_beside(starred, starred.site.node->first_child);
    ConstantVec positional = arguments->positional;
    if (str_is(starred.site.node->name, "**")) {
        if (!spread_keywords(arguments, codebase, value))
            arguments->unspread = starred;
    } else if (!arguments->unspread.site.node && constant_items(&positional, codebase, value)) {
        arguments->positional = positional;
    } else {
        arguments->unspread = starred;
    }
}

// Adds `first` and the arguments after it.
static void add_arguments(PythonArguments *arguments, Codebase *codebase, Constant first)
{
    for (const Node *node = first.site.node; node; node = node_next_in_role(node)) {
        if (node->kind == NODE_STARRED)
            spread(arguments, codebase, constant_beside(first, node));
        else if (node->kind == NODE_KEYWORD)
            VEC_PUSH(codebase->arena, &arguments->keywords,
                     (NamedConstant){node->name, constant_beside(first, node->first_child)});
        else if (!arguments->unspread.site.node)
            VEC_PUSH(codebase->arena, &arguments->positional, constant_beside(first, node));
    }
}

static void set_callee(PythonArguments *arguments, Codebase *codebase, Constant callee,
                       unsigned depth)
{
    arguments->callee = constant_resolve(codebase, callee);
    Constant partial = arguments->callee;
    const Node *function = call_argument(partial.site.node, 0);
    if (!python_is_partial(codebase, partial.site.node) || !function || depth >= DEEPEST_PARTIAL)
        return;
    set_callee(arguments, codebase, constant_beside(partial, function), depth + 1);
    add_arguments(arguments, codebase, constant_beside(partial, node_next_in_role(function)));
}

PythonArguments python_arguments(Codebase *codebase, Constant call)
{
    const Node *node = call.site.node;
    const Node *callee = node->kind == NODE_CALL ? node_child(node, ROLE_CALLEE) : node;
    PythonArguments arguments = {call};
    set_callee(&arguments, codebase, constant_beside(call, callee), 0);
    add_arguments(&arguments, codebase, constant_beside(call, node_child(node, ROLE_ARGUMENT)));
    return arguments;
}

Constant python_argument(const PythonArguments *arguments, size_t position, StrVec keywords)
{
    if (position < arguments->positional.count)
        return arguments->positional.items[position];
    // A keyword of the call replaces one of `partial`.
    Constant found = arguments->unspread;
    FOR_EACH(keyword, arguments->keywords) {
        if (strvec_has(keywords, keyword->name))
            found = keyword->value;
    }
    return found;
}
