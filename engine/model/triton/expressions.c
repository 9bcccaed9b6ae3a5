// Evaluates expressions, calls and operators aside.
#include "engine/model/python/module.h"
#include "engine/model/triton/machine.h"

static const Value *literal_number(Machine *m, const Node *node)
{
    double number = 0;
    if (!node_number(&number, node))
        return tv_new(m, VALUE_NUMBER);
    Value *value = tv_constant(m, number);
    value->node = node;
    value->is_float = str_contains(node->name, S(".")) || str_contains(node->name, S("e-"));
    return value;
}

static const Value *literal_constant(Machine *m, const Node *node)
{
    if (str_is(node->name, "True") || str_is(node->name, "False"))
        return tv_constant(m, str_is(node->name, "True"));
    return tv_new(m, str_is(node->name, "None") ? VALUE_NONE : VALUE_UNKNOWN);
}

static const Value *literal_text(Machine *m, const Node *node)
{
    return node_has(node, FLAG_FORMATTED) ? tv_new(m, VALUE_UNKNOWN) : tv_text(m, node->name);
}

static const Value *display(Machine *m, const Node *node)
{
    ValueKind kind = node->kind == NODE_DICT ? VALUE_DICT : VALUE_TUPLE;
    Value *value = tv_new(m, kind);
    Roots roots = 0;
    FOR_CHILD(item, node) {
        const Value *first = tm_evaluate(
            m, item->kind == NODE_PAIR || item->kind == NODE_STARRED ? item->first_child : item);
        roots |= first->term->roots;
        if (item->kind != NODE_STARRED)
            VEC_PUSH(m->arena, &value->items, first);
        else if (first->kind != kind)
            value->kind = VALUE_UNKNOWN;
        for (size_t i = 0; item->kind == NODE_STARRED && i < first->items.count && tm_step(m); i++)
            VEC_PUSH(m->arena, &value->items, first->items.items[i]);
        if (item->kind == NODE_PAIR)
            VEC_PUSH(m->arena, &value->items, tm_evaluate(m, item->first_child->next));
    }
    value->term = term_symbol(m->arena, roots);
    return value;
}

static const Value *comprehension(Machine *m, const Node *node)
{
    const Node *clause = node_child(node, ROLE_ITEM);
    const Value *source = tm_evaluate(m, node_child(clause, ROLE_VALUE));
    if (!node_is(clause, NODE_CLAUSE) || clause->next || node->first_child->kind == NODE_PAIR)
        return tv_new(m, VALUE_UNKNOWN);
    bool is_spelt_out = source->kind == VALUE_TUPLE;
    Value *result = tv_new(m, is_spelt_out ? VALUE_TUPLE : VALUE_UNKNOWN);
    for (size_t i = 0; i < (is_spelt_out ? source->items.count : 1) && tm_step(m); i++) {
        tm_assign(m, clause->first_child,
                  is_spelt_out ? source->items.items[i] : tv_any_item(m, source));
        if (tv_truth_of(tm_evaluate(m, node_child(clause, ROLE_CONDITION))) != TRUTH_FALSE)
            VEC_PUSH(m->arena, &result->items, tm_evaluate(m, node->first_child));
    }
    return result;
}

static const Value *dict_item(Machine *m, const Value *dict, const Value *key)
{
    for (size_t i = 0; i + 1 < dict->items.count && tm_step(m); i += 2) {
        if (tm_equal(m, dict->items.items[i], key) == TRUTH_TRUE)
            return dict->items.items[i + 1];
    }
    return key->kind == VALUE_TEXT ? tv_new(m, VALUE_UNKNOWN) : tv_any_item(m, dict);
}

const Value *tm_item(Machine *m, const Value *object, const Value *index)
{
    if (object->kind == VALUE_DICT)
        return dict_item(m, object, index);
    if (object->kind == VALUE_SHAPE)
        return tv_number(m, term_apply(m->arena, TERM_DIMENSION, object->term, index->term));
    if (object->kind == VALUE_TUPLE && value_is_constant(index)) {
        double count = (double)object->items.count;
        double position = index->term->number + (index->term->number < 0 ? count : 0);
        if (position >= 0 && position < count)
            return object->items.items[(size_t)position];
    }
    if (object->kind != VALUE_TENSOR || m->launch)
        return tv_any_item(m, object);
    // An input that is indexed may be a list of sizes.
    Value *part = tv_typed_like(m, VALUE_TENSOR, object);
    part->term = term_apply(m->arena, TERM_DIMENSION, object->term, index->term);
    return part;
}

static const Value *subscript(Machine *m, const Node *node)
{
    const Value *object = tm_evaluate(m, node->first_child);
    const Node *index = node_child(node, ROLE_VALUE);
    if (m->launch && object->kind != VALUE_TUPLE && object->kind != VALUE_SHAPE) {
        m->launch->has_several_dimensions |= node_is(index, NODE_TUPLE);
        return object;
    }
    if (object->kind == VALUE_FUNCTION) {
        Value *launcher = tv_copy(m, object);
        launcher->grid = tm_evaluate(m, index);
        return launcher;
    }
    if (!node_is(index, NODE_SLICE))
        return tm_item(m, object, tm_evaluate(m, index));
    Value *part = tv_copy(m, object);
    part->term = term_symbol(m->arena, object->term->roots);
    if (part->kind == VALUE_TUPLE)
        part->kind = VALUE_UNKNOWN;
    return part;
}

