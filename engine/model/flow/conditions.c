#include "engine/model/flow/conditions.h"

#include "engine/model/flow/access.h"
#include "engine/model/flow/definitions.h"
#include "engine/model/flow/shapes.h"

enum {
    MOST_FACTS = 32,
    LONGEST_FACT = 64, // in tokens
};

bool condition_is_negation(const Node *condition)
{
    return node_is_named(condition, NODE_UNARY, "!") || node_is_named(condition, NODE_UNARY, "not");
}

bool condition_is_and(const Node *condition)
{
    return node_is_named(condition, NODE_BINARY, "&&")
           || node_is_named(condition, NODE_BINARY, "and");
}

bool condition_is_or(const Node *condition)
{
    return node_is_named(condition, NODE_BINARY, "||")
           || node_is_named(condition, NODE_BINARY, "or");
}

bool condition_is_constant(bool *value, const Node *condition)
{
    double number = 0;
    if (node_number(&number, condition)) {
        *value = number != 0;
        return true;
    }
    if (!node_is(condition, NODE_CONSTANT))
        return false;
    *value = str_eq_ignoring_case(condition->name, S("true"));
    return *value || str_eq_ignoring_case(condition->name, S("false"));
}

const Node *condition_without_hints(Codebase *codebase, const Node *condition)
{
    while (call_argument(condition, 0) && calls_listed(codebase, condition, "branch_hints"))
        condition = call_argument(condition, 0);
    return condition;
}

static void add_facts(Codebase *codebase, FactVec *facts, const Node *condition, bool holds)
{
    condition = condition_without_hints(codebase, condition);
    if (!condition || facts->count >= MOST_FACTS)
        return;
    if (condition_is_negation(condition)) {
        add_facts(codebase, facts, node_child(condition, ROLE_VALUE), !holds);
    } else if (holds ? condition_is_and(condition) : condition_is_or(condition)) {
        add_facts(codebase, facts, node_child(condition, ROLE_LEFT), holds);
        add_facts(codebase, facts, node_child(condition, ROLE_RIGHT), holds);
    } else if (condition->end_token - condition->first_token <= LONGEST_FACT) {
        VEC_PUSH(codebase->arena, facts, (Fact){.condition = condition, .holds = holds});
    }
}

FactVec facts_around(Codebase *codebase, const Node *node)
{
    FactVec facts = {0};
    for (const Node *part = node; part->parent; part = part->parent) {
        const Node *choice = part->parent;
        bool is_arm = part->role != ROLE_CONDITION && part->role != ROLE_INITIALIZER;
        if (is_arm && (choice->kind == NODE_IF || choice->kind == NODE_CONDITIONAL))
            add_facts(codebase, &facts, node_child(choice, ROLE_CONDITION),
                      part->role != ROLE_ELSE);
    }
    for (const Branch *arm = tree_branch_at(node->tree, node_line(node));
         arm && facts.count < MOST_FACTS; arm = arm->outer)
        VEC_PUSH(codebase->arena, &facts, (Fact){.arm = arm->first, .holds = arm == arm->first});
    return facts;
}

static bool never_changes(Codebase *codebase, const Node *condition)
{
    FOR_DESCENDANT(part, condition) {
        bool is_free_call = part->kind == NODE_CALL && !call_receiver(part);
        if (is_free_call && call_argument(part, 0))
            return false;
        if (part->kind == NODE_NAME && part->var && var_is_modified(codebase, part->var))
            return false;
    }
    return true;
}

// The counting loop whose last turn `i == n - 1` or `i + 1 == n` picks; NULL if it is no such test.
static const Node *loop_ended_by(Fact fact)
{
    if (!node_is_named(fact.condition, NODE_BINARY, fact.holds ? "==" : "!="))
        return NULL;
    const Node *loop = NULL;
    bool is_off_by_one = false;
    FOR_DESCENDANT(part, fact.condition) {
        if (part->var && node_is(part->var->scope, NODE_FOR))
            loop = part->var->scope;
        is_off_by_one |= node_is_named(part, NODE_NUMBER, "1") && part->parent != fact.condition;
    }
    return is_off_by_one ? loop : NULL;
}

