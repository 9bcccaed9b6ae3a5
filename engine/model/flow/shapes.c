#include "engine/model/flow/shapes.h"

#include "engine/model/python/names.h"
#include "engine/syntax/type.h"

bool node_is_python(const Node *node)
{
    return node && node->tree->language == LANG_PYTHON;
}

bool flow_lists(const Codebase *codebase, const char *list, Str name)
{
    const Yaml *flow = setting(codebase->rules->settings, "flow");
    return name.len > 0 && setting_lists_qualified(flow, list, name);
}

Str call_full_name(Codebase *codebase, const Node *call)
{
    const Node *callee = node_child(call, ROLE_CALLEE);
    Str name = node_is_python(call) ? python_qualified_name(codebase->arena, callee)
                                    : name_without_alias(codebase->arena, callee);
    return name.len ? name : call_name(call);
}

bool calls_listed(Codebase *codebase, const Node *call, const char *list)
{
    return node_is(call, NODE_CALL) && flow_lists(codebase, list, call_full_name(codebase, call));
}

const Node *method_call_on(const Node *object)
{
    const Node *member = node_parent(object);
    bool is_called = node_is(member, NODE_MEMBER) && member->role == ROLE_CALLEE;
    return is_called && object->role == ROLE_OBJECT ? member->parent : NULL;
}

const Node *call_taking(const Node *value)
{
    const Node *parent = node_parent(value);
    if (node_is(parent, NODE_KEYWORD) || node_is(parent, NODE_STARRED))
        return call_taking(parent);
    return node_is(parent, NODE_CALL) && value->role == ROLE_ARGUMENT ? parent : NULL;
}

size_t argument_position(const Node *argument)
{
    enum {
        FURTHEST = 256, // no declaration has more parameters, and longer lists stay linear
    };
    size_t position = 0;
    FOR_ROLE(each, argument->parent, ROLE_ARGUMENT) {
        if (each == argument || position == FURTHEST)
            break;
        position++;
    }
    return position;
}

const Node *moved_operand(const Node *call)
{
    if (!node_is(call, NODE_CALL) || node_is_python(call) || call_receiver(call))
        return NULL;
    Str name = str_without_prefix(call_name(call), S("::"));
    bool is_move = str_is(name, "std::move") || str_is(name, "move");
    return is_move && !call_argument(call, 1) ? call_argument(call, 0) : NULL;
}

const Node *without_casts(const Node *expression)
{
    while (node_is(expression, NODE_CAST))
        expression = node_child(expression, ROLE_VALUE);
    return expression;
}

const Node *outermost_same_value(const Node *expression)
{
    while (node_is(expression->parent, NODE_CAST)
           || (node_is(expression->parent, NODE_CONDITIONAL) && expression->role != ROLE_CONDITION))
        expression = expression->parent;
    return expression;
}

const Node *place_root(const Node *place)
{
    while (place && !node_is(place, NODE_NAME) && !node_is_named(place, NODE_CONSTANT, "this")) {
        if (node_is(place, NODE_MEMBER) || node_is(place, NODE_INDEX))
            place = node_child(place, ROLE_OBJECT);
        else if (node_is_named(place, NODE_UNARY, "*"))
            place = node_child(place, ROLE_VALUE);
        else
            return NULL;
    }
    return place;
}

bool same_tokens(const Node *a, const Node *b)
{
    if (!a || !b || a->end_token - a->first_token != b->end_token - b->first_token)
        return false;
    for (size_t i = 0; a->first_token + i < a->end_token; i++) {
        if (!str_eq(token_text(a->tree, a->first_token + i),
                    token_text(b->tree, b->first_token + i)))
            return false;
    }
    return true;
}

bool node_is_null(const Node *expression)
{
    expression = without_casts(expression);
    return node_is_named(expression, NODE_CONSTANT, "nullptr")
           || node_is_named(expression, NODE_NAME, "NULL")
           || node_is_named(expression, NODE_NUMBER, "0");
}

const Node *var_owner(const Var *var)
{
    if (!var || node_has(var->declaration, FLAG_STATIC) || node_is(var->scope, NODE_CLASS))
        return NULL;
    bool is_own_scope = node_is(var->scope, NODE_FUNCTION) || node_is(var->scope, NODE_LAMBDA);
    return is_own_scope ? var->scope : node_function(var->scope);
}

const Node *closure_around(const Node *mention)
{
    const Node *owner = var_owner(node_var(mention));
    const Node *closure = NULL;
    for (const Node *body = node_function(mention); body && body != owner;
         body = node_function(body))
        closure = body;
    return owner ? closure : NULL;
}

LambdaTiming lambda_timing(Codebase *codebase, const Node *lambda)
{
    if (!node_is(lambda, NODE_LAMBDA))
        return RUNS_LATER;
    if (lambda->role == ROLE_CALLEE)
        return RUNS_ONCE;
    const Node *argument = node_is(lambda->parent, NODE_UNKNOWN) ? lambda->parent : lambda;
    const Node *call = call_taking(argument);
    if (calls_listed(codebase, call, "runs_once"))
        return RUNS_ONCE;
    return calls_listed(codebase, call, "runs_repeatedly") ? RUNS_REPEATEDLY : RUNS_LATER;
}

typedef struct Answer {
    MentionTest test;
    bool is_met;
    const struct Answer *other;
} Answer;

static void *new_answer_cache(Codebase *codebase)
{
    return NEW(codebase->arena, Map);
}

bool any_mention(Codebase *codebase, const Var *var, MentionTest test)
{
    if (!var)
        return false;
    Map *cache = codebase_model(codebase, new_answer_cache);
    for (const Answer *known = map_get_pointer(cache, var); known; known = known->other) {
        if (known->test == test)
            return known->is_met;
    }
    bool is_met = false;
    for (size_t i = 0; i < var->mentions.count && !is_met; i++)
        is_met = test(codebase, var->mentions.items[i]);
    Answer *answer = NEW(codebase->arena, Answer);
    *answer = (Answer){test, is_met, map_get_pointer(cache, var)};
    map_put_pointer(codebase->arena, cache, var, answer);
    return is_met;
}
