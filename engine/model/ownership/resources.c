#include "engine/model/ownership/resources.h"

#include "engine/model/cpp/value_type.h"
#include "engine/model/flow/access.h"
#include "engine/model/flow/conditions.h"
#include "engine/model/flow/definitions.h"
#include "engine/model/flow/search.h"
#include "engine/model/flow/shapes.h"
#include "engine/model/ownership/disposal.h"

enum {
    MOST_HOLDERS = 8,
    MOST_MENTIONS = 2048,
};

// One resource in a local variable, on its way through the function.
typedef struct {
    Codebase *codebase;
    Str path;
    const Node *acquisition;
    const Node *owner;  // the function or lambda that the first holder lives in
    const Node *status; // receives the acquiring call's error code
    const Step *start;
    VEC(const Var *) holders;
    const Node *part; // `args.buffer` or `events[i]`, if the first holder keeps it only there
    const Node *last_release; // the mention
    FactVec release_conditions;
    bool is_beyond_paths; // a closure, a scope guard or a loop takes care of it
    bool is_too_busy;     // it has more copies or mentions than are followed
    bool can_be_released;
    bool release_depends_on_build; // it stands in an #if arm that the acquisition does not
    bool is_released;
    bool is_handed;
    const Node *exit;
} Journey;

static bool is_holder(const Journey *journey, const Node *node)
{
    node = without_casts(node);
    if (node_is_named(node, NODE_ASSIGN, "="))
        node = node_child(node, ROLE_TARGET);
    if (node_is(node, NODE_DECLARATION))
        node = node->first_child;
    if (same_tokens(node, journey->part))
        return true;
    for (size_t i = 0; node_var(node) && i < journey->holders.count; i++) {
        if (journey->holders.items[i] == node->var)
            return true;
    }
    return false;
}

static bool is_status(const Journey *journey, const Node *node)
{
    if (node_is_named(node, NODE_ASSIGN, "="))
        node = node_child(node, ROLE_VALUE);
    if (node_var(node) && node->var == node_var(journey->status))
        return true;
    return node == journey->acquisition || same_tokens(node, journey->status);
}

static bool is_success(const Journey *journey, const Node *code)
{
    return node_is_null(code)
           || flow_lists(journey->codebase, "resources.successes", node_name(code));
}

// Whether the condition, with this outcome, means that nothing was acquired.
static bool means_failure(const Journey *journey, const Node *condition, bool holds)
{
    if (is_holder(journey, condition))
        return !holds;
    if (is_status(journey, condition))
        return holds;
    bool is_equality = node_is_named(condition, NODE_BINARY, "==");
    if (!is_equality && !node_is_named(condition, NODE_BINARY, "!="))
        return false;
    bool are_equal = holds == is_equality;
    const Node *left = node_child(condition, ROLE_LEFT);
    const Node *right = node_child(condition, ROLE_RIGHT);
    if (is_holder(journey, left) || is_holder(journey, right))
        return are_equal && (node_is_null(left) || node_is_null(right));
    if (!is_status(journey, left) && !is_status(journey, right))
        return false;
    return are_equal != is_success(journey, is_status(journey, left) ? right : left);
}

static bool checks_acquisition(const Journey *journey, const Node *check)
{
    const Node *checked = node_is(check, NODE_CALL) ? call_argument(check, 0) : NULL;
    return node_contains(check, journey->acquisition) || is_status(journey, checked)
           || is_holder(journey, checked);
}

static Visit leave(Journey *journey, const Node *exit)
{
    // Every build takes one of the arms, even where no #else says so.
    if (exit == journey->owner && journey->release_depends_on_build)
        return VISIT_PRUNE;
    // A statement says more than "some path reaches the end".
    if (!journey->exit || journey->exit == journey->owner)
        journey->exit = exit;
    return VISIT_PRUNE;
}

// In `args.data = p; launch(args); free(p);` the pointer is lent, not given away.
static bool is_only_lent(const Journey *journey, const Node *mention)
{
    const Node *release = journey->last_release;
    if (!release || release->first_token < mention->first_token)
        return false;
    const Node *block = node_statement(release)->parent;
    while (mention && mention != block && mention->kind != NODE_IF && mention->kind != NODE_CASE
           && mention->kind != NODE_RETURN)
        mention = mention->parent;
    return mention == block && node_is(block, NODE_BLOCK);
}

// The expression on a holder's mention that has the resource; NULL for another member of it.
static const Node *held_at(const Journey *journey, const Node *mention)
{
    const Node *part = journey->part;
    if (!part || mention->var != journey->holders.items[0] || mention->role != ROLE_OBJECT)
        return mention;
    return str_eq(mention->parent->name, part->name) ? mention->parent : NULL;
}

static Disposal disposal_at(const Journey *journey, const Node *mention)
{
    const Node *held = held_at(journey, mention);
    // A method of the holder may do anything with it.
    if (journey->part && mention->var == journey->holders.items[0] && method_call_on(mention))
        return DISPOSAL_HANDED;
    return held ? disposal_of(journey->codebase, (Site){journey->path, held}) : DISPOSAL_NONE;
}

