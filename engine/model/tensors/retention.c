#include "engine/model/tensors/retention.h"

#include "engine/model/flow/definitions.h"
#include "engine/model/flow/shapes.h"
#include "engine/model/tensors/values.h"

enum {
    DEEPEST_VALUE = 4,
};

// The lambda or nested function that an expression is or names.
static const Node *closure_of(Codebase *codebase, const Node *value)
{
    value = resolved_value(codebase, value);
    const Var *var = node_var(value);
    if (node_is(value, NODE_NAME) && var_owner(var) && node_is(var->declaration, NODE_FUNCTION))
        return var->declaration;
    return node_is(value, NODE_LAMBDA) ? value : NULL;
}

static bool is_captured(const Node *closure, const Node *name)
{
    return name->kind == NODE_NAME && var_owner(name->var)
           && !node_contains(closure, name->var->scope);
}

static bool is_wrapper(Codebase *codebase, const Node *value)
{
    return node_is(value, NODE_TUPLE) || node_is(value, NODE_LIST) || node_is(value, NODE_DICT)
           || node_is(value, NODE_PAIR) || node_is(value, NODE_KEYWORD)
           || node_is(value, NODE_COMPREHENSION) || calls_listed(codebase, value, "wrapping_calls");
}

static bool holds_tensor(Codebase *codebase, const Node *value, unsigned depth)
{
    if (!value || depth > DEEPEST_VALUE)
        return false;
    const Node *closure = closure_of(codebase, value);
    FOR_DESCENDANT(part, closure) {
        if (is_captured(closure, part) && expression_is_tensor(codebase, part))
            return true;
    }
    if (expression_is_tensor(codebase, value))
        return true;
    value = resolved_value(codebase, value);
    FOR_CHILD(part, is_wrapper(codebase, value) ? value : NULL) {
        if (holds_tensor(codebase, part, depth + 1))
            return true;
    }
    return false;
}

// Constants, devices and dtypes: there are only so many of each.
static bool has_few_values(Codebase *codebase, const Node *key, unsigned depth)
{
    if (!key || depth > DEEPEST_VALUE)
        return false;
    const Regex *few = setting_regex(codebase->rules->settings, "flow.caches.bounded_keys");
    if (node_is(key, NODE_NAME) || node_is(key, NODE_MEMBER) || node_is(key, NODE_PARAMETER)) {
        if (regex_search(NULL, few, node_text(key)) == REGEX_MATCH)
            return true;
        const Node *value = resolved_value(codebase, key);
        return value != key && has_few_values(codebase, value, depth + 1);
    }
    if (node_is(key, NODE_CALL) && regex_search(NULL, few, call_name(key)) == REGEX_MATCH)
        return true;
    if (node_is(key, NODE_CALL) && !call_argument(key, 0))
        return false;
    FOR_CHILD(part, key) {
        if (part->role != ROLE_CALLEE && !has_few_values(codebase, part, depth + 1))
            return false;
    }
    return true;
}

// Emptied, replaced, or measured against a limit.
static bool limits_container(Codebase *codebase, const Node *mention)
{
    const Node *place = mention;
    while (node_is(place->parent, NODE_INDEX) && place->role == ROLE_OBJECT)
        place = place->parent;
    if (node_is(place->parent, NODE_DELETE)
        || calls_listed(codebase, method_call_on(place), "caches.evicting"))
        return true;
    if (mention->role == ROLE_TARGET)
        return node_function(mention) && !node_is_named(mention->parent, NODE_ASSIGN, "+=");
    const Node *call = call_taking(mention);
    return str_is(call_name(call), "len") && node_is(call->parent, NODE_BINARY)
           && (str_starts_with(call->parent->name, S("<"))
               || str_starts_with(call->parent->name, S(">")));
}

static bool is_unbounded_container(Codebase *codebase, const Node *value)
{
    if (node_is(value, NODE_DICT) || node_is(value, NODE_LIST) || node_is(value, NODE_SET))
        return true;
    const Node *limit = call_keyword(value, S("maxlen"));
    if (calls_listed(codebase, value, "caches.queues"))
        return limit ? node_is_named(limit, NODE_CONSTANT, "None") : !call_argument(value, 1);
    return calls_listed(codebase, value, "caches.containers");
}

