// Reading and writing attributes and items.
#include "engine/model/python/names.h"
#include "engine/model/tests/evaluator/rows.h"
#include "engine/model/tests/evaluator/tensor.h"

static Value *member_of_bases(Evaluator *ev, ValueVec bases, Str name)
{
    FOR_EACH(base, bases) {
        Value *member = class_member(ev, *base, name);
        if (member)
            return member;
    }
    return NULL;
}

Value *class_member(Evaluator *ev, Value *class, Str name)
{
    if (!value_is(class, VALUE_CLASS) || !enter(ev, NULL))
        return NULL;
    Value *member = scope_get(ev, class->scope, name);
    if (!member)
        member = member_of_bases(ev, class->keys, name);
    leave(ev);
    return member;
}

static Value *bind_member(Evaluator *ev, const Node *node, Value *object, Value *member)
{
    if (!value_is(member, VALUE_FUNCTION) || member->is_static)
        return member;
    bool is_class = object->kind == VALUE_CLASS;
    if (is_class && !member->is_class_method)
        return member;
    bool wants_class = member->is_class_method && !is_class && object->inner;
    Arguments self = arguments_of(ev, node, wants_class ? object->inner : object, NULL);
    return member->is_property ? call_value(ev, member, &self) : partial_new(ev, member, self);
}

Value *find_member(Evaluator *ev, const Node *node, Value *object, Str name)
{
    if (object->kind == VALUE_SUPER)
        return bind_member(ev, node, object->inner, member_of_bases(ev, object->keys, name));
    if (object->kind == VALUE_CLASS)
        return bind_member(ev, node, object, class_member(ev, object, name));
    if (object->kind != VALUE_OBJECT)
        return NULL;
    Value *own = scope_get(ev, object->scope, name);
    return own ? own : bind_member(ev, node, object, class_member(ev, object->inner, name));
}

static bool calls_preferred_comparer(Evaluator *ev, const Value *method)
{
    FOR_DESCENDANT(node, method->site.node) {
        if (node->role != ROLE_CALLEE || !spend(ev, 1))
            continue;
        const Comparer *comparer =
            vocabulary_comparer(ev->vocabulary, python_qualified_name(ev->arena, node));
        if (comparer && comparer->kind == COMPARISON_CLOSE)
            return true;
    }
    return false;
}

// What the classes in the tree lack is inherited from a library.
static Value *object_attribute(Evaluator *ev, const Node *node, Value *object, Str name)
{
    Value *member = find_member(ev, node, object, name);
    if (member && member->kind != VALUE_PARTIAL)
        return member;
    if (!member && str_is(name, "__dict__"))
        return record_as_dict(ev, object);
    if (!member && object->kind == VALUE_OBJECT && str_is(name, "__class__") && object->inner)
        return object->inner;
    Value *fallback = member ? NULL : find_member(ev, node, object, S("__getattr__"));
    if (value_is(fallback, VALUE_PARTIAL)) {
        Arguments wanted = arguments_of(ev, node, value_text(ev, VALUE_STRING, name), NULL);
        return call_value(ev, fallback, &wanted);
    }
    Str inherited_name = str_concat(ev->arena, S("self."), name);
    if (member
        && (!vocabulary_comparer(ev->vocabulary, inherited_name)
            || calls_preferred_comparer(ev, member->inner)))
        return member;
    if (object->is_product && object->kind == VALUE_CLASS)
        return object;
    Value *inherited = external_value(ev, inherited_name);
    inherited->inner = object;
    return inherited;
}

// The same node mostly spells the same library name, so its text is put together once.
static Value *external_attribute(Evaluator *ev, const Node *node, Value *object, Str name)
{
    if (object->text.len > MAX_TEXT_LENGTH)
        return value_unknown(ev, node);
    Value *known = node_is(node, NODE_MEMBER) ? map_get_pointer(&ev->external_names, node) : NULL;
    if (known && known->inner == object)
        return known;
    spend(ev, object->text.len / sizeof(Str));
    Str prefix = str_concat(ev->arena, object->text, S("."));
    Value *value = external_value(ev, str_concat(ev->arena, prefix, name));
    value->inner = object;
    if (node_is(node, NODE_MEMBER))
        map_put_pointer(ev->arena, &ev->external_names, node, value);
    return value;
}

