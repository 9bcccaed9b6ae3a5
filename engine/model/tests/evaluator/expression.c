// Expressions, but for calls and arithmetic.
#include "engine/model/tests/evaluator/tensor.h"

static Value *evaluate_number(Evaluator *ev, const Node *node)
{
    double number = 0;
    if (!node_number(&number, node))
        return value_unknown(ev, node);
    Str text = node->name;
    bool is_hexadecimal = str_contains(text, S("x")) || str_contains(text, S("X"));
    Value *value = value_integer(ev, number);
    value->is_float =
        !is_hexadecimal
        && (str_contains(text, S(".")) || str_contains(text, S("e")) || str_contains(text, S("E")));
    value->site = site_here(ev, node);
    return value;
}

static Value *evaluate_constant(Evaluator *ev, const Node *node)
{
    if (str_is(node->name, "None"))
        return ev->none;
    if (str_is(node->name, "..."))
        return value_new(ev, VALUE_ELLIPSIS);
    return value_bool(ev, str_is(node->name, "True"));
}

// The source between the opening quote or previous field and this field's brace.
static Str literal_before(Str *rest)
{
    Str literal;
    str_cut(&literal, rest, *rest, S("{"));
    str_cut(NULL, rest, *rest, S("}"));
    return literal;
}

// Enough of an f-string to tell a device or a function's name: `f"cuda:{index}"`, `f"{name}_"`.
static Value *evaluate_formatted(Evaluator *ev, const Node *node)
{
    Str source = node_text(node);
    Str rest = str_slice(source, strlen("f'"), source.len - 1);
    Value *text = value_new(ev, VALUE_STRING);
    FOR_ROLE(field, node, ROLE_ITEM) {
        Value *literal = value_text(ev, VALUE_STRING, literal_before(&rest));
        text = apply_binary(ev, node, S("+"), text, literal);
        if (text->is_incomplete || str_contains(text->text, S(" ")))
            break;
        text = apply_binary(ev, node, S("+"), text, value_as_text(ev, evaluate(ev, field)));
    }
    text = apply_binary(ev, node, S("+"), text, value_text(ev, VALUE_STRING, rest));
    text->is_incomplete |= str_contains(text->text, S(" "));
    return text;
}

static Value *evaluate_sequence(Evaluator *ev, const Node *node)
{
    Value *list = value_new(ev, VALUE_LIST);
    list->is_tuple = node->kind == NODE_TUPLE;
    for (const Node *item = node->first_child; item && ev->steps_left; item = item->next) {
        if (item->kind == NODE_STARRED)
            list_extend(ev, list, evaluate(ev, node_child(item, ROLE_VALUE)));
        else
            list_add(ev, list, evaluate(ev, item));
    }
    return list;
}

static void add_entry(Evaluator *ev, Value *dict, const Node *entry)
{
    if (!node_is(entry, NODE_PAIR)) {
        dict_update(ev, dict, evaluate(ev, node_child(entry, ROLE_VALUE)));
        return;
    }
    Value *key = evaluate(ev, node_child(entry, ROLE_LEFT));
    dict_put(ev, dict, key, evaluate(ev, node_child(entry, ROLE_RIGHT)));
}

static Value *evaluate_dict(Evaluator *ev, const Node *node)
{
    Value *dict = value_new(ev, VALUE_DICT);
    for (const Node *entry = node->first_child; entry && ev->steps_left; entry = entry->next)
        add_entry(ev, dict, entry);
    return dict;
}

// An item that a filter may or may not let through is kept.
static bool passes_filters(Evaluator *ev, const Node *clause)
{
    FOR_ROLE(condition, clause, ROLE_CONDITION) {
        if (value_truth(evaluate(ev, condition)) == TRUTH_NO)
            return false;
    }
    return true;
}