typedef struct {
    Map values;  // what the class body gives each name
    Map limited; // the members that a method limits or replaces
    bool holds_tensors;
} ClassSummary;

static void *new_class_cache(Codebase *codebase)
{
    return NEW(codebase->arena, Map);
}

static const ClassSummary *summary_of(Codebase *codebase, const Node *owner)
{
    Map *cache = codebase_model(codebase, new_class_cache);
    ClassSummary *summary = map_get_pointer(cache, owner);
    if (summary)
        return summary;
    summary = NEW(codebase->arena, ClassSummary);
    map_put_pointer(codebase->arena, cache, owner, summary);
    FOR_DESCENDANT(part, owner) {
        if (part->kind == NODE_NAME && part->var && part->var->scope == owner && node_defines(part))
            map_put(codebase->arena, &summary->values, part->name, definition_at(part).value);
        if (part->kind != NODE_MEMBER)
            continue;
        if (limits_container(codebase, part))
            map_put(codebase->arena, &summary->limited, part->name, NULL);
        if (part->role == ROLE_TARGET && !summary->holds_tensors)
            summary->holds_tensors =
                holds_tensor(codebase, node_child(part->parent, ROLE_VALUE), 0);
    }
    return summary;
}

// What `cls.name` or `self.name` was given in the class body, if no method limits or replaces it.
static const Node *unlimited_class_value(Codebase *codebase, const Node *member)
{
    const Node *owner = node_enclosing(member, NODE_CLASS);
    const Node *object = node_child(member, ROLE_OBJECT);
    bool is_own = node_is(object, NODE_NAME) || node_is_named(object, NODE_MEMBER, "__class__")
                  || str_is(call_name(object), "type");
    if (!owner || !is_own)
        return NULL;
    const ClassSummary *summary = summary_of(codebase, owner);
    return map_has(&summary->limited, member->name) ? NULL
                                                    : map_get(&summary->values, member->name);
}

// That of a module's variable, or a parameter's default: each is made once and never dies.
static const Node *lasting_value(const Var *var)
{
    if (var && node_is(var->declaration, NODE_PARAMETER))
        return node_function(var->declaration->parent) ? NULL
                                                       : node_child(var->declaration, ROLE_VALUE);
    return var && node_is(var->scope, NODE_FILE) ? definition_at(var->declaration).value : NULL;
}

static bool lives_and_grows_for_good(Codebase *codebase, const Node *container)
{
    if (node_is(container, NODE_MEMBER))
        return is_unbounded_container(codebase, unlimited_class_value(codebase, container));
    const Var *var = node_var(container);
    return is_unbounded_container(codebase, lasting_value(var))
           && !any_mention(codebase, var, limits_container);
}

// The container under `cache[a][b]` or `cache.setdefault(a, [])`, and whether its keys are few.
static const Node *outermost_container(Codebase *codebase, bool *is_bounded, const Node *place)
{
    while (node_is(place, NODE_INDEX) || calls_listed(codebase, place, "caches.keyed_stores")) {
        bool is_index = place->kind == NODE_INDEX;
        const Node *key = is_index ? node_child(place, ROLE_VALUE) : call_argument(place, 0);
        *is_bounded = *is_bounded && has_few_values(codebase, key, 0);
        place = is_index ? node_child(place, ROLE_OBJECT) : call_receiver(place);
    }
    return place;
}

static bool is_declared_for_tensors(Codebase *codebase, const Node *container)
{
    const Var *var = node_var(container);
    if (!var)
        return false;
    const Node *annotated =
        node_is(var->declaration, NODE_PARAMETER) ? var->declaration : var->declaration->parent;
    return annotation_names_tensor(codebase, node_child(annotated, ROLE_TYPE));
}