// Whether `flag = constant` is for good: no other assignment gives the flag another value.
static bool settles_flag(Codebase *codebase, bool *value, const Node *assignment)
{
    const Node *flag = node_child(assignment, ROLE_TARGET);
    const Node *constant = node_child(assignment, ROLE_VALUE);
    if (!node_is_named(assignment, NODE_ASSIGN, "=") || !var_owner(node_var(flag))
        || !node_is(constant, NODE_CONSTANT) || !condition_is_constant(value, constant))
        return false;
    DefinitionVec definitions = var_definitions(codebase, flag->var);
    if (definitions.count > MOST_FACTS)
        return false;
    FOR_EACH(definition, definitions) {
        if (definition->target != flag->var->declaration
            && !same_tokens(definition->value, constant))
            return false;
    }
    return true;
}

static void add_settled_flags(Codebase *codebase, FactVec *facts, const Node *node)
{
    const Node *block = node_parent(node_statement(node));
    size_t count = 0;
    FOR_CHILD(sibling, node_is(block, NODE_BLOCK) ? block : NULL) {
        if (++count > MOST_FACTS)
            return;
        const Node *assignment = sibling->kind == NODE_EXPRESSION ? sibling->first_child : NULL;
        bool value = false;
        if (settles_flag(codebase, &value, assignment))
            add_facts(codebase, facts, node_child(assignment, ROLE_TARGET), value);
    }
}

FactVec lasting_facts_around(Codebase *codebase, const Node *node)
{
    FactVec all = facts_around(codebase, node);
    FactVec lasting = {0};
    FOR_EACH(fact, all) {
        const Node *loop = loop_ended_by(*fact);
        if (loop)
            add_facts(codebase, &lasting, node_child(loop, ROLE_CONDITION), false);
        else if (never_changes(codebase, fact->condition))
            VEC_PUSH(codebase->arena, &lasting, *fact);
    }
    add_settled_flags(codebase, &lasting, node);
    return lasting;
}

static bool are_opposite_comparisons(const Node *a, const Node *b)
{
    static const char *const pairs[][2] = {{"==", "!="}, {"<", ">="}, {">", "<="}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        for (size_t side = 0; side < 2; side++) {
            if (node_is_named(a, NODE_BINARY, pairs[i][side])
                && node_is_named(b, NODE_BINARY, pairs[i][1 - side]))
                return same_tokens(node_child(a, ROLE_LEFT), node_child(b, ROLE_LEFT))
                       && same_tokens(node_child(a, ROLE_RIGHT), node_child(b, ROLE_RIGHT));
        }
    }
    return false;
}

// A literal, or a name that is qualified or declared as a constant.
static bool is_fixed_value(const Node *value)
{
    const Node *declaration = node_var(value) ? value->var->declaration : NULL;
    return node_is(value, NODE_NUMBER) || node_is(value, NODE_STRING)
           || (node_is(value, NODE_NAME) && str_contains(value->name, S("::")))
           || node_is(node_parent(declaration), NODE_ENUM) || node_has(declaration, FLAG_CONSTEXPR);
}

// `mode == 1` and `mode == 2`
static bool equate_to_different_values(const Node *a, const Node *b)
{
    const Node *first = node_child(a, ROLE_RIGHT);
    const Node *second = node_child(b, ROLE_RIGHT);
    return node_is_named(a, NODE_BINARY, "==") && node_is_named(b, NODE_BINARY, "==")
           && same_tokens(node_child(a, ROLE_LEFT), node_child(b, ROLE_LEFT))
           && is_fixed_value(first) && is_fixed_value(second) && !same_tokens(first, second);
}

static bool arm_contradicts(const Step *step, Fact fact)
{
    if (!fact.arm || !str_eq(step->arm->condition, fact.arm->condition))
        return false;
    bool is_inverted =
        str_is(step->arm->directive, "ifndef") != str_is(fact.arm->directive, "ifndef");
    return (step->holds != fact.holds) != is_inverted;
}

static bool assumption_contradicts(const Step *step, Fact fact)
{
    if (step->holds != fact.holds)
        return same_tokens(step->node, fact.condition);
    return are_opposite_comparisons(step->node, fact.condition)
           || (fact.holds && equate_to_different_values(step->node, fact.condition));
}

bool step_contradicts(const Step *step, FactVec facts)
{
    if (step->kind != STEP_ARM && step->kind != STEP_ASSUME)
        return false;
    FOR_EACH(fact, facts) {
        if (step->kind == STEP_ARM ? arm_contradicts(step, *fact)
                                   : assumption_contradicts(step, *fact))
            return true;
    }
    return false;
}
