// What happens to a value after it is moved, or after it could have been.
#include "engine/model/cpp/value_type.h"
#include "engine/model/flow/access.h"
#include "engine/model/flow/conditions.h"
#include "engine/model/flow/definitions.h"
#include "engine/model/flow/search.h"
#include "engine/model/flow/shapes.h"
#include "engine/model/ownership/moves.h"

typedef struct {
    Codebase *codebase;
    Str path;
    const Node *place; // `x`, `x.a.b`, `x[0]` or `*x`
    const Node *root;
    bool is_smart_pointer;
    const Node *use;
} Moved;

static bool is_same_variable(const Node *a, const Node *b)
{
    return a->var == b->var && (a->var || str_eq(a->name, b->name));
}

// What tells a part of an object from its siblings; empty if `place` is no such part.
static Str part_name(const Node *place)
{
    if (node_is(place, NODE_MEMBER))
        return place->var || place->role == ROLE_CALLEE ? (Str){0} : place->name;
    if (node_is(place, NODE_INDEX) && node_is(node_child(place, ROLE_VALUE), NODE_NUMBER))
        return node_child(place, ROLE_VALUE)->name;
    return node_is_named(place, NODE_UNARY, "*") ? place->name : (Str){0};
}

// The expression on `mention` that is the moved place. Sets `is_other_part` if it names a sibling.
static const Node *matching_place(const Node *place, const Node *mention, bool *is_other_part)
{
    if (part_name(place).len == 0)
        return mention;
    const Node *part = node_parent(matching_place(place->first_child, mention, is_other_part));
    if (!node_is(part, place->kind) || part_name(part).len == 0)
        return NULL;
    *is_other_part = !str_eq(part_name(part), part_name(place));
    return *is_other_part ? NULL : part;
}

static bool is_null_test(const Node *place)
{
    const Node *parent = place->parent;
    return place->role == ROLE_CONDITION || condition_is_negation(parent)
           || condition_is_and(parent) || condition_is_or(parent)
           || node_is_named(parent, NODE_BINARY, "==") || node_is_named(parent, NODE_BINARY, "!=");
}

// `CHECK(x.empty())` states what the move has done.
static bool is_asserted_empty(Codebase *codebase, const Node *place)
{
    const Node *test = method_call_on(place);
    return calls_listed(codebase, test, "emptiness_tests")
           && calls_listed(codebase, call_taking(test), "assertions");
}

static bool fills_in(Codebase *codebase, const Node *mention)
{
    Access access = access_of(codebase, mention);
    return access == ACCESS_MODIFY || access == ACCESS_WRITE
           || (access == ACCESS_PASS && mention->role == ROLE_OBJECT);
}

// `Job job; while (receive(job)) run(std::move(job));` has no other source for its value.
static bool gets_value_from_callee(Codebase *codebase, const Node *argument)
{
    const Var *var = argument->var;
    if (!var_owner(var) || !node_is(var->declaration, NODE_VARIABLE)
        || var->declaration->role == ROLE_TARGET || definition_at(var->declaration).value)
        return false;
    return var->mentions.items[0] == argument || !any_mention(codebase, var, fills_in);
}

static bool is_revived(Codebase *codebase, Site site)
{
    const Node *place = site.node;
    if (is_asserted_empty(codebase, place))
        return true;
    if (method_call_on(place))
        return calls_listed(codebase, method_call_on(place), "reviving_methods");
    if (place->role == ROLE_TARGET)
        return str_is(place->parent->name, "=");
    if (node_is(place->parent, NODE_MEMBER))
        return place->parent->role == ROLE_TARGET && !node_has(place->parent, FLAG_POINTER);
    Access access = access_at(codebase, site);
    if (access == ACCESS_PASS && place->role == ROLE_ARGUMENT
        && gets_value_from_callee(codebase, place))
        return true;
    return access == ACCESS_ESCAPE || (access == ACCESS_MODIFY && place->role != ROLE_OBJECT);
}

// A method of the same object may give a member a new value.
static bool may_set_members(const Moved *moved, const Node *call)
{
    const Node *receiver = call_receiver(call);
    if (receiver)
        return node_is_named(receiver, NODE_CONSTANT, "this");
    return call->kind == NODE_CALL && !call_argument(call, 0) && !var_owner(moved->root->var);
}

static Visit find_use(const Step *step, void *state)
{
    Moved *moved = state;
    if (step->kind == STEP_EFFECT)
        return may_set_members(moved, step->node) ? VISIT_PRUNE : VISIT_ON;
    if ((step->kind != STEP_USE && step->kind != STEP_DEFINE)
        || !is_same_variable(step->node, moved->root))
        return VISIT_ON;
    if (step->kind == STEP_DEFINE)
        return VISIT_PRUNE;
    bool is_other_part = false;
    const Node *place = matching_place(moved->place, step->node, &is_other_part);
    if (!place)
        return is_other_part ? VISIT_ON : VISIT_PRUNE;
    if (is_revived(moved->codebase, (Site){moved->path, place})
        || (moved->is_smart_pointer && is_null_test(place)))
        return VISIT_PRUNE;
    if (access_of(moved->codebase, place) == ACCESS_NONE)
        return VISIT_ON;
    moved->use = place;
    return VISIT_DONE;
}

