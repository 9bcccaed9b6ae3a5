#include "engine/model/cpp/refused_input.h"

#include "engine/model/flow/callees.h"
#include "engine/model/flow/shapes.h"

enum {
    MOST_CALLEES = 64,
    DEEPEST_CALLEE = 3,
};

typedef struct {
    Codebase *codebase;
    const Yaml *words;
    unsigned callees;
} Follower;

static bool is_refused(Follower *follower, Str path, const Var *var, unsigned depth);

static bool call_is_listed(const Follower *follower, const char *list, const Node *call)
{
    return setting_lists(follower->words, list, name_last_part(call_name(call)));
}

// `CHECK(x.is_contiguous())` or `CHECK_CONTIGUOUS(x)`, as opposed to a test that picks a path.
static bool asserts_contiguity(const Follower *follower, const Node *mention)
{
    const Node *test = method_call_on(mention) ? method_call_on(mention) : call_taking(mention);
    if (!call_is_listed(follower, "contiguity_tests", test))
        return false;
    const Node *statement = node_statement(test);
    return node_is(statement, NODE_EXPRESSION)
           && call_is_listed(follower, "check_helpers", statement->first_child);
}

static bool is_refused_in_file(Follower *follower, Str path, const Node *argument, unsigned depth)
{
    const Tree *tree = codebase_tree(follower->codebase, path);
    NodeVec functions = functions_named(follower->codebase, tree, call_name(argument->parent));
    FOR_EACH(function, functions) {
        const Node *parameter = node_nth(*function, ROLE_PARAMETER, argument_position(argument));
        if (parameter && !node_contains(*function, argument) && ++follower->callees <= MOST_CALLEES
            && is_refused(follower, path, parameter->var, depth + 1))
            return true;
    }
    return false;
}

static bool is_refused_by_callee(Follower *follower, Site argument, unsigned depth)
{
    if (is_refused_in_file(follower, argument.path, argument.node, depth))
        return true;
    StrVec headers =
        headers_mentioning(follower->codebase, argument, call_name(argument.node->parent));
    FOR_EACH(header, headers) {
        if (is_refused_in_file(follower, *header, argument.node, depth))
            return true;
    }
    return false;
}

static bool is_refused(Follower *follower, Str path, const Var *var, unsigned depth)
{
    for (size_t i = 0; var && i < var->mentions.count; i++) {
        const Node *mention = var->mentions.items[i];
        if (asserts_contiguity(follower, mention))
            return true;
        bool is_passed = mention->role == ROLE_ARGUMENT && node_is(mention->parent, NODE_CALL);
        if (is_passed && depth < DEEPEST_CALLEE && follower->callees < MOST_CALLEES
            && is_refused_by_callee(follower, (Site){path, mention}, depth))
            return true;
    }
    return false;
}

bool callee_refuses_strided(Codebase *codebase, const Yaml *words, Site name)
{
    Follower follower = {codebase, words};
    return is_refused(&follower, name.path, name.node->var, 0);
}
