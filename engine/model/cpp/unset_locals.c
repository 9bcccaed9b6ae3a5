#include "engine/model/cpp/unset_locals.h"

#include "engine/model/cpp/value_type.h"
#include "engine/model/flow/access.h"
#include "engine/model/flow/shapes.h"

enum {
    MAX_TYPE_STEPS = 64,
    MAX_MENTIONS = 1024,
    LONGEST_FUNCTION = 20000, // in tokens
};

static bool starts_unset(const Rules *rules, Type type, int *steps_left);

static bool has_initializer(const Node *variable)
{
    return node_child(variable, ROLE_VALUE) || node_child(variable, ROLE_ARGUMENT)
           || node_has(variable, FLAG_BRACED);
}

// No constructor, and some field that nothing sets.
static bool class_starts_unset(const Rules *rules, const Node *class, int *steps_left)
{
    bool has_unset_field = false;
    FOR_CHILD(item, node_child(class, ROLE_BODY)) {
        if (item->kind == NODE_FUNCTION && str_eq(item->name, class->name))
            return false;
        bool is_field = item->kind == NODE_DECLARATION && !node_has(item, FLAG_STATIC);
        FOR_ROLE(field, is_field ? item : NULL, ROLE_ITEM)
            has_unset_field |=
                !has_initializer(field) && starts_unset(rules, var_type(field->var), steps_left);
    }
    return has_unset_field;
}

static bool starts_unset(const Rules *rules, Type type, int *steps_left)
{
    if (--*steps_left < 0)
        return false;
    if (type.flags & FLAG_POINTER || type_is_of(rules, type, "trivial"))
        return true;
    if (type_is_of(rules, type, "fixed_array"))
        return starts_unset(rules, type_argument(type, 0), steps_left);
    const Var *var = node_var(type.node);
    return (var && node_is(var->declaration, NODE_ENUM))
           || class_starts_unset(rules, type_class(type), steps_left);
}

static bool may_set(Codebase *codebase, const Node *mention)
{
    if (mention->kind == NODE_VARIABLE)
        return has_initializer(mention);
    if (access_of(codebase, mention) > ACCESS_READ)
        return true;
    // An array, or a pointer into one, can be written by whoever is given it.
    return call_taking(mention) || method_call_on(mention);
}

static bool is_failing_assertion(Codebase *codebase, const Node *call)
{
    const Node *condition = call_argument(call, 0);
    return calls_listed(codebase, call, "assertions")
           && (node_is_named(condition, NODE_CONSTANT, "false")
               || node_is_named(condition, NODE_NUMBER, "0"));
}

// `LOG(FATAL) << "..."`
static bool logs_fatally(const Codebase *codebase, const Node *value)
{
    while (node_is_named(value, NODE_BINARY, "<<"))
        value = node_child(value, ROLE_LEFT);
    Str severity = node_name(call_argument(value, 0));
    return severity.len > 0
           && setting_lists(codebase->rules->settings, "cpp.fatal_severities", severity);
}

static bool always_leaves(Codebase *codebase, const Node *statement)
{
    const Node *value = node_child(statement, ROLE_VALUE);
    return statement->kind == NODE_RETURN
           || (statement->kind == NODE_EXPRESSION
               && (node_is(value, NODE_THROW) || calls_listed(codebase, value, "always_throws")
                   || calls_listed(codebase, value, "ends_process")
                   || is_failing_assertion(codebase, value) || logs_fatally(codebase, value)));
}

// The lines that, if compiled, keep `use` from being reached: a throw, a return or an #error.
static void add_barriers(Codebase *codebase, Arena *scratch, LineVec *lines, const Node *use)
{
    const Node *function = var_owner(use->var);
    for (const Node *inner = use; inner && inner != function; inner = inner->parent) {
        FOR_CHILD(statement, node_is(inner->parent, NODE_BLOCK) ? inner->parent : NULL) {
            if (statement == inner)
                break;
            if (always_leaves(codebase, statement))
                VEC_PUSH(scratch, lines, node_line(statement));
        }
    }
    const Tree *tree = use->tree;
    for (uint32_t i = function->first_token; i < function->end_token; i++) {
        if (str_is(token_text(tree, i), "#") && str_is(token_text(tree, i + 1), "error"))
            VEC_PUSH(scratch, lines, tree->tokens.items[i].line);
    }
}

static bool is_plain_local(Codebase *codebase, const Var *var)
{
    if (!var_owner(var) || var->declaration->kind != NODE_VARIABLE
        || !node_is(var->declaration->parent, NODE_DECLARATION))
        return false;
    int steps_left = MAX_TYPE_STEPS;
    return starts_unset(codebase->rules, var_type(var), &steps_left);
}

UnsetLocal unset_in_some_build(Codebase *codebase, Arena *scratch, const Node *use)
{
    const Var *var = use->var;
    UnsetLocal found = {BUILD_IMPOSSIBLE, NULL};
    if (use->tree->branches.count == 0 || !is_plain_local(codebase, var))
        return found;
    LineVec setters = {0};
    if (has_initializer(var->declaration))
        VEC_PUSH(scratch, &setters, node_line(var->declaration));
    FOR_EACH(mention, var->mentions) {
        if ((*mention)->first_token >= use->first_token
            || mention - var->mentions.items > MAX_MENTIONS)
            break;
        if (!may_set(codebase, *mention))
            continue;
        if (!tree_branch_at(use->tree, node_line(*mention)))
            return found;
        VEC_PUSH(scratch, &setters, node_line(*mention));
    }
    found.setter = setters.count ? tree_branch_at(use->tree, setters.items[0]) : NULL;
    if (!found.setter)
        return found;
    const Node *function = var_owner(var);
    if (var->mentions.count > MAX_MENTIONS
        || function->end_token - function->first_token > LONGEST_FUNCTION)
        return (UnsetLocal){BUILD_UNKNOWN, found.setter};
    add_barriers(codebase, scratch, &setters, use);
    uint32_t line = node_line(use);
    found.answer = build_exists(scratch, use->tree, (LineVec){&line, 1, 1}, setters);
    return found;
}
