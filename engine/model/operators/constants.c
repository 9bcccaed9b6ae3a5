#include "engine/model/operators/constants.h"

#include "engine/base/buf.h"
#include "engine/model/operators/evaluator.h"
#include "engine/model/operators/records.h"
#include "engine/model/python/module.h"
#include "engine/model/python/names.h"

enum {
    DEEPEST_VALUE = 24,
    MOST_STEPS = 100000,
    LONGEST_STRING = 4096,
};

static bool add_string(Evaluator *evaluator, Buf *text, Constant value);

bool evaluator_enter(Evaluator *evaluator)
{
    if (evaluator->depth >= DEEPEST_VALUE || ++evaluator->steps > MOST_STEPS)
        return false;
    evaluator->depth++;
    return true;
}

bool python_method_adds(Str method)
{
    return str_contains_word(S("append extend insert add update setdefault"), method);
}

bool python_method_edits(Str method)
{
    return python_method_adds(method)
           || str_contains_word(S("pop popitem remove discard clear"), method);
}

bool python_keeps_items(Str function)
{
    return str_contains_word(S("list tuple set frozenset sorted reversed"), function);
}

bool python_makes_dictionary(const Node *value)
{
    return node_is(value, NODE_DICT) || node_is_named(value, NODE_COMPREHENSION, "dict")
           || str_is(call_name(value), "dict") || str_is(call_name(value), "OrderedDict");
}

Constant constant_beside(Constant context, const Node *node)
{
    return (Constant){{context.site.path, node}, context.bindings};
}

static Constant child_of(Constant parent, Role role)
{
    return constant_beside(parent, node_child(parent.site.node, role));
}

bool evaluator_string(Str *text, Evaluator *evaluator, Constant value)
{
    Buf buffer = buf_new(evaluator->codebase->arena);
    bool is_known = add_string(evaluator, &buffer, value);
    *text = is_known ? buf_text(&buffer) : S("");
    return is_known;
}

static Constant pick(Evaluator *evaluator, Constant index)
{
    Constant table = evaluator_follow(evaluator, child_of(index, ROLE_OBJECT), true);
    Constant key = evaluator_follow(evaluator, child_of(index, ROLE_VALUE), true);
    double position = 0;
    ConstantVec items = {0};
    if (node_number(&position, key.site.node) && evaluator_items(evaluator, &items, table))
        return position >= 0 && position < (double)items.count ? items.items[(size_t)position]
                                                               : index;
    Str wanted;
    if (!node_is(table.site.node, NODE_DICT) || !evaluator_string(&wanted, evaluator, key))
        return index;
    FOR_CHILD(pair, table.site.node) {
        if (str_eq(node_name(node_child(pair, ROLE_LEFT)), wanted))
            return constant_beside(table, node_child(pair, ROLE_RIGHT));
    }
    return index;
}

static Constant assigned_value(Evaluator *evaluator, Constant name)
{
    const Var *var = name.site.node->var;
    if (var && node_is(var->declaration, NODE_PARAMETER))
        return name;
    if (var && node_function(var->declaration) && python_binding_count(var) == 1
        && python_assigned_value(var->declaration))
        return constant_beside(name, python_assigned_value(var->declaration));
    PythonTarget target = python_resolve(evaluator->codebase, name.site.path, name.site.node);
    const Node *value =
        target.found == PYTHON_DEFINED ? python_assigned_value(target.site.node) : NULL;
    return value ? (Constant){{target.site.path, value}} : name;
}

// `row.name`, for a row that a loop or a call has bound.
static Constant field_of(Evaluator *evaluator, Constant member)
{
    Constant object = child_of(member, ROLE_OBJECT);
    Constant row = evaluator_follow(evaluator, object, false);
    if (row.site.node == object.site.node)
        return member;
    NamedConstantVec fields =
        record_fields(evaluator->codebase, evaluator_follow(evaluator, row, true));
    FOR_EACH(field, fields) {
        if (str_eq(field->name, member.site.node->name))
            return field->value;
    }
    return member;
}