static Value *method_of(Evaluator *ev, const Node *node, Value *object, Str name)
{
    Value *method = value_text(ev, VALUE_METHOD, name);
    method->site = site_here(ev, node);
    method->inner = object;
    return method;
}

static bool is_called(const Node *node)
{
    return node && (node->kind != NODE_MEMBER || node->role == ROLE_CALLEE);
}

static Value *plain_attribute(Evaluator *ev, const Node *node, Value *object, Str name)
{
    if (object->kind == VALUE_DEVICE && str_is(name, "type")) {
        Str type;
        str_cut(&type, NULL, object->text, S(":"));
        return value_text(ev, VALUE_STRING, type);
    }
    if (object->kind == VALUE_LIST && object->items.count == 2 && object->items.items[0]->tensor) {
        if (str_is(name, "values") || str_is(name, "indices"))
            return object->items.items[str_is(name, "indices")];
    }
    Value *answer = object->kind == VALUE_DTYPE ? dtype_attribute(ev, object->dtype, name) : NULL;
    if (answer)
        return answer;
    return is_called(node) ? method_of(ev, node, object, name)
                           : value_derived(ev, node, object, NULL);
}

Value *get_attribute(Evaluator *ev, const Node *node, Value *object, Str name)
{
    if (str_is(name, "__name__") && object->kind != VALUE_UNKNOWN && object->kind != VALUE_OBJECT)
        return value_text(ev, VALUE_STRING, name_last_part(object->text));
    switch (object->kind) {
    case VALUE_MODULE:
        return module_member(ev, object, name);
    case VALUE_EXTERNAL:
        return external_attribute(ev, node, object, name);
    case VALUE_OBJECT:
    case VALUE_CLASS:
    case VALUE_SUPER:
        return object_attribute(ev, node, object, name);
    case VALUE_TENSOR: {
        Value *attribute = tensor_attribute(ev, node, object, name);
        return attribute ? attribute : method_of(ev, node, object, name);
    }
    case VALUE_LAYER:
        return is_called(node) ? method_of(ev, node, object, name) : layer_parameter(ev, object);
    default:
        return plain_attribute(ev, node, object, name);
    }
}

static Value *slice_list(Evaluator *ev, const Node *node, Value *list, const Value *slice)
{
    Span span;
    if (!slice_span(&span, slice, (int64_t)list->items.count))
        return value_derived(ev, node, list, NULL);
    Value *part = value_new(ev, VALUE_LIST);
    part->is_tuple = list->is_tuple;
    part->is_incomplete = list->is_incomplete;
    for (int64_t i = 0; i < span.count; i++)
        list_add(ev, part, list->items.items[span.start + i * span.step]);
    return part;
}

static Value *list_item(Evaluator *ev, const Node *node, Value *list, Value *index)
{
    if (index->kind == VALUE_SLICE)
        return slice_list(ev, node, list, index);
    int64_t count = (int64_t)list->items.count;
    int64_t position = 0;
    if (value_to_integer(&position, index) && position >= -count && position < count)
        return list->items.items[position < 0 ? position + count : position];
    // Tensors that a loop gathered are alike, so any will do.
    if (count && VEC_LAST(list->items)->tensor)
        return VEC_LAST(list->items);
    return value_derived(ev, node, list, index);
}