static Visit use(Journey *journey, const Node *mention)
{
    Disposal disposal = disposal_at(journey, mention);
    if (disposal == DISPOSAL_HANDED && is_only_lent(journey, mention))
        return VISIT_ON;
    journey->is_released |= disposal == DISPOSAL_RELEASED;
    journey->is_handed |= disposal == DISPOSAL_HANDED;
    return disposal >= DISPOSAL_RELEASED ? VISIT_PRUNE : VISIT_ON;
}

static Visit overwrite(Journey *journey, const Node *target)
{
    if (journey->holders.count > 1 || !definition_at(target).is_exact)
        return VISIT_ON;
    return leave(journey, target->kind == NODE_VARIABLE ? target : target->parent);
}

static Visit follow(const Step *step, void *state)
{
    Journey *journey = state;
    if (step->side_road != journey->start->side_road
        || step_contradicts(step, journey->release_conditions))
        return VISIT_PRUNE;
    switch (step->kind) {
    case STEP_USE:
        return is_holder(journey, step->node) ? use(journey, step->node) : VISIT_ON;
    case STEP_DEFINE:
        return is_holder(journey, step->node) ? overwrite(journey, step->node) : VISIT_ON;
    case STEP_ASSUME:
        return means_failure(journey, step->node, step->holds) ? VISIT_PRUNE : VISIT_ON;
    case STEP_LEAVE:
        return step->body == journey->owner ? leave(journey, step->node) : VISIT_ON;
    case STEP_THROW:
        return checks_acquisition(journey, step->node) ? VISIT_PRUNE : leave(journey, step->node);
    default:
        return step == journey->start ? leave(journey, step->node) : VISIT_ON;
    }
}

static bool runs_at_another_time(const Journey *journey, const Node *mention)
{
    for (const Node *part = mention; part && part != journey->owner; part = part->parent) {
        bool is_deferred = part->kind == NODE_LAMBDA
                               ? lambda_timing(journey->codebase, part) == RUNS_LATER
                               : part->kind == NODE_FOR_EACH && node_has(part, FLAG_MACRO);
        if (is_deferred && !node_contains(part, journey->acquisition))
            return true;
    }
    return false;
}

static bool is_in_other_loop(const Journey *journey, const Node *mention)
{
    while (mention && !node_is_loop(mention))
        mention = mention->parent;
    return mention && !node_contains(mention, journey->acquisition);
}

// `if (a) p = malloc(n); ... if (b) free(p);` is taken to mean that `b` goes with `a`.
static void note_release(Journey *journey, const Node *mention)
{
    Codebase *codebase = journey->codebase;
    journey->can_be_released = true;
    journey->is_beyond_paths |= runs_at_another_time(journey, mention);
    journey->release_depends_on_build |=
        tree_branch_at(mention->tree, node_line(mention))
        != tree_branch_at(mention->tree, node_line(journey->acquisition));
    const Node *choice = node_enclosing(journey->acquisition, NODE_CONDITIONAL);
    if (!choice)
        choice = node_enclosing(journey->acquisition, NODE_IF);
    if (!choice || node_contains(choice, mention) || journey->release_conditions.count)
        return;
    FactVec facts = facts_around(codebase, mention);
    FOR_EACH(fact, facts) {
        if (fact->condition && fact->condition->first_token >= choice->end_token)
            VEC_PUSH(codebase->arena, &journey->release_conditions, *fact);
    }
}

// Gathers the locals that it is copied into, and looks for anything that would let go of it.
static void survey(Journey *journey)
{
    bool is_handed_in_loop = false;
    for (size_t i = 0; i < journey->holders.count; i++) {
        NodeVec mentions = journey->holders.items[i]->mentions;
        if (i == MOST_HOLDERS || mentions.count > MOST_MENTIONS) {
            journey->is_too_busy = true;
            return;
        }
        FOR_EACH(mention, mentions) {
            if (node_contains(journey->acquisition, *mention) || node_defines(*mention))
                continue;
            Disposal disposal = disposal_at(journey, *mention);
            const Node *copy =
                disposal == DISPOSAL_COPIED ? disposal_holder(held_at(journey, *mention)) : NULL;
            if (copy && !is_holder(journey, copy))
                VEC_PUSH(journey->codebase->arena, &journey->holders, copy->var);
            else if (disposal >= DISPOSAL_RELEASED)
                note_release(journey, *mention);
            if (disposal == DISPOSAL_RELEASED)
                journey->last_release = *mention;
            // Whether a loop has any turns is not known.
            is_handed_in_loop |= disposal == DISPOSAL_HANDED && is_in_other_loop(journey, *mention);
        }
    }
    journey->is_beyond_paths |= is_handed_in_loop && !journey->last_release;
}

