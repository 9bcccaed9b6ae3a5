#include "engine/model/operators/constants.h"

#include "engine/base/buf.h"
#include "engine/model/python/module.h"
#include "engine/model/python/names.h"

enum {
    DEEPEST_VALUE = 24,
    MOST_STEPS = 100000,
    LONGEST_STRING = 4096,
};

typedef struct {
    Codebase *codebase;
    unsigned depth;
    unsigned steps;
} Evaluator;

static Constant follow(Evaluator *evaluator, Constant value, bool follows_assignments);
static bool add_items(Evaluator *evaluator, ConstantVec *items, Constant value);
static bool add_string(Evaluator *evaluator, Buf *text, Constant value);

// Each `enter` that succeeds is paired with a decrement of the depth.
static bool enter(Evaluator *evaluator)
{
    if (evaluator->depth >= DEEPEST_VALUE || ++evaluator->steps > MOST_STEPS)
        return false;
    evaluator->depth++;
    return true;
}

Constant constant_beside(Constant context, const Node *node)
{
    return (Constant){{context.site.path, node}, context.bindings};
}

static Constant child_of(Constant parent, Role role)
{
    return constant_beside(parent, node_child(parent.site.node, role));
}

static bool read_string(Str *text, Evaluator *evaluator, Constant value)
{
    Buf buffer = buf_new(evaluator->codebase->arena);
    bool is_known = add_string(evaluator, &buffer, value);
    *text = is_known ? buf_text(&buffer) : S("");
    return is_known;
}

