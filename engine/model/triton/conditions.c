// Comparisons and logic: which way a branch goes, and what each way shows about sizes.
#include "engine/model/triton/machine.h"

typedef enum {
    BELOW = 1 << 0,
    SAME = 1 << 1,
    ABOVE = 1 << 2,
} Order;

static Truth truth_from(bool holds)
{
    return holds ? TRUTH_TRUE : TRUTH_FALSE;
}

static Truth equal_dtypes(Machine *m, const Value *a, const Value *b)
{
    m->tests_dtype |= a->inputs || b->inputs;
    Dtype first = tv_dtype(m, a);
    Dtype second = tv_dtype(m, b);
    if (first != DTYPE_UNKNOWN && second != DTYPE_UNKNOWN)
        return truth_from(first == second);
    bool one_is_excluded = ((a->inputs | b->inputs) & m->excluded) != 0;
    return one_is_excluded && (dtype_is_half(first) || dtype_is_half(second)) ? TRUTH_FALSE
                                                                              : TRUTH_UNKNOWN;
}

Truth tm_equal(Machine *m, const Value *a, const Value *b)
{
    if (a->kind == VALUE_NONE || b->kind == VALUE_NONE) {
        const Value *other = a->kind == VALUE_NONE ? b : a;
        if (other->kind == VALUE_NONE)
            return TRUTH_TRUE;
        return other->may_be_none ? TRUTH_UNKNOWN : TRUTH_FALSE;
    }
    // An input that is compared with a dtype is one.
    if ((a->kind == VALUE_DTYPE || b->kind == VALUE_DTYPE) && value_has_dtype(a)
        && value_has_dtype(b))
        return equal_dtypes(m, a, b);
    if (a->kind == VALUE_TEXT && b->kind == VALUE_TEXT)
        return truth_from(str_eq(a->name, b->name));
    if (value_is_constant(a) && value_is_constant(b))
        return truth_from(a->term->number == b->term->number);
    return TRUTH_UNKNOWN;
}

static const Value *membership(Machine *m, const Value *item, const Value *group)
{
    bool is_spelt_out = group->kind == VALUE_TUPLE || group->kind == VALUE_DICT;
    Truth truth = is_spelt_out ? TRUTH_FALSE : TRUTH_UNKNOWN;
    size_t stride = group->kind == VALUE_DICT ? 2 : 1;
    for (size_t i = 0; is_spelt_out && i < group->items.count && tm_step(m); i += stride) {
        Truth equal = tm_equal(m, item, group->items.items[i]);
        if (truth != TRUTH_TRUE && equal != TRUTH_FALSE)
            truth = equal;
    }
    Value *outcome = tv_truth(m, truth);
    outcome->inputs = item->inputs;
    if (term_is_number(item->term, 0))
        outcome->filled_if_false =
            group->term->roots | (group->kind == VALUE_SHAPE ? ROOT_SIZE : 0);
    if (item->kind == VALUE_DTYPE && !is_spelt_out)
        m->doubted |= item->inputs;
    return outcome;
}

static bool holds(Order accepted, double left, double right)
{
    if (left == right)
        return (accepted & SAME) != 0;
    return (accepted & (left < right ? BELOW : ABOVE)) != 0;
}

static Order mirrored(Order accepted)
{
    return (accepted & SAME) | (accepted & BELOW ? ABOVE : 0) | (accepted & ABOVE ? BELOW : 0);
}

// What `count OP limit` shows. Of a mere dimension, only a test that tells zero from one counts:
// `rows > 64` is no guard against an empty input.
static void learn(Machine *m, Value *outcome, Order accepted, const Term *count, const Term *limit)
{
    if (limit->op != TERM_CONSTANT || count->op == TERM_REMAINDER)
        return;
    bool when_empty = holds(accepted, 0, limit->number);
    bool when_single = holds(accepted, 1, limit->number);
    if (when_single != holds(accepted, 2, limit->number) || count->op == TERM_SUBTRACT)
        m->tested_for_one |= count->roots;
    if (count->op != TERM_NUMEL && when_empty == when_single)
        return;
    *(when_empty ? &outcome->filled_if_false : &outcome->filled_if_true) = count->roots;
}

static void note_bound(Machine *m, const Value *index, const Value *bound)
{
    if (index->kind != VALUE_DATA && (index->indexing.lanes || index->indexing.axis))
        m->integers |= bound->sources;
    Indexing indexing = index->indexing;
    if (indexing.axis && indexing.lanes && term_equal(indexing.stride, indexing.lanes)
        && !m->launch->tiles[indexing.axis - 1].bound)
        m->launch->tiles[indexing.axis - 1].bound = bound->term;
}

static bool is_padded(const Term *block, const Term *count)
{
    return block->op == TERM_POWER_OF_TWO && term_equal(block->left, count);
}