// `status` in a `status = p ? OK : NO_MEMORY;` that follows the acquisition at once; else NULL.
static const Node *status_derived_from_holder(const Journey *journey)
{
    const Node *next = node_statement(journey->acquisition)->next;
    const Node *choice = node_child(node_first_child(next), ROLE_VALUE);
    if (!node_is(choice, NODE_CONDITIONAL))
        return NULL;
    const Node *test = node_child(choice, ROLE_CONDITION);
    bool is_negated = condition_is_negation(test);
    if (is_negated)
        test = test->first_child;
    bool fails_if_true = means_failure(journey, test, !is_negated);
    if (!fails_if_true && !means_failure(journey, test, is_negated))
        return NULL;
    const Node *otherwise = node_child(choice, fails_if_true ? ROLE_ELSE : ROLE_VALUE);
    return is_success(journey, otherwise) ? disposal_holder(choice) : NULL;
}

static Outcome follow_local(Codebase *codebase, Site acquisition, const Node *holder)
{
    const Var *whole = local_around(holder);
    const Var *local = whole ? whole : holder->var;
    Journey journey = {.codebase = codebase,
                       .path = acquisition.path,
                       .acquisition = acquisition.node,
                       .owner = var_owner(local),
                       .part = whole ? holder : NULL};
    VEC_PUSH(codebase->arena, &journey.holders, local);
    survey(&journey);
    if (journey.is_beyond_paths
        || (whole && !journey.last_release && may_release_by_itself(codebase, whole)))
        return (Outcome){FATE_OWNED, holder};
    if (journey.is_too_busy || (!journey.can_be_released && var_has_unseen_uses(codebase, local)))
        return (Outcome){FATE_UNKNOWN, holder};
    if (!journey.can_be_released)
        return (Outcome){FATE_NEVER_RELEASED, holder};
    // Which element a release means is not known.
    if (resource_acquired_by(codebase, acquisition.node) == RESOURCE_HANDLE
        || holder->kind == NODE_INDEX)
        return (Outcome){FATE_OWNED, holder};

    bool is_filled = fills_argument(codebase, acquisition.node);
    journey.status =
        is_filled ? disposal_holder(acquisition.node) : status_derived_from_holder(&journey);
    const Node *stored = whole ? holder->parent : holder;
    const Node *from = is_filled ? acquisition.node : stored;
    journey.start = flow_step(flow_around(codebase, from), from);
    Search search = {.from = from, .keeps_conditions = true, .visit = follow, .state = &journey};
    if (!flow_search(codebase, &search))
        return (Outcome){FATE_UNKNOWN, holder};
    if (journey.exit)
        return (Outcome){FATE_RELEASE_SKIPPED, holder, journey.exit};
    return (Outcome){journey.is_released && !journey.is_handed ? FATE_RELEASED_BY_HAND : FATE_OWNED,
                     holder};
}

static bool is_own_member(const Node *holder)
{
    if (holder->kind == NODE_MEMBER)
        return node_is_named(node_child(holder, ROLE_OBJECT), NODE_CONSTANT, "this");
    if (holder->role == ROLE_CALLEE)
        return true;
    if (holder->kind != NODE_NAME && holder->kind != NODE_VARIABLE)
        return false;
    return !holder->var || node_is(holder->var->scope, NODE_CLASS);
}

static bool lets_go(Codebase *codebase, const Node *mention)
{
    return disposal_of(codebase, (Site){.node = mention}) != DISPOSAL_NONE;
}

// Unlike a singleton, what a raw `thread_local` pointer is assigned leaks once for each thread.
static bool leaks_with_its_thread(Codebase *codebase, const Node *holder)
{
    const Var *var = node_is(holder, NODE_NAME) ? holder->var : NULL;
    return var && node_has(var->declaration, FLAG_STATIC) && (var_type(var).flags & FLAG_POINTER)
           && str_contains_word(node_text(var->declaration->parent), S("thread_local"))
           && !any_mention(codebase, var, lets_go);
}

Outcome resource_outcome(Codebase *codebase, Site acquisition)
{
    const Node *node = acquisition.node;
    bool is_filled = fills_argument(codebase, node);
    const Node *holder = is_filled ? filled_holder(node) : disposal_holder(node);
    if (!holder) {
        bool is_dropped =
            !is_filled && node_is(node->parent, NODE_EXPRESSION) && node_function(node);
        return (Outcome){is_dropped ? FATE_NEVER_RELEASED : FATE_OWNED};
    }
    bool has_second_holder = holder->role == ROLE_TARGET && disposal_holder(holder->parent);
    if (has_second_holder && !is_filled)
        return (Outcome){FATE_OWNED, holder};
    if (leaks_with_its_thread(codebase, holder))
        return (Outcome){FATE_NEVER_RELEASED, holder};
    if (is_own_member(holder)) {
        bool is_owned = member_is_disposed_of(codebase, (Site){acquisition.path, holder});
        return (Outcome){is_owned ? FATE_OWNED : FATE_NEVER_RELEASED, holder};
    }
    bool is_local = is_filled ? node_is(holder, NODE_NAME) && var_owner(holder->var)
                                    && !(var_type(holder->var).flags & FLAG_REFERENCE)
                              : disposal_of(codebase, acquisition) == DISPOSAL_COPIED;
    return is_local || local_around(holder) ? follow_local(codebase, acquisition, holder)
                                            : (Outcome){FATE_OWNED, holder};
}