static void run_clause(Evaluator *ev, Value *result, const Node *element, const Node *clause)
{
    if (!clause) {
        if (result->kind == VALUE_DICT)
            add_entry(ev, result, element);
        else
            list_add(ev, result, evaluate(ev, element));
        return;
    }
    if (!enter(ev, clause))
        return;
    Value *iterable = evaluate(ev, node_child(clause, ROLE_VALUE));
    ValueVec items = loop_items(ev, iterable);
    size_t known_count = iterable->items.count;
    result->is_incomplete |= iterable->is_incomplete || items.count != known_count;
    size_t weight = ev->loop_weight;
    ev->loop_weight = items.count ? weight * items.count : weight;
    for (size_t i = 0; i < items.count && ev->flow == FLOW_NEXT; i++) {
        assign(ev, node_child(clause, ROLE_TARGET), items.items[i]);
        if (passes_filters(ev, clause))
            run_clause(ev, result, element, node_next_in_role(clause));
    }
    ev->loop_weight = weight;
    leave(ev);
}

static Value *evaluate_comprehension(Evaluator *ev, const Node *node)
{
    Value *result = value_new(ev, str_is(node->name, "dict") ? VALUE_DICT : VALUE_LIST);
    Scope *outer = ev->scope;
    ev->scope = scope_new(ev, outer);
    run_clause(ev, result, node_child(node, ROLE_VALUE), node_child(node, ROLE_ITEM));
    ev->scope = outer;
    return result;
}

static Value *evaluate_slice(Evaluator *ev, const Node *node)
{
    static const Role parts[] = {ROLE_LEFT, ROLE_RIGHT, ROLE_STEP};
    Value *slice = value_new(ev, VALUE_SLICE);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const Node *part = node_child(node, parts[i]);
        VEC_PUSH(ev->arena, &slice->items, part ? evaluate(ev, part) : ev->none);
    }
    return slice;
}

static Value *evaluate_logic(Evaluator *ev, const Node *node)
{
    Truth deciding = str_is(node->name, "or") ? TRUTH_YES : TRUTH_NO;
    Value *left = evaluate(ev, node_child(node, ROLE_LEFT));
    if (value_truth(left) == deciding)
        return left;
    Value *right = evaluate(ev, node_child(node, ROLE_RIGHT));
    if (value_truth(left) != TRUTH_UNKNOWN || value_truth(right) == deciding)
        return right;
    if (value_truth(right) != TRUTH_UNKNOWN)
        return left;
    Value *result = value_derived(ev, node, left, right);
    if (deciding == TRUTH_NO && !left->is_negated && !right->is_negated)
        result->claim = left->claim ? left->claim : right->claim;
    result->is_unlikely = deciding == TRUTH_NO ? left->is_unlikely || right->is_unlikely
                                               : left->is_unlikely && right->is_unlikely;
    return result;
}

static bool is_ordering(const Node *node)
{
    return node_is(node, NODE_BINARY)
           && (str_is(node->name, "<") || str_is(node->name, "<=") || str_is(node->name, ">")
               || str_is(node->name, ">=") || str_is(node->name, "=="));
}

static Value *evaluate_binary(Evaluator *ev, const Node *node)
{
    if (str_is(node->name, "and") || str_is(node->name, "or"))
        return evaluate_logic(ev, node);
    const Node *left_node = node_child(node, ROLE_LEFT);
    Value *left = evaluate(ev, left_node);
    // `a < b < c`
    if (is_ordering(node) && is_ordering(left_node) && !node_has(left_node, FLAG_PARENTHESIZED)) {
        if (value_truth(left) != TRUTH_YES)
            return left;
        left = evaluate(ev, node_child(left_node, ROLE_RIGHT));
    }
    return apply_binary(ev, node, node->name, left, evaluate(ev, node_child(node, ROLE_RIGHT)));
}