static Constant chosen_arm(Evaluator *evaluator, Constant choice)
{
    ConstantTruth truth = evaluator_truth(evaluator, child_of(choice, ROLE_CONDITION));
    if (truth != TRUTH_YES && truth != TRUTH_NO)
        return choice;
    return child_of(choice, truth == TRUTH_YES ? ROLE_VALUE : ROLE_ELSE);
}

static Constant follow_once(Evaluator *evaluator, Constant value, bool follows_assignments)
{
    const Node *node = value.site.node;
    if (value.parts || !node)
        return value;
    if (node->kind == NODE_INDEX)
        return pick(evaluator, value);
    if (node->kind == NODE_CONDITIONAL && value.bindings)
        return chosen_arm(evaluator, value);
    Constant field = node->kind == NODE_MEMBER ? field_of(evaluator, value) : value;
    if (field.site.node != node)
        return field;
    for (const Binding *binding = value.bindings; binding && node->kind == NODE_NAME;
         binding = binding->outer) {
        if (binding->var == node->var)
            return binding->value;
    }
    bool is_name = node->kind == NODE_NAME || node->kind == NODE_MEMBER;
    return is_name && follows_assignments ? assigned_value(evaluator, value) : value;
}

Constant evaluator_follow(Evaluator *evaluator, Constant value, bool follows_assignments)
{
    if (!evaluator_enter(evaluator))
        return value;
    Constant next = follow_once(evaluator, value, follows_assignments);
    if (next.site.node != value.site.node)
        next = evaluator_follow(evaluator, next, follows_assignments);
    evaluator->depth--;
    return next;
}

// Fills the `{...}` of an f-string, or of `"...".format(...)`, with `field` and those after it.
static bool add_formatted(Evaluator *evaluator, Buf *text, Str pattern, Constant field)
{
    Str before;
    while (str_cut(&before, &pattern, pattern, S("{"))) {
        buf_add(text, before);
        if (!str_cut(NULL, &pattern, pattern, S("}")) || !add_string(evaluator, text, field))
            return false;
        field = constant_beside(field, node_next_in_role(field.site.node));
    }
    buf_add(text, before);
    return true;
}

static bool add_resolved_string(Evaluator *evaluator, Buf *text, Constant value)
{
    const Node *node = value.site.node;
    if (node_is(node, NODE_STRING) && node_has(node, FLAG_FORMATTED))
        return add_formatted(evaluator, text, node->name, child_of(value, ROLE_ITEM));
    // The key `a` of `dict(a=1)` is its keyword.
    if (node_is(node, NODE_STRING) || node_is(node, NODE_KEYWORD)) {
        buf_add(text, node->name);
        return true;
    }
    if (node_is_named(node, NODE_BINARY, "+"))
        return add_string(evaluator, text, child_of(value, ROLE_LEFT))
               && add_string(evaluator, text, child_of(value, ROLE_RIGHT));
    if (node_is(call_receiver(node), NODE_STRING) && str_is(call_name(node), "format"))
        return add_formatted(evaluator, text, call_receiver(node)->name,
                             child_of(value, ROLE_ARGUMENT));
    if (!node_is_named(node, NODE_MEMBER, "__name__"))
        return false;
    Site owner = evaluator_follow(evaluator, child_of(value, ROLE_OBJECT), false).site;
    PythonTarget target = {PYTHON_DEFINED, owner};
    if (!node_is(owner.node, NODE_FUNCTION))
        target = python_resolve(evaluator->codebase, owner.path, owner.node);
    buf_add(text, node_name(target.site.node));
    return target.found == PYTHON_DEFINED && node_is(target.site.node, NODE_FUNCTION);
}

static bool add_string(Evaluator *evaluator, Buf *text, Constant value)
{
    if (text->len > LONGEST_STRING || !evaluator_enter(evaluator))
        return false;
    bool is_known = add_resolved_string(evaluator, text, evaluator_follow(evaluator, value, true));
    evaluator->depth--;
    return is_known;
}

Constant constant_pair(Arena *arena, Constant first, Constant second)
{
    Constant *parts = NEW_ARRAY(arena, Constant, 2);
    parts[0] = first;
    parts[1] = second;
    return (Constant){first.site, NULL, parts, 2};
}