static Constant pick(Evaluator *evaluator, Constant index)
{
    Constant table = follow(evaluator, child_of(index, ROLE_OBJECT), true);
    Constant key = follow(evaluator, child_of(index, ROLE_VALUE), true);
    double position = 0;
    ConstantVec items = {0};
    if (node_number(&position, key.site.node) && add_items(evaluator, &items, table))
        return position >= 0 && position < (double)items.count ? items.items[(size_t)position]
                                                               : index;
    Str wanted;
    if (!node_is(table.site.node, NODE_DICT) || !read_string(&wanted, evaluator, key))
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

static Constant follow_once(Evaluator *evaluator, Constant value, bool follows_assignments)
{
    const Node *node = value.site.node;
    if (value.parts || !node)
        return value;
    if (node->kind == NODE_INDEX)
        return pick(evaluator, value);
    for (const Binding *binding = value.bindings; binding && node->kind == NODE_NAME;
         binding = binding->outer) {
        if (binding->var == node->var)
            return binding->value;
    }
    bool is_name = node->kind == NODE_NAME || node->kind == NODE_MEMBER;
    return is_name && follows_assignments ? assigned_value(evaluator, value) : value;
}

static Constant follow(Evaluator *evaluator, Constant value, bool follows_assignments)
{
    if (!enter(evaluator))
        return value;
    Constant next = follow_once(evaluator, value, follows_assignments);
    if (next.site.node != value.site.node)
        next = follow(evaluator, next, follows_assignments);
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
    if (node_is(node, NODE_STRING)) {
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
    Site owner = follow(evaluator, child_of(value, ROLE_OBJECT), false).site;
    PythonTarget target = {PYTHON_DEFINED, owner};
    if (!node_is(owner.node, NODE_FUNCTION))
        target = python_resolve(evaluator->codebase, owner.path, owner.node);
    buf_add(text, node_name(target.site.node));
    return target.found == PYTHON_DEFINED && node_is(target.site.node, NODE_FUNCTION);
}

static bool add_string(Evaluator *evaluator, Buf *text, Constant value)
{
    if (text->len > LONGEST_STRING || !enter(evaluator))
        return false;
    bool is_known = add_resolved_string(evaluator, text, follow(evaluator, value, true));
    evaluator->depth--;
    return is_known;
}

static Constant tuple_of(ConstantVec parts)
{
    return (Constant){parts.items[0].site, NULL, parts.items, parts.count};
}

// The keys, values or pairs of a dictionary, as `view` says.
static bool add_dictionary(Evaluator *evaluator, ConstantVec *items, Constant table, Str view)
{
    Arena *arena = evaluator->codebase->arena;
    bool is_known = node_is(table.site.node, NODE_DICT);
    for (const Node *pair = is_known ? table.site.node->first_child : NULL; pair;
         pair = pair->next) {
        if (pair->kind != NODE_PAIR) {
            is_known = false;
            continue;
        }
        ConstantVec parts = {0};
        VEC_PUSH(arena, &parts, constant_beside(table, node_child(pair, ROLE_LEFT)));
        VEC_PUSH(arena, &parts, constant_beside(table, node_child(pair, ROLE_RIGHT)));
        Constant item = str_is(view, "items") ? tuple_of(parts) : parts.items[0];
        VEC_PUSH(arena, items, str_is(view, "values") ? parts.items[1] : item);
    }
    return is_known;
}

static bool add_zipped(Evaluator *evaluator, ConstantVec *items, Constant call)
{
    Arena *arena = evaluator->codebase->arena;
    ConstantVec left = {0};
    ConstantVec right = {0};
    if (node_count(call.site.node, ROLE_ARGUMENT) != 2
        || !add_items(evaluator, &left, constant_beside(call, call_argument(call.site.node, 0)))
        || !add_items(evaluator, &right, constant_beside(call, call_argument(call.site.node, 1))))
        return false;
    for (size_t i = 0; i < left.count && i < right.count; i++) {
        ConstantVec parts = {0};
        VEC_PUSH(arena, &parts, left.items[i]);
        VEC_PUSH(arena, &parts, right.items[i]);
        VEC_PUSH(arena, items, tuple_of(parts));
    }
    return true;
}

static bool add_call_items(Evaluator *evaluator, ConstantVec *items, Constant call)
{
    const Node *node = call.site.node;
    Str name = call_name(node);
    if (call_receiver(node) && str_contains_word(S("items keys values"), name)) {
        Constant table = follow(evaluator, constant_beside(call, call_receiver(node)), true);
        return add_dictionary(evaluator, items, table, name);
    }
    if (str_is(name, "zip"))
        return add_zipped(evaluator, items, call);
    return str_contains_word(S("list tuple set frozenset sorted reversed"), name)
           && add_items(evaluator, items, constant_beside(call, call_argument(node, 0)));
}

static const Binding *bind(Evaluator *evaluator, const Binding *outer, const Node *target,
                           Constant value)
{
    if (node_is(target, NODE_TUPLE) || node_is(target, NODE_LIST)) {
        ConstantVec items = {0};
        add_items(evaluator, &items, value);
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

static bool add_comprehension(Evaluator *evaluator, ConstantVec *items, Constant whole,
                              const Node *clause)
{
    if (!clause) {
        VEC_PUSH(evaluator->codebase->arena, items, child_of(whole, ROLE_VALUE));
        return true;
    }
    if (!enter(evaluator))
        return false;
    ConstantVec sources = {0};
    bool is_known =
        add_items(evaluator, &sources, constant_beside(whole, node_child(clause, ROLE_VALUE)));
    FOR_EACH(source, sources) {
        Constant inner = whole;
        inner.bindings = bind(evaluator, whole.bindings, node_child(clause, ROLE_TARGET), *source);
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
        bool is_left_known = add_items(evaluator, items, child_of(value, ROLE_LEFT));
        return add_items(evaluator, items, child_of(value, ROLE_RIGHT)) && is_left_known;
    }
    if (node->kind != NODE_TUPLE && node->kind != NODE_LIST && node->kind != NODE_SET)
        return false;
    bool is_known = true;
    FOR_CHILD(item, node) {
        if (++evaluator->steps > MOST_STEPS)
            return false;
        if (item->kind == NODE_STARRED)
            is_known &= add_items(evaluator, items, constant_beside(value, item->first_child));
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
            || (use->kind == NODE_MEMBER
                && str_contains_word(S("append extend insert add update setdefault"), use->name)))
            return true;
    }
    return false;
}

static bool add_items(Evaluator *evaluator, ConstantVec *items, Constant value)
{
    if (!enter(evaluator))
        return false;
    bool is_known = add_resolved_items(evaluator, items, follow(evaluator, value, true));
    evaluator->depth--;
    return is_known && (value.parts || !is_extended(value.site.node));
}

Constant constant_substitute(Codebase *codebase, Constant value)
{
    return follow(&(Evaluator){codebase}, value, false);
}

Constant constant_resolve(Codebase *codebase, Constant value)
{
    return follow(&(Evaluator){codebase}, value, true);
}

bool constant_string(Str *text, Codebase *codebase, Constant value)
{
    return read_string(text, &(Evaluator){codebase}, value);
}

bool constant_items(ConstantVec *items, Codebase *codebase, Constant value)
{
    return add_items(&(Evaluator){codebase}, items, value);
}

const Binding *constant_bind(Codebase *codebase, const Binding *outer, const Node *target,
                             Constant value)
{
    return bind(&(Evaluator){codebase}, outer, target, value);
}