Value *get_item(Evaluator *ev, const Node *node, Value *object, Value *index)
{
    if (object->tensor)
        return tensor_index(ev, node, object, index);
    if (object->kind == VALUE_LIST)
        return list_item(ev, node, object, index);
    if (object->kind == VALUE_OBJECT && object->items.count)
        return list_item(ev, node, object, index);
    if (value_role(ev, object) == LIBRARY_INDEX_MAKER)
        return index;
    Value *item = object->kind == VALUE_DICT ? dict_get(ev, object, index) : NULL;
    if (object->kind == VALUE_STRING)
        item = text_item(ev, object, index);
    if (!item && object->kind == VALUE_DICT && object->inner && !value_is_unknown(index)) {
        item = call_value(ev, object->inner, &(Arguments){.node = node});
        dict_put(ev, object, index, item);
    }
    if (!item && object->kind == VALUE_DICT && !object->is_incomplete && !value_is_unknown(index)
        && ev->modes.expects_missing_key && ev->flow == FLOW_NEXT)
        ev->flow = FLOW_RAISE;
    return item ? item : value_derived(ev, node, object, index);
}

static void set_item(Evaluator *ev, const Node *target, Value *value)
{
    Value *object = evaluate(ev, node_child(target, ROLE_OBJECT));
    Value *index = evaluate(ev, node_child(target, ROLE_VALUE));
    int64_t count = (int64_t)object->items.count;
    int64_t position = 0;
    if (object->tensor)
        tensor_set_item(ev, target, object, index, value);
    else if (str_is(call_name(node_child(target, ROLE_OBJECT)), "globals"))
        note_attached_test(ev, ev->none, index, value);
    else if (object->kind == VALUE_DICT)
        dict_put(ev, object, index, value);
    else if (object->kind == VALUE_LIST && value_to_integer(&position, index) && position >= -count
             && position < count)
        object->items.items[position < 0 ? position + count : position] = value;
    else if (object->kind == VALUE_LIST)
        object->is_incomplete = true;
    else
        note_if_device(ev, value, target);
}

static void set_attribute(Evaluator *ev, const Node *target, Value *value)
{
    Value *object = evaluate(ev, node_child(target, ROLE_OBJECT));
    // The class body runs on demand, and must not overwrite this later.
    class_member(ev, object, target->name);
    if (object->kind == VALUE_OBJECT || object->kind == VALUE_CLASS)
        scope_put(ev, object->scope, target->name, value);
    else if (object->tensor)
        tensor_set_attribute(ev, object, target->name, value);
    else
        note_if_device(ev, value, target);
}

static void unpack(Evaluator *ev, const Node *targets, Value *value)
{
    ValueVec items;
    bool is_known = value_items(&items, ev, value);
    size_t targets_left = node_count(targets, ROLE_ITEM);
    size_t next = 0;
    FOR_CHILD(target, targets) {
        targets_left--;
        if (target->kind == NODE_STARRED) {
            Value *rest = value_new(ev, VALUE_LIST);
            rest->is_incomplete = !is_known;
            while (is_known && next + targets_left < items.count)
                list_add(ev, rest, items.items[next++]);
            assign(ev, node_child(target, ROLE_VALUE), rest);
        } else if (value->tensor) {
            // These may be the several results of an operator, each with a dtype of its own.
            Value *part = tensor_part(ev, value);
            part->tensor->is_dtype_guessed |= next++ > 0 && value->tensor->layout.has_unknown_rank;
            assign(ev, target, part);
        } else if (is_known && next < items.count) {
            assign(ev, target, items.items[next++]);
        } else {
            assign(ev, target, value_derived(ev, target, value, NULL));
        }
    }
}

void assign(Evaluator *ev, const Node *target, Value *value)
{
    if (!target || !enter(ev, target))
        return;
    if (target->kind == NODE_NAME)
        bind_name(ev, target->name, value);
    else if (target->kind == NODE_MEMBER)
        set_attribute(ev, target, value);
    else if (target->kind == NODE_INDEX)
        set_item(ev, target, value);
    else if (target->kind == NODE_TUPLE || target->kind == NODE_LIST)
        unpack(ev, target, value);
    leave(ev);
}