// The keys, values or pairs of a dictionary, as `view` says.
static bool add_dictionary(Evaluator *evaluator, ConstantVec *items, Constant table, Str view)
{
    Arena *arena = evaluator->codebase->arena;
    const Node *node = table.site.node;
    if (!python_makes_dictionary(node) || node->kind == NODE_COMPREHENSION)
        return false;
    bool is_known = true;
    FOR_ROLE(entry, node, node->kind == NODE_CALL ? ROLE_ARGUMENT : ROLE_ITEM) {
        if (entry->kind != NODE_PAIR && entry->kind != NODE_KEYWORD) {
            is_known = false;
            continue;
        }
        bool is_pair = entry->kind == NODE_PAIR;
        Constant key = constant_beside(table, is_pair ? node_child(entry, ROLE_LEFT) : entry);
        Constant value =
            constant_beside(table, node_child(entry, is_pair ? ROLE_RIGHT : ROLE_VALUE));
        Constant item = str_is(view, "items") ? constant_pair(arena, key, value) : key;
        VEC_PUSH(arena, items, str_is(view, "values") ? value : item);
    }
    return is_known;
}

static bool add_zipped(Evaluator *evaluator, ConstantVec *items, Constant call)
{
    Arena *arena = evaluator->codebase->arena;
    ConstantVec left = {0};
    ConstantVec right = {0};
    if (node_count(call.site.node, ROLE_ARGUMENT) != 2
        || !evaluator_items(evaluator, &left,
                            constant_beside(call, call_argument(call.site.node, 0)))
        || !evaluator_items(evaluator, &right,
                            constant_beside(call, call_argument(call.site.node, 1))))
        return false;
    for (size_t i = 0; i < left.count && i < right.count; i++)
        VEC_PUSH(arena, items, constant_pair(arena, left.items[i], right.items[i]));
    return true;
}

static bool add_call_items(Evaluator *evaluator, ConstantVec *items, Constant call)
{
    const Node *node = call.site.node;
    Str name = call_name(node);
    if (call_receiver(node) && str_contains_word(S("items keys values"), name)) {
        Constant table =
            evaluator_follow(evaluator, constant_beside(call, call_receiver(node)), true);
        return add_dictionary(evaluator, items, table, name);
    }
    if (str_is(name, "zip"))
        return add_zipped(evaluator, items, call);
    if (python_makes_dictionary(node))
        return add_dictionary(evaluator, items, call, S("keys"));
    if (python_keeps_items(name))
        return evaluator_items(evaluator, items, constant_beside(call, call_argument(node, 0)));
    NamedConstantVec fields = record_fields(evaluator->codebase, call);
    FOR_EACH(field, fields)
        VEC_PUSH(evaluator->codebase->arena, items, field->value);
    return fields.count;
}

static const Binding *bind(Evaluator *evaluator, const Binding *outer, const Node *target,
                           Constant value)
{
    if (node_is(target, NODE_TUPLE) || node_is(target, NODE_LIST)) {
        ConstantVec items = {0};
        evaluator_items(evaluator, &items, value);
        const Node *part = target->first_child;
        for (size_t i = 0; part && part->kind != NODE_STARRED && i < items.count; i++) {
            outer = bind(evaluator, outer, part, items.items[i]);
            part = part->next;
        }
        return outer;
    }
    if (!node_var(target))
        return outer;
    Binding *binding = NEW(evaluator->codebase->arena, Binding);
    *binding = (Binding){target->var, value, outer};
    return binding;
}

static ConstantTruth passes_filters(Evaluator *evaluator, Constant round, const Node *clause)
{
    FOR_ROLE(filter, clause, ROLE_CONDITION) {
        ConstantTruth truth = evaluator_truth(evaluator, constant_beside(round, filter));
        if (truth == TRUTH_NO || truth == TRUTH_HIDDEN)
            return truth;
    }
    return TRUTH_YES;
}