// `std::move` only casts. The value leaves when the assignment or forwarding call around it runs.
static const Node *moment_of_move(Codebase *codebase, const Node *move)
{
    const Node *consumer = move->parent;
    bool is_later = consumer->kind == NODE_ASSIGN
                    || calls_listed(codebase, call_taking(move), "forwarding_calls")
                    || calls_listed(codebase, call_taking(move), "storing_methods");
    return is_later ? consumer : move;
}

static bool is_really_moved(Codebase *codebase, const Node *move, const Node *root)
{
    const Node *consumer = call_taking(move);
    Type type = expression_type(codebase, moved_operand(move));
    if (moves_from_const(codebase, move) || (type.flags & FLAG_POINTER)
        || flow_lists(codebase, "plain_types", type.name)
        || calls_listed(codebase, consumer, "moving_if_absent") || node_is(move->parent, NODE_TYPE)
        || node_is_named(move->parent, NODE_UNARY, "sizeof"))
        return false;
    // A move constructor or assignment gives its base only the base's part.
    bool is_for_base = consumer ? consumer->role == ROLE_INITIALIZER
                                      || str_ends_with(call_name(consumer), S("operator="))
                                : node_is(node_child(move->parent, ROLE_TARGET), NODE_CAST);
    return !(is_for_base && root->var && (var_type(root->var).flags & FLAG_RVALUE_REFERENCE));
}

// In `x = f(std::move(x))` and `x.a = f(std::move(x.a))` the assignment revives it.
static bool is_moved_into_itself(const Node *move)
{
    const Node *assignment = node_enclosing(move, NODE_ASSIGN);
    return same_tokens(node_child(assignment, ROLE_TARGET), moved_operand(move));
}

const Node *use_after_move(Codebase *codebase, Site site)
{
    const Node *move = site.node;
    const Node *place = moved_operand(move);
    const Node *root = place;
    while (part_name(root).len)
        root = root->first_child;
    if ((!node_is(root, NODE_NAME) && !node_var(root)) || is_moved_into_itself(move)
        || !is_really_moved(codebase, move, root))
        return NULL;
    Type type = expression_type(codebase, place);
    Moved moved = {codebase, site.path, place, root, type_is_smart_pointer(codebase->rules, type)};
    Search search = {.from = moment_of_move(codebase, move),
                     .only_for = root->var,
                     .keeps_conditions = true,
                     .visit = find_use,
                     .state = &moved};
    flow_search(codebase, &search);
    return moved.use;
}

// The call or assignment that copies the mention into a container.
static const Node *copy_into_container(Codebase *codebase, const Node *mention)
{
    const Node *stored = node_is(mention->parent, NODE_LIST) ? mention->parent : mention;
    const Node *store = stored->parent;
    const Node *container = NULL;
    if (stored->role == ROLE_ARGUMENT && calls_listed(codebase, store, "container_stores"))
        container = call_receiver(store);
    const Node *target = node_child(store, ROLE_TARGET);
    if (node_is_named(store, NODE_ASSIGN, "=") && node_is(target, NODE_INDEX))
        container = node_child(target, ROLE_OBJECT);
    if (!container)
        return NULL;
    Type type = expression_type(codebase, container);
    if (type_is_tensor(codebase->rules, type) || flow_lists(codebase, "text_types", type.name))
        return NULL;
    // `x[i] = tensor` copies elements if `x` is a tensor, and so its type must be known.
    bool may_be_tensor = target && type.name.len == 0
                         && type_is_tensor(codebase->rules, expression_type(codebase, mention));
    return may_be_tensor ? NULL : store;
}

// Something may look at the variable without naming it.
static bool makes_alias(Codebase *codebase, const Node *mention)
{
    const Node *closure = closure_around(mention);
    const Node *parent = mention->parent;
    if (closure && lambda_timing(codebase, closure) == RUNS_LATER)
        return true;
    if (parent->kind == NODE_VARIABLE)
        return !type_is_plain_value(type_resolve(node_child(parent, ROLE_TYPE)))
               || flow_lists(codebase, "view_types", node_name(node_child(parent, ROLE_TYPE)));
    return node_is_named(parent, NODE_UNARY, "&") || parent->kind == NODE_UNKNOWN
           || calls_listed(codebase, method_call_on(mention), "lending_methods");
}

static Visit find_any_use(const Step *step, void *state)
{
    Moved *moved = state;
    if ((step->kind != STEP_USE && step->kind != STEP_DEFINE)
        || step->node->var != moved->root->var)
        return VISIT_ON;
    if (step->kind == STEP_DEFINE)
        return VISIT_PRUNE;
    moved->use = step->node;
    return VISIT_DONE;
}

static bool mentions_twice(const Node *statement, const Node *mention)
{
    FOR_DESCENDANT(part, statement) {
        if (part != mention && part->var == mention->var)
            return true;
    }
    return false;
}

bool is_last_copy_into_container(Codebase *codebase, const Node *mention)
{
    const Var *var = mention->var;
    if (!var || !node_is(var->declaration, NODE_VARIABLE) || mention->role == ROLE_TARGET)
        return false;
    const Node *store = copy_into_container(codebase, mention);
    if (!store || !is_movable_heavy_value(codebase, var) || mentions_twice(store, mention)
        || any_mention(codebase, var, makes_alias) || var_has_unseen_uses(codebase, var))
        return false;
    Moved moved = {.codebase = codebase, .root = mention};
    Search search = {.from = mention, .only_for = var, .visit = find_any_use, .state = &moved};
    return flow_search(codebase, &search) && !moved.use;
}
