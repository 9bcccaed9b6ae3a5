#include "engine/model/tensors/hoisting.h"

#include "engine/model/flow/access.h"
#include "engine/model/flow/definitions.h"
#include "engine/model/flow/search.h"
#include "engine/model/flow/shapes.h"
#include "engine/model/tensors/values.h"
#include "engine/syntax/type.h"

enum {
    MOST_EXPRESSIONS = 4096, // looked at for one answer
    DEEPEST_DEFINITION = 16,
};

typedef struct {
    Codebase *codebase;
    const Node *loop;
    const Node *helper; // the lambda that holds the allocation, if the loop only calls it
    size_t fuel;
    size_t depth;
} Question;

static bool runs_each_turn(const Question *question, const Node *node)
{
    if (question->helper && node_contains(question->helper, node))
        return true;
    while (node && node->parent != question->loop)
        node = node->parent;
    return node && node->role != ROLE_INITIALIZER && node->role != ROLE_VALUE
           && node->role != ROLE_ELSE;
}

static bool is_real_loop(Codebase *codebase, const Node *node)
{
    if (node_is(node, NODE_FOR_EACH) && node_has(node, FLAG_MACRO))
        return calls_listed(codebase, node_child(node, ROLE_VALUE), "loop_macros");
    return node_is_loop(node);
}

static const Node *loop_around(Codebase *codebase, const Node *call)
{
    for (const Node *part = call; part->parent; part = part->parent) {
        if (part->kind == NODE_FUNCTION || part->kind == NODE_COMPREHENSION
            || (part->kind == NODE_LAMBDA && lambda_timing(codebase, part) != RUNS_ONCE))
            return NULL;
        if (part->role == ROLE_BODY && is_real_loop(codebase, part->parent))
            return part->parent;
    }
    return NULL;
}

// The loop that calls a lambda, where the lambda is a local with no other use.
static const Node *loop_calling(Codebase *codebase, const Node *lambda)
{
    const Var *var = node_is(lambda, NODE_LAMBDA) ? node_var(lambda->parent) : NULL;
    if (!var || !var_owner(var) || var->mentions.count != 1
        || var->mentions.items[0]->role != ROLE_CALLEE)
        return NULL;
    return loop_around(codebase, var->mentions.items[0]);
}

static bool is_invariant(Question *question, const Node *expression);

// `len(x)` and `x.size()` may measure a list that the loop fills.
static bool may_be_container(Codebase *codebase, const Node *name)
{
    const Node *call = call_taking(name) ? call_taking(name) : method_call_on(name);
    return calls_listed(codebase, call, "tensors.describing")
           && !expression_is_tensor(codebase, name);
}

// `size_t bytes = 0; query(bytes);` may well take it by reference.
static bool awaits_its_value(const Var *var)
{
    const Node *initial = definition_at(var->declaration).value;
    return node_is(var->declaration, NODE_VARIABLE) && !(var_type(var).flags & FLAG_CONST)
           && (!initial || node_is_null(initial));
}

// Writing the elements of a tensor does not change its description.
static bool changes_in_loop(Question *question, const Node *name)
{
    Codebase *codebase = question->codebase;
    bool is_described = is_only_described(codebase, name) && !may_be_container(codebase, name);
    Access harmful = awaits_its_value(name->var) ? ACCESS_PASS : ACCESS_ESCAPE;
    NodeVec mentions = name->var->mentions;
    if (mentions.count >= question->fuel)
        return true;
    question->fuel -= mentions.count;
    FOR_EACH(mention, mentions) {
        if (node_defines(*mention) || !runs_each_turn(question, *mention))
            continue;
        bool is_resized = calls_listed(codebase, method_call_on(*mention), "tensors.restriding");
        if (is_resized || (!is_described && access_of(codebase, *mention) >= harmful))
            return true;
    }
    return false;
}

static bool name_is_invariant(Question *question, const Node *name)
{
    if (!name->var)
        return !node_defines(name);
    DefinitionVec definitions = reaching_definitions(question->codebase, name);
    FOR_EACH(definition, definitions) {
        if (!runs_each_turn(question, definition->target))
            continue;
        // `total += x` keeps the shape of `total`.
        if (!definition->is_exact && node_is(definition->target->parent, NODE_ASSIGN)
            && calls_listed(question->codebase, call_taking(name), "tensors.imitating"))
            continue;
        bool is_unpacked = node_is(definition->target->parent, NODE_TUPLE)
                           && node_is(definition->target->parent->parent, NODE_ASSIGN);
        if (definitions.count > 1 || !(definition->is_exact || is_unpacked) || !definition->value
            || !is_invariant(question, definition->value))
            return false;
    }
    return !changes_in_loop(question, name);
}

static bool is_pure_call(Codebase *codebase, const Node *call)
{
    return call_allocates_tensor(codebase, call)
           || calls_listed(codebase, call, "tensors.describing")
           || calls_listed(codebase, call, "pure_calls");
}