static Value *evaluate_augmented(Evaluator *ev, const Node *node)
{
    const Node *target = node_child(node, ROLE_TARGET);
    Value *left = evaluate(ev, target);
    Value *right = evaluate(ev, node_child(node, ROLE_VALUE));
    Str symbol = str_without_suffix(node->name, S("="));
    if (value_is(left, VALUE_LIST) && !left->is_tuple && str_is(symbol, "+")) {
        list_extend(ev, left, right);
        return left;
    }
    Value *result = apply_binary(ev, node, symbol, left, right);
    assign(ev, target, result);
    return result;
}

static Value *evaluate_assignment(Evaluator *ev, const Node *node)
{
    if (!str_is(node->name, "=") && !str_is(node->name, ":="))
        return evaluate_augmented(ev, node);
    const Node *source = node_child(node, ROLE_VALUE);
    if (!source)
        return ev->none;
    Value *value = evaluate(ev, source);
    FOR_ROLE(target, node, ROLE_TARGET)
        assign(ev, target, value);
    return value;
}

// A generator runs to its end at once, and is then the list of what it yielded.
static Value *evaluate_yield(Evaluator *ev, const Node *node)
{
    const Node *source = node_child(node, ROLE_VALUE);
    Value *value = source ? evaluate(ev, source) : ev->none;
    if (!ev->scope->yielded)
        ev->scope->yielded = value_new(ev, VALUE_LIST);
    ev->scope->yielded->is_generator = true;
    ev->scope->yielded->scope = ev->scope;
    ev->scope->latest_yield = node;
    ev->scope->modes_at_yield = ev->modes;
    if (str_is(node->name, "yield"))
        list_add(ev, ev->scope->yielded, value);
    else
        list_extend(ev, ev->scope->yielded, value);
    return ev->none;
}

static Value *evaluate_access(Evaluator *ev, const Node *node)
{
    Value *object = evaluate(ev, node_child(node, ROLE_OBJECT));
    if (node->kind == NODE_MEMBER)
        return get_attribute(ev, node, object, node->name);
    return get_item(ev, node, object, evaluate(ev, node_child(node, ROLE_VALUE)));
}

static Value *evaluate_conditional(Evaluator *ev, const Node *node)
{
    bool holds = decide(ev, evaluate(ev, node_child(node, ROLE_CONDITION)));
    return evaluate(ev, node_child(node, holds ? ROLE_VALUE : ROLE_ELSE));
}

static Value *evaluate_string(Evaluator *ev, const Node *node)
{
    return node->first_child ? evaluate_formatted(ev, node)
                             : value_text(ev, VALUE_STRING, node->name);
}

static Value *evaluate_unary(Evaluator *ev, const Node *node)
{
    return apply_unary(ev, node, evaluate(ev, node_child(node, ROLE_VALUE)));
}

static Value *(*const evaluators[NODE_KIND_COUNT])(Evaluator *, const Node *) = {
    [NODE_NAME] = look_up,
    [NODE_NUMBER] = evaluate_number,
    [NODE_STRING] = evaluate_string,
    [NODE_CONSTANT] = evaluate_constant,
    [NODE_MEMBER] = evaluate_access,
    [NODE_INDEX] = evaluate_access,
    [NODE_CALL] = evaluate_call,
    [NODE_SLICE] = evaluate_slice,
    [NODE_UNARY] = evaluate_unary,
    [NODE_BINARY] = evaluate_binary,
    [NODE_ASSIGN] = evaluate_assignment,
    [NODE_CONDITIONAL] = evaluate_conditional,
    [NODE_LAMBDA] = define_function,
    [NODE_TUPLE] = evaluate_sequence,
    [NODE_LIST] = evaluate_sequence,
    [NODE_SET] = evaluate_sequence,
    [NODE_DICT] = evaluate_dict,
    [NODE_COMPREHENSION] = evaluate_comprehension,
    [NODE_YIELD] = evaluate_yield,
};

Value *evaluate(Evaluator *ev, const Node *expression)
{
    if (!expression || !evaluators[expression->kind] || !enter(ev, expression))
        return value_unknown(ev, expression);
    Value *value = evaluators[expression->kind](ev, expression);
    leave(ev);
    return value;
}
