#include "engine/model/flow/exits.h"

#include "engine/model/flow/callees.h"
#include "engine/model/flow/shapes.h"

enum {
    DEEPEST_CALL = 3,
};

static bool callee_throws(Codebase *codebase, const Node *call, unsigned depth);

static Site site_of(Codebase *codebase, const Node *node)
{
    return (Site){codebase_path_of(codebase, node->tree), node};
}

bool macro_may_leave(Codebase *codebase, const Node *call)
{
    const Node *macro = macro_called_by(codebase, site_of(codebase, call));
    for (const Node *part = macro; part;
         part = part->kind == NODE_LAMBDA ? node_walk_past(part, macro) : node_walk(part, macro)) {
        if (part->kind == NODE_THROW || part->kind == NODE_RETURN
            || calls_listed(codebase, part, "assertions")
            || calls_listed(codebase, part, "may_throw")
            || calls_listed(codebase, part, "always_throws"))
            return true;
    }
    return false;
}

static const Node *final_expression(const Node *code)
{
    while (node_is(code, NODE_BLOCK) || node_is(code, NODE_DO_WHILE)
           || node_is(code, NODE_EXPRESSION)) {
        const Node *last = NULL;
        FOR_CHILD(part, code) {
            if (part->role != ROLE_CONDITION && part->kind != NODE_EMPTY)
                last = part;
        }
        code = last;
    }
    return code;
}

static bool body_throws(Codebase *codebase, const Node *definition, unsigned depth)
{
    const Node *body = node_child(definition, ROLE_BODY);
    const Node *last = final_expression(body);
    bool ends_in_throw = node_is(last, NODE_THROW) || calls_listed(codebase, last, "always_throws")
                         || (calls_listed(codebase, last, "assertions")
                             && node_is_named(call_argument(last, 0), NODE_CONSTANT, "false"))
                         || (node_is(last, NODE_CALL) && callee_throws(codebase, last, depth + 1));
    FOR_DESCENDANT(node, ends_in_throw ? body : NULL) {
        if (node->kind == NODE_RETURN || node->kind == NODE_BREAK)
            return false;
    }
    return ends_in_throw;
}

static bool is_marked(Codebase *codebase, const Node *function)
{
    const Node *type = node_child(function, ROLE_TYPE);
    const Tree *tree = function->tree;
    size_t first = function->first_token;
    // A leading `[[...]]` is not among the function's tokens.
    while (first && str_is(token_text(tree, first - 1), "]")
           && tree->tokens.items[first - 1].partner < first)
        first = tree->tokens.items[first - 1].partner;
    for (size_t i = first; type && i < type->end_token; i++) {
        if (flow_lists(codebase, "never_returning_marks", token_text(tree, i)))
            return true;
    }
    return false;
}

static NodeVec functions_in_sight(Codebase *codebase, Site call)
{
    Str name = call_name(call.node);
    NodeVec found = functions_named(codebase, call.node->tree, name);
    StrVec headers = found.count ? (StrVec){0} : headers_mentioning(codebase, call, name);
    for (size_t i = 0; !found.count && i < headers.count; i++)
        found = functions_named(codebase, codebase_tree(codebase, headers.items[i]), name);
    return found;
}

static bool callee_throws(Codebase *codebase, const Node *call, unsigned depth)
{
    if (depth >= DEEPEST_CALL || call_receiver(call))
        return false;
    const Node *macro = macro_called_by(codebase, site_of(codebase, call));
    if (macro)
        return body_throws(codebase, macro, depth);
    if (calls_listed(codebase, call, "reads_arguments"))
        return false;
    NodeVec overloads = functions_in_sight(codebase, site_of(codebase, call));
    FOR_EACH(function, overloads) {
        if (!is_marked(codebase, *function) && !body_throws(codebase, *function, depth))
            return false;
    }
    return overloads.count > 0;
}

bool call_never_returns(Codebase *codebase, const Node *call)
{
    // Nobody writes code after such a call, so only the last statement of an arm is worth a search.
    const Node *statement = call->parent;
    if (statement->kind != NODE_EXPRESSION)
        return false;
    bool ends_arm = statement->role != ROLE_ITEM
                    || (!statement->next && !node_is(statement->parent->parent, NODE_FUNCTION));
    return ends_arm && callee_throws(codebase, call, 0);
}