static bool is_invariant(Question *question, const Node *expression)
{
    if (question->depth == DEEPEST_DEFINITION)
        return false;
    question->depth++;
    FOR_DESCENDANT(part, expression) {
        if (question->fuel == 0 || part->kind == NODE_UNKNOWN
            || (part->kind == NODE_CALL && !is_pure_call(question->codebase, part))
            || (part->kind == NODE_NAME && !name_is_invariant(question, part)))
            return false;
        question->fuel--;
    }
    question->depth--;
    return true;
}

// The result of a function that is not the library's may be the very tensor that it was given.
static const Node *carry_possible_alias(Spread *spread, const Node *value)
{
    const Node *call = call_taking(value);
    if (call && !calls_listed(spread->codebase, call, "tensors.computing")
        && !call_describes(spread->codebase, call)
        && !expression_is_tensor(spread->codebase, call_receiver(call)))
        return call;
    return carry_alias(spread, value);
}

// Only a tensor takes a slice among several indexes.
static bool is_tensor_element(Codebase *codebase, const Node *element)
{
    const Node *index = node_child(element, ROLE_VALUE);
    FOR_CHILD(part, node_is(index, NODE_TUPLE) ? index : NULL) {
        if (part->kind == NODE_SLICE || node_is_named(part, NODE_CONSTANT, "..."))
            return true;
    }
    return expression_is_tensor(codebase, node_child(element, ROLE_OBJECT));
}

static bool is_stored(Codebase *codebase, const Node *value)
{
    const Node *parent = value->parent;
    if (parent->kind == NODE_RETURN || parent->kind == NODE_YIELD
        || parent->kind == NODE_COMPREHENSION)
        return true;
    if (node_is_named(parent, NODE_ASSIGN, "=") && value->role == ROLE_VALUE) {
        const Node *target = node_child(parent, ROLE_TARGET);
        // `tensor[i] = value` copies the elements.
        if (node_is(target, NODE_INDEX))
            return !is_tensor_element(codebase, target);
        return node_is(target, NODE_MEMBER) || (node_is(target, NODE_NAME) && !target->var);
    }
    if (node_is_named(parent, NODE_ASSIGN, "+=") && value->role == ROLE_VALUE)
        return value->kind == NODE_LIST || value->kind == NODE_TUPLE;
    const Node *closure = closure_around(value);
    if (closure && lambda_timing(codebase, closure) == RUNS_LATER)
        return true;
    const Node *call = call_taking(value);
    return calls_listed(codebase, call, "storing_methods")
           || calls_listed(codebase, call, "keeping_calls");
}

static bool outlives_turn(Codebase *codebase, Arena *scratch, const Node *loop, const Node *call)
{
    Spread spread = {.codebase = codebase,
                     .arena = scratch,
                     .carrier = carry_possible_alias,
                     .skips_updates = true};
    spread_from(&spread, call);
    FOR_EACH(holder, spread.holders) {
        const Var *var = (*holder)->var;
        if (!var_owner(var)
            || (!node_is_python(call) && *holder != var->declaration
                && !type_is_plain_value(var_type(var))))
            return true;
    }
    FOR_EACH(value, spread.values) {
        bool is_in_later_turn = (*value)->end_token <= call->first_token;
        if (is_in_later_turn || !node_contains(loop, *value) || is_stored(codebase, *value))
            return true;
    }
    return false;
}

typedef struct {
    const Node *call;
    const Node *loop;
    bool is_repeated;
} Repetition;

static Visit find_repetition(const Step *step, void *state)
{
    Repetition *repetition = state;
    repetition->is_repeated = step->node == repetition->call;
    if (repetition->is_repeated)
        return VISIT_DONE;
    return step->node && !node_contains(repetition->loop, step->node) && step->kind != STEP_LEAVE
               ? VISIT_PRUNE
               : VISIT_ON;
}

static bool is_repeated(Codebase *codebase, const Node *loop, const Node *call)
{
    Repetition repetition = {.call = call, .loop = loop};
    Search search = {
        .from = call, .keeps_conditions = true, .visit = find_repetition, .state = &repetition};
    return flow_search(codebase, &search) && repetition.is_repeated;
}

const Node *loop_to_hoist_from(Codebase *codebase, Arena *scratch, const Node *call)
{
    const Node *loop = loop_around(codebase, call);
    const Node *helper = loop ? NULL : node_function(call);
    if (helper)
        loop = loop_calling(codebase, helper);
    if (!loop || !call_allocates_tensor(codebase, call))
        return NULL;
    Question question = {codebase, loop, helper, MOST_EXPRESSIONS};
    const Node *repeated = helper ? helper->parent->var->mentions.items[0]->parent : call;
    bool could_move = is_invariant(&question, call) && is_repeated(codebase, loop, repeated)
                      && !outlives_turn(codebase, scratch, helper ? helper : loop, call);
    return could_move ? loop : NULL;
}
