// Objects that are only their fields: data classes, named tuples, namespaces and enumerations.
// An object's `items` are its fields in order, so that it can be unpacked.
#include "engine/model/tests/evaluator/rows.h"

static void put_field(Evaluator *ev, Value *record, Str name, Value *value)
{
    scope_put(ev, record->scope, name, value);
    list_add(ev, record, value);
}

// What `field(default=1)` and `field(default_factory=dict)` stand for.
static Value *default_of(Evaluator *ev, Value *written)
{
    if (value_role(ev, written) != LIBRARY_FIELD)
        return written;
    Value *factory = argument(written->arguments, BY_KEYWORD, "default_factory");
    return factory ? call_value(ev, factory, &(Arguments){0})
                   : argument(written->arguments, BY_KEYWORD, "default");
}

// The names that a class and its bases assign, or only those that they annotate.
static void add_field_names(Evaluator *ev, StrVec *names, const Value *class, bool needs_type)
{
    if (!value_is(class, VALUE_CLASS) || !enter(ev, NULL))
        return;
    FOR_EACH(base, class->keys)
        add_field_names(ev, names, *base, needs_type);
    FOR_CHILD(statement, node_child(class->site.node, ROLE_BODY)) {
        const Node *field = node_child(statement, ROLE_VALUE);
        const Node *target = node_child(field, ROLE_TARGET);
        if (target && (!needs_type || node_child(field, ROLE_TYPE)) && spend(ev, names->count))
            strvec_add_once(ev->arena, names, target->name);
    }
    leave(ev);
}

void fill_fields(Evaluator *ev, Value *object, const Arguments *arguments)
{
    StrVec names = {0};
    add_field_names(ev, &names, object->inner, true);
    for (size_t i = 0; i < names.count; i++) {
        Str name = names.items[i];
        Value *value = argument(arguments, i, NULL);
        if (!value)
            value = map_get(&arguments->keywords, name);
        if (!value)
            value = default_of(ev, class_member(ev, object->inner, name));
        if (value)
            put_field(ev, object, name, value);
    }
    FOR_EACH(entry, arguments->keywords.entries)
        scope_put(ev, object->scope, entry->key, entry->value);
    Value *finish = find_member(ev, arguments->node, object, S("__post_init__"));
    if (finish)
        call_value(ev, finish, &(Arguments){.node = arguments->node});
}

Value *record_new(Evaluator *ev, const Arguments *type, const Arguments *arguments)
{
    Value *record = object_new(ev, NULL);
    StrVec names = names_in(ev, argument(type, 1, "field_names"));
    const Value *defaults = argument(type, BY_KEYWORD, "defaults");
    size_t default_count = value_is(defaults, VALUE_LIST) ? defaults->items.count : 0;
    for (size_t i = 0; i < names.count; i++) {
        Value *value = argument(arguments, i, NULL);
        if (!value)
            value = map_get(&arguments->keywords, names.items[i]);
        if (!value && names.count - i <= default_count)
            value = defaults->items.items[default_count - (names.count - i)];
        if (value)
            put_field(ev, record, names.items[i], value);
    }
    FOR_EACH(entry, arguments->keywords.entries)
        scope_put(ev, record->scope, entry->key, entry->value);
    return record;
}

Value *record_as_dict(Evaluator *ev, const Value *record)
{
    Value *dict = value_new(ev, VALUE_DICT);
    dict->is_incomplete = !value_is(record, VALUE_OBJECT);
    if (dict->is_incomplete)
        return dict;
    FOR_EACH(entry, record->scope->names.entries)
        dict_put(ev, dict, value_text(ev, VALUE_STRING, entry->key), entry->value);
    return dict;
}

Value *record_replaced(Evaluator *ev, const Value *record, const Arguments *changes)
{
    Value *copy = object_new(ev, record->inner);
    FOR_EACH(entry, record->scope->names.entries) {
        Value *changed = map_get(&changes->keywords, entry->key);
        scope_put(ev, copy->scope, entry->key, changed ? changed : entry->value);
        if (copy->items.count < record->items.count)
            list_add(ev, copy, changed ? changed : entry->value);
    }
    return copy;
}

void make_enumeration(Evaluator *ev, Value *class)
{
    StrVec names = {0};
    add_field_names(ev, &names, class, false);
    class->inner = value_new(ev, VALUE_LIST);
    FOR_EACH(name, names) {
        Value *written = scope_get(ev, class->scope, *name);
        Value *member = object_new(ev, class);
        scope_put(ev, member->scope, S("name"), value_text(ev, VALUE_STRING, *name));
        scope_put(ev, member->scope, S("value"), written ? written : ev->none);
        // With a second base, as in `class Device(str, Enum)`, a member is its value.
        if (written && class->keys.count > 1)
            member = written;
        scope_put(ev, class->scope, *name, member);
        list_add(ev, class->inner, member);
    }
}