static bool add_comprehension(Evaluator *evaluator, ConstantVec *items, Constant whole,
                              const Node *clause)
{
    if (!clause) {
        VEC_PUSH(evaluator->codebase->arena, items, child_of(whole, ROLE_VALUE));
        return true;
    }
    if (!evaluator_enter(evaluator))
        return false;
    ConstantVec sources = {0};
    bool is_known = evaluator_items(evaluator, &sources,
                                    constant_beside(whole, node_child(clause, ROLE_VALUE)));
    FOR_EACH(source, sources) {
        Constant inner = whole;
        inner.bindings = bind(evaluator, whole.bindings, node_child(clause, ROLE_TARGET), *source);
        ConstantTruth is_kept = passes_filters(evaluator, inner, clause);
        is_known &= is_kept != TRUTH_HIDDEN;
        if (is_kept == TRUTH_YES)
            is_known &= add_comprehension(evaluator, items, inner, node_next_in_role(clause));
    }
    evaluator->depth--;
    return is_known;
}

static bool add_resolved_items(Evaluator *evaluator, ConstantVec *items, Constant value)
{
    Arena *arena = evaluator->codebase->arena;
    const Node *node = value.site.node;
    for (size_t i = 0; i < value.part_count; i++)
        VEC_PUSH(arena, items, value.parts[i]);
    if (value.parts || !node)
        return value.parts;
    if (node->kind == NODE_DICT)
        return add_dictionary(evaluator, items, value, S("keys"));
    if (node->kind == NODE_CALL)
        return add_call_items(evaluator, items, value);
    if (node->kind == NODE_COMPREHENSION && !str_is(node->name, "dict"))
        return add_comprehension(evaluator, items, value, node_child(node, ROLE_ITEM));
    if (node_is_named(node, NODE_BINARY, "+")) {
        bool is_left_known = evaluator_items(evaluator, items, child_of(value, ROLE_LEFT));
        return evaluator_items(evaluator, items, child_of(value, ROLE_RIGHT)) && is_left_known;
    }
    if (node->kind != NODE_TUPLE && node->kind != NODE_LIST && node->kind != NODE_SET)
        return false;
    bool is_known = true;
    FOR_CHILD(item, node) {
        if (++evaluator->steps > MOST_STEPS)
            return false;
        if (item->kind == NODE_STARRED)
            is_known &=
                evaluator_items(evaluator, items, constant_beside(value, item->first_child));
        else
            VEC_PUSH(arena, items, constant_beside(value, item));
    }
    return is_known;
}

// A table that is added to after its first assignment is only partly known.
static bool is_extended(const Node *name)
{
    const Var *var = node_var(call_receiver(name) ? call_receiver(name) : name);
    if (!var)
        return false;
    FOR_EACH(mention, var->mentions) {
        const Node *use = (*mention)->parent;
        bool is_stored_into = use->kind == NODE_INDEX && use->role == ROLE_TARGET;
        if (is_stored_into || (use->kind == NODE_ASSIGN && (*mention)->role == ROLE_TARGET)
            || (use->kind == NODE_MEMBER && python_method_adds(use->name)))
            return true;
    }
    return false;
}

bool evaluator_items(Evaluator *evaluator, ConstantVec *items, Constant value)
{
    if (!evaluator_enter(evaluator))
        return false;
    bool is_known = add_resolved_items(evaluator, items, evaluator_follow(evaluator, value, true));
    evaluator->depth--;
    return is_known && (value.parts || !is_extended(value.site.node));
}

Constant constant_substitute(Codebase *codebase, Constant value)
{
    return evaluator_follow(&(Evaluator){codebase}, value, false);
}

Constant constant_resolve(Codebase *codebase, Constant value)
{
    return evaluator_follow(&(Evaluator){codebase}, value, true);
}

bool constant_string(Str *text, Codebase *codebase, Constant value)
{
    return evaluator_string(text, &(Evaluator){codebase}, value);
}

bool constant_items(ConstantVec *items, Codebase *codebase, Constant value)
{
    return evaluator_items(&(Evaluator){codebase}, items, value);
}

bool constant_pairs(ConstantVec *pairs, Codebase *codebase, Constant table)
{
    Evaluator evaluator = {codebase};
    return add_dictionary(&evaluator, pairs, evaluator_follow(&evaluator, table, true), S("items"))
           && !is_extended(table.site.node);
}

const Binding *constant_bind(Codebase *codebase, const Binding *outer, const Node *target,
                             Constant value)
{
    return bind(&(Evaluator){codebase}, outer, target, value);
}