static const Value *member(Machine *m, const Node *node)
{
    const Value *object = tm_evaluate(m, node->first_child);
    const Value *stored = map_get(&m->attributes, node->name);
    if (stored && object->kind == VALUE_UNKNOWN)
        return stored;
    return tm_tensor_attribute(m, object, node->name);
}

static const Value *name(Machine *m, const Node *node)
{
    const Value *value = tm_get(m, node->var);
    return value ? value : tv_new(m, VALUE_UNKNOWN);
}

static const Value *unary(Machine *m, const Node *node)
{
    const Value *operand = tm_evaluate(m, node->first_child);
    if (str_is(node->name, "not"))
        return tm_negation(m, operand);
    if (str_is(node->name, "~"))
        return tm_arithmetic(m, node, S("^"), operand, tv_new(m, VALUE_NUMBER));
    if (str_is(node->name, "-") && operand->kind != VALUE_DATA)
        return tm_arithmetic(m, node, S("-"), tv_constant(m, 0), operand);
    return operand;
}

static const Value *binary(Machine *m, const Node *node)
{
    const Value *left = tm_evaluate(m, node->first_child);
    bool is_and = str_is(node->name, "and");
    bool is_logical = is_and || str_is(node->name, "or");
    if (is_logical && tv_truth_of(left) == (is_and ? TRUTH_FALSE : TRUTH_TRUE))
        return left;
    const Value *right = tm_evaluate(m, node_child(node, ROLE_RIGHT));
    if (is_logical)
        return tm_logical(m, is_and, left, right);
    const Value *comparison = tm_compare(m, node, left, right);
    return comparison ? comparison : tm_arithmetic(m, node, node->name, left, right);
}

static const Value *conditional(Machine *m, const Node *node)
{
    const Value *outcome = tm_condition(m, tm_evaluate(m, node_child(node, ROLE_CONDITION)));
    Truth truth = tv_truth_of(outcome);
    Roots filled = m->state.filled;
    m->state.filled = filled | outcome->filled_if_true;
    const Value *taken = truth == TRUTH_FALSE ? NULL : tm_evaluate(m, node_child(node, ROLE_VALUE));
    m->state.filled = filled | outcome->filled_if_false;
    const Value *other = truth == TRUTH_TRUE ? NULL : tm_evaluate(m, node_child(node, ROLE_ELSE));
    m->state.filled = filled;
    return tv_join(m, taken, other);
}

// In a kernel, `total = 0.0` makes a float32 tensor; only an annotation keeps it a constant.
static const Value *materialised(Machine *m, const Node *target, const Value *value)
{
    if (value->kind != VALUE_NUMBER || !value->is_float || !target->var)
        return value;
    if (python_binding_count(target->var) > 1 && !value->term->roots && !value->is_runtime)
        return tv_typed(m, VALUE_DATA, DTYPE_FLOAT32);
    Value *scalar = tv_copy(m, value);
    scalar->is_runtime = true;
    return scalar;
}

static const Value *assignment(Machine *m, const Node *node)
{
    const Node *source = node_child(node, ROLE_VALUE);
    const Value *value = tm_evaluate(m, source);
    if (!str_is(node->name, "=") && !str_is(node->name, ":="))
        value = tm_arithmetic(m, node, str_without_suffix(node->name, S("=")),
                              tm_evaluate(m, node->first_child), value);
    bool materialises = m->launch && !node_child(node, ROLE_TYPE);
    FOR_ROLE(target, source ? node : NULL, ROLE_TARGET)
        tm_assign(m, target, materialises ? materialised(m, target, value) : value);
    return value;
}

static const Value *lambda(Machine *m, const Node *node)
{
    Value *value = tv_new(m, VALUE_FUNCTION);
    value->function = tm_here(m, node);
    return value;
}

const Value *tm_evaluate(Machine *m, const Node *expression)
{
    static const Value *(*const BY_KIND[NODE_KIND_COUNT])(Machine *, const Node *) = {
        [NODE_NAME] = name,
        [NODE_NUMBER] = literal_number,
        [NODE_STRING] = literal_text,
        [NODE_CONSTANT] = literal_constant,
        [NODE_MEMBER] = member,
        [NODE_CALL] = tm_call,
        [NODE_INDEX] = subscript,
        [NODE_UNARY] = unary,
        [NODE_BINARY] = binary,
        [NODE_ASSIGN] = assignment,
        [NODE_CONDITIONAL] = conditional,
        [NODE_LAMBDA] = lambda,
        [NODE_TUPLE] = display,
        [NODE_LIST] = display,
        [NODE_SET] = display,
        [NODE_DICT] = display,
        [NODE_COMPREHENSION] = comprehension,
    };
    if (!expression || !BY_KIND[expression->kind] || !tm_descend(m))
        return tv_new(m, VALUE_UNKNOWN);
    const Value *value = tm_is_global(expression) ? tm_global(m, expression)
                                                  : BY_KIND[expression->kind](m, expression);
    m->depth--;
    return value;
}
