// Library functions that make, combine and walk containers.
#include "engine/model/tests/evaluator/library.h"

// Each of `rows` with each item of `column` added. A huge product keeps every item but not every
// combination.
static Value *extend_rows(Evaluator *ev, const Value *rows, Value *column)
{
    ValueVec items;
    Value *longer = value_new(ev, VALUE_LIST);
    longer->is_incomplete = !value_items(&items, ev, column) || rows->is_incomplete;
    size_t count = rows->items.count * items.count;
    bool is_sampled = count > MAX_ITEMS / 4;
    if (is_sampled)
        count = rows->items.count > items.count ? rows->items.count : items.count;
    longer->is_incomplete |= is_sampled;
    for (size_t i = 0; i < count && ev->steps_left; i++) {
        size_t index = is_sampled ? i % rows->items.count : i / items.count;
        Value *row = value_list(ev, rows->items.items[index]->items);
        row->is_tuple = true;
        list_add(ev, row, items.items[i % items.count]);
        list_add(ev, longer, row);
    }
    return longer;
}

Value *make_product(Evaluator *ev, Value *callee, const Arguments *arguments)
{
    (void)callee;
    Value *rows = value_new(ev, VALUE_LIST);
    list_add(ev, rows, value_new(ev, VALUE_LIST));
    int64_t repeats = value_integer_or(argument(arguments, BY_KEYWORD, "repeat"), 1);
    for (int64_t i = 0; i < repeats && spend(ev, 1); i++) {
        FOR_EACH(column, arguments->positional)
            rows = extend_rows(ev, rows, *column);
    }
    return rows;
}

Value *make_chain(Evaluator *ev, Value *callee, const Arguments *arguments)
{
    Value *list = value_new(ev, VALUE_LIST);
    ValueVec parts = arguments->positional;
    if (str_is(name_last_part(callee->text), "from_iterable"))
        value_items(&parts, ev, argument(arguments, 0, NULL));
    FOR_EACH(part, parts)
        list_extend(ev, list, *part);
    return list;
}

// Each item in each position, which is what a test can tell apart, but not every choice.
Value *make_combinations(Evaluator *ev, Value *callee, const Arguments *arguments)
{
    ValueVec items;
    if (!value_items(&items, ev, argument(arguments, 0, NULL)))
        return call_unknown(ev, callee, arguments);
    int64_t length = value_integer_or(argument(arguments, 1, "r"), (int64_t)items.count);
    Value *rows = value_new(ev, VALUE_LIST);
    rows->is_incomplete = true;
    for (size_t first = 0; first < items.count; first++) {
        Value *row = value_new(ev, VALUE_LIST);
        row->is_tuple = true;
        for (int64_t i = 0; i < length && spend(ev, 1); i++)
            list_add(ev, row, items.items[(first + (size_t)i) % items.count]);
        list_add(ev, rows, row);
    }
    return rows;
}

Value *make_default_dict(Evaluator *ev, Value *callee, const Arguments *arguments)
{
    (void)callee;
    Value *dict = value_new(ev, VALUE_DICT);
    dict->inner = argument(arguments, 0, NULL);
    if (arguments->positional.count > 1)
        dict_update(ev, dict, arguments->positional.items[1]);
    return dict;
}

Value *reduce(Evaluator *ev, Value *callee, const Arguments *arguments)
{
    Value *source = argument(arguments, 1, NULL);
    ValueVec items;
    if (!value_items(&items, ev, source) || source->is_incomplete)
        return call_unknown(ev, callee, arguments);
    Value *total = argument(arguments, 2, NULL);
    for (size_t i = 0; i < items.count && ev->steps_left; i++) {
        Arguments pair = arguments_of(ev, arguments->node, total, items.items[i]);
        total = total ? call_value(ev, arguments->positional.items[0], &pair) : items.items[i];
    }
    return total ? total : ev->none;
}

// `only` is the type of the leaves that are changed, or NULL for all.
static Value *map_tree(Evaluator *ev, const Node *call, Value *change, Value *only, Value *tree)
{
    if (tree->kind != VALUE_LIST && tree->kind != VALUE_DICT) {
        Arguments leaf = arguments_of(ev, call, tree, NULL);
        bool is_kept = only && value_is_instance(ev, tree, only) == TRUTH_NO;
        return is_kept ? tree : call_value(ev, change, &leaf);
    }
    if (!enter(ev, call))
        return tree;
    Value *mapped = value_copy(ev, tree);
    mapped->items = (ValueVec){0};
    FOR_EACH(item, tree->items)
        VEC_PUSH(ev->arena, &mapped->items, map_tree(ev, call, change, only, *item));
    leave(ev);
    return mapped;
}

// `tree_map(change, tree)` and `tree_map_only(type, change, tree)`
Value *map_leaves(Evaluator *ev, Value *callee, const Arguments *arguments)
{
    ValueVec given = arguments->positional;
    if (given.count < 2)
        return call_unknown(ev, callee, arguments);
    return map_tree(ev, arguments->node, given.items[given.count - 2],
                    given.count > 2 ? given.items[0] : NULL, VEC_LAST(given));
}