static const Value *ordering(Machine *m, Order accepted, const Value *left, const Value *right)
{
    if (m->launch) {
        note_bound(m, left, right);
        note_bound(m, right, left);
    }
    if (left->kind == VALUE_DATA || right->kind == VALUE_DATA)
        return tv_typed(m, VALUE_DATA, DTYPE_BOOL);
    // `n == BLOCK` minds the remainder as much as `n % BLOCK` does.
    if (accepted == SAME && (left->term->roots & right->term->roots & ROOT_SIZE)) {
        VEC_PUSH(m->arena, &m->remainder_divisors, left->term);
        VEC_PUSH(m->arena, &m->remainder_divisors, right->term);
    }
    m->minds_padding |= is_padded(left->term, right->term) || is_padded(right->term, left->term);
    Truth truth = accepted == SAME ? tm_equal(m, left, right) : TRUTH_UNKNOWN;
    if (value_is_constant(left) && value_is_constant(right))
        truth = truth_from(holds(accepted, left->term->number, right->term->number));
    Value *outcome = tv_truth(m, truth);
    if (truth != TRUTH_UNKNOWN && left->kind != VALUE_NONE && right->kind != VALUE_NONE)
        outcome->inputs = left->inputs | right->inputs;
    learn(m, outcome, accepted, left->term, right->term);
    learn(m, outcome, mirrored(accepted), right->term, left->term);
    outcome->is_one_hot = accepted == SAME && (left->indexing.lanes || right->indexing.lanes);
    if (left->kind == VALUE_TENSOR && !m->launch)
        outcome->dtype = DTYPE_BOOL;
    return outcome;
}

// NULL if the operator is no comparison.
const Value *tm_compare(Machine *m, const Node *node, const Value *left, const Value *right)
{
    static const struct {
        const char *op;
        Order accepted; // none for membership
        bool is_negated;
    } COMPARISONS[] = {
        {"==", SAME}, {"is", SAME},         {"!=", SAME, true}, {"is not", SAME, true},
        {"<", BELOW}, {"<=", BELOW | SAME}, {">", ABOVE},       {">=", ABOVE | SAME},
        {"in", 0},    {"not in", 0, true},
    };
    for (size_t i = 0; i < COUNT_OF(COMPARISONS); i++) {
        if (!str_is(node->name, COMPARISONS[i].op))
            continue;
        // `a == b == c` compares the middle operand again.
        const Node *earlier = node->first_child;
        bool is_chained = node_is_named(earlier, NODE_BINARY, COMPARISONS[i].op)
                          && !node_has(earlier, FLAG_PARENTHESIZED);
        const Value *first = is_chained ? tm_evaluate(m, node_child(earlier, ROLE_RIGHT)) : left;
        const Value *outcome = COMPARISONS[i].accepted
                                   ? ordering(m, COMPARISONS[i].accepted, first, right)
                                   : membership(m, first, right);
        if (COMPARISONS[i].is_negated)
            outcome = tm_negation(m, outcome);
        return is_chained ? tm_logical(m, true, left, outcome) : outcome;
    }
    return NULL;
}

const Value *tm_condition(Machine *m, const Value *value)
{
    if (value->filled_if_true || value->filled_if_false || value->kind != VALUE_NUMBER)
        return value;
    Value *outcome = tv_copy(m, value);
    learn(m, outcome, ABOVE, value->term, term_constant(m->arena, 0));
    return outcome;
}

const Value *tm_negation(Machine *m, const Value *value)
{
    if (value->kind == VALUE_DATA)
        return tv_typed(m, VALUE_DATA, DTYPE_BOOL);
    value = tm_condition(m, value);
    Truth truth = tv_truth_of(value);
    Value *opposite = tv_truth(m, truth ? truth_from(truth == TRUTH_FALSE) : TRUTH_UNKNOWN);
    opposite->inputs = value->inputs;
    opposite->filled_if_true = value->filled_if_false;
    opposite->filled_if_false = value->filled_if_true;
    return opposite;
}

const Value *tm_logical(Machine *m, bool is_and, const Value *left, const Value *right)
{
    Truth decisive = is_and ? TRUTH_FALSE : TRUTH_TRUE;
    if (tv_truth_of(left) == decisive)
        return left;
    if (tv_truth_of(left) != TRUTH_UNKNOWN && tv_truth_of(right) == tv_truth_of(left)) {
        Value *both = tv_copy(m, right);
        both->inputs |= left->inputs;
        return both;
    }
    if (tv_truth_of(left) != TRUTH_UNKNOWN || (tv_truth_of(right) == decisive && right->inputs))
        return right;
    if (left->kind == VALUE_DATA || right->kind == VALUE_DATA)
        return tv_typed(m, VALUE_DATA, DTYPE_BOOL);
    // `dtype or x.dtype`
    if (!is_and && value_has_dtype(right))
        return tv_join(m, left, right);
    left = tm_condition(m, left);
    right = tm_condition(m, right);
    Value *outcome = tv_new(m, VALUE_NUMBER);
    outcome->filled_if_true = is_and ? left->filled_if_true | right->filled_if_true
                                     : left->filled_if_true & right->filled_if_true;
    outcome->filled_if_false = is_and ? left->filled_if_false & right->filled_if_false
                                      : left->filled_if_false | right->filled_if_false;
    return outcome;
}