const Node *unbounded_container_filled_by(Codebase *codebase, const Node *store)
{
    const Node *place = NULL;
    const Node *value = NULL;
    bool is_bounded = false;
    if (node_is_named(store, NODE_ASSIGN, "+=")
        && node_is(node_child(store, ROLE_VALUE), NODE_LIST)) {
        place = node_child(store, ROLE_TARGET);
        value = node_child(store, ROLE_VALUE);
    } else if (store->kind == NODE_ASSIGN) {
        FOR_ROLE(target, store, ROLE_TARGET)
            place = target->kind == NODE_INDEX ? target : place;
        value = node_child(store, ROLE_VALUE);
        is_bounded = true;
    } else if (calls_listed(codebase, store, "caches.keyed_stores")) {
        place = store;
        value = call_argument(store, 1);
        is_bounded = true;
    } else if (calls_listed(codebase, store, "caches.growing")) {
        place = call_receiver(store);
        FOR_ROLE(argument, store, ROLE_ARGUMENT)
            value = argument;
    }
    if (!place || !node_function(store))
        return NULL;
    const Node *container = outermost_container(codebase, &is_bounded, place);
    if (is_bounded || (var_owner(node_var(container)) && !lasting_value(container->var))
        || !(holds_tensor(codebase, value, 0) || is_declared_for_tensors(codebase, container)))
        return NULL;
    return lives_and_grows_for_good(codebase, container) ? container : NULL;
}

static bool caches_without_limit(Codebase *codebase, const Node *decorator)
{
    if (decorator->kind != NODE_CALL)
        return flow_lists(codebase, "caches.unbounded_decorators", decorator->name);
    const Node *limit = node_child(decorator, ROLE_ARGUMENT);
    if (node_is(limit, NODE_KEYWORD))
        limit = node_child(limit, ROLE_VALUE);
    return calls_listed(codebase, decorator, "caches.sized_decorators")
           && node_is_named(limit, NODE_CONSTANT, "None");
}

static bool remembers_tensors(Codebase *codebase, const Node *function)
{
    bool has_many_keys = false;
    FOR_ROLE(parameter, function, ROLE_PARAMETER) {
        const Var *var = parameter->var;
        if (var && var->mentions.count && expression_is_tensor(codebase, var->mentions.items[0]))
            return true;
        has_many_keys |= !has_few_values(codebase, parameter, 0);
    }
    FOR_DESCENDANT(part, function) {
        if (part->kind == NODE_RETURN && node_function(part) == function
            && holds_tensor(codebase, node_child(part, ROLE_VALUE), 0))
            return has_many_keys;
    }
    return false;
}

const Node *unbounded_tensor_cache_of(Codebase *codebase, const Node *function)
{
    FOR_ROLE(decorator, function, ROLE_DECORATOR) {
        if (caches_without_limit(codebase, decorator) && remembers_tensors(codebase, function))
            return decorator;
    }
    return NULL;
}

// Whether the value is a closure that refers to `object`, or a collection with one in it.
static bool closes_over(Codebase *codebase, const Node *value, const Var *object, unsigned depth)
{
    const Node *closure = closure_of(codebase, value);
    FOR_DESCENDANT(part, closure) {
        if (part->var == object)
            return true;
    }
    FOR_CHILD(part, depth < DEEPEST_VALUE && is_wrapper(codebase, value) ? value : NULL) {
        if (closes_over(codebase, part, object, depth + 1))
            return true;
    }
    return false;
}

const Node *member_tied_into_cycle(Codebase *codebase, const Node *store)
{
    bool is_call = store->kind == NODE_CALL;
    const Node *target = is_call ? call_receiver(store) : node_child(store, ROLE_TARGET);
    const Var *object = node_is(target, NODE_NAME) ? NULL : node_var(place_root(target));
    const Node *method = var_owner(object);
    const Node *owner = node_enclosing(method, NODE_CLASS);
    if (!object || !owner || node_child(method, ROLE_PARAMETER) != object->declaration
        || (is_call && !calls_listed(codebase, store, "caches.growing")))
        return NULL;
    const Node *value = node_child(store, is_call ? ROLE_ARGUMENT : ROLE_VALUE);
    return closes_over(codebase, value, object, 0) && summary_of(codebase, owner)->holds_tensors
               ? target
               : NULL;
}
