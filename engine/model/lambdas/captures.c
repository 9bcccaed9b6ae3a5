#include "engine/model/lambdas/captures.h"

#include "engine/model/flow/access.h"
#include "engine/model/flow/callees.h"
#include "engine/model/flow/definitions.h"
#include "engine/model/flow/shapes.h"

enum {
    POINTER_SIZE = 8,
    UNKNOWN_SIZE = 4,
    MAX_TYPE_STEPS = 512, // for one question about a type and its members
    LARGEST_COUNT = 1 << 20,
    INDIRECT_FLAGS = FLAG_POINTER | FLAG_REFERENCE | FLAG_RVALUE_REFERENCE,
};

typedef struct {
    Codebase *codebase;
    Arena *arena;
    Site lambda;
    CaptureVec captures;
    Map seen; // variables, and unresolved names
    bool has_this;
} Collector;

const Node *lambda_default_capture(const Node *lambda)
{
    const Node *first = node_child(lambda, ROLE_CAPTURE);
    return first && first->name.len == 0 ? first : NULL;
}

bool lambda_is_mutable(const Node *lambda)
{
    const Token *tokens = lambda->tree->tokens.items;
    const Node *body = node_child(lambda, ROLE_BODY);
    for (uint32_t i = lambda->first_token; body && i < body->first_token; i++) {
        if (str_is(token_text(lambda->tree, i), "mutable"))
            return true;
        if (tokens[i].partner > i)
            i = tokens[i].partner;
    }
    return false;
}

static bool declares_member(const Node *class, Str name)
{
    FOR_CHILD(item, node_child(class, ROLE_BODY)) {
        FOR_ROLE(variable, item->kind == NODE_DECLARATION ? item : NULL, ROLE_ITEM) {
            if (str_eq(variable->name, name))
                return !node_has(variable, FLAG_STATIC);
        }
    }
    return false;
}

static void *new_class_cache(Codebase *codebase)
{
    return NEW(codebase->arena, Map);
}

static const Node *class_named(Codebase *codebase, const Tree *tree, Str name)
{
    Map *cache = codebase_model(codebase, new_class_cache);
    Map *classes = map_get_pointer(cache, tree);
    if (classes)
        return map_get(classes, name);
    classes = NEW(codebase->arena, Map);
    map_put_pointer(codebase->arena, cache, tree, classes);
    const Node *root = tree ? tree->root : NULL;
    for (const Node *node = root; node;) {
        if (node->kind == NODE_CLASS && node_child(node, ROLE_BODY))
            map_put(codebase->arena, classes, node->name, node);
        node = node->kind == NODE_FUNCTION ? node_walk_past(node, root) : node_walk(node, root);
    }
    return map_get(classes, name);
}

// The class of the out-of-line method that the lambda is in, if a header defines it.
static const Node *class_in_headers(Codebase *codebase, Site lambda)
{
    Str method = node_name(node_enclosing(lambda.node, NODE_FUNCTION));
    size_t split = str_find_last(method, S("::"));
    if (split == STR_NOT_FOUND)
        return NULL;
    Str name = name_last_part(str_slice(method, 0, split));
    StrVec headers = headers_mentioning(codebase, lambda, name);
    FOR_EACH(header, headers) {
        const Node *class = class_named(codebase, codebase_tree(codebase, *header), name);
        if (class)
            return class;
    }
    return NULL;
}

static bool is_instance_member(const Var *var)
{
    const Node *declaration = var->declaration;
    bool is_value = declaration->kind == NODE_VARIABLE || declaration->kind == NODE_FUNCTION;
    if (!node_is(var->scope, NODE_CLASS) || !is_value
        || node_has(declaration, FLAG_STATIC | FLAG_CONSTEXPR))
        return false;
    // `static` stands on a method's prototype alone.
    return var->mentions.count == 0 || var->mentions.items[0]->kind != NODE_FUNCTION
           || !node_has(var->mentions.items[0], FLAG_STATIC);
}

static void add_this(Collector *collector, const Node *at)
{
    if (!collector->has_this)
        VEC_PUSH(collector->arena, &collector->captures,
                 (Capture){.name = at->name, .at = at, .is_this = true});
    collector->has_this = true;
}

static void add_variable(Collector *collector, const Node *at, bool is_reference)
{
    if (at->var)
        map_put_pointer(collector->arena, &collector->seen, at->var, at);
    VEC_PUSH(collector->arena, &collector->captures,
             (Capture){.name = at->name,
                       .var = at->var,
                       .at = at,
                       .value = at->kind == NODE_CAPTURE ? node_child(at, ROLE_VALUE) : NULL,
                       .is_reference = is_reference,
                       .type = variable_type(collector->codebase, at->var)});
}

static void add_explicit(Collector *collector, const Node *capture)
{
    if (str_is(capture->name, "this")
        || node_is_named(node_child(capture, ROLE_VALUE), NODE_CONSTANT, "this")) {
        add_this(collector, capture);
    } else if (str_is(capture->name, "*this")) {
        const Node *class = node_enclosing(capture, NODE_CLASS);
        collector->has_this = true;
        VEC_PUSH(
            collector->arena, &collector->captures,
            (Capture){.name = capture->name, .at = capture, .type = {node_name(class), 0, class}});
    } else if (capture->name.len) {
        add_variable(collector, capture, node_has(capture, FLAG_REFERENCE));
    }
}

// A macro's parameter may stand for anything.
static bool is_local(const Var *var)
{
    return var && var_owner(var) && !node_is(var->scope, NODE_MACRO);
}

static bool is_outer_local(const Node *lambda, const Var *var)
{
    const Node *declaration = var->declaration;
    bool is_object = declaration->kind == NODE_VARIABLE || declaration->kind == NODE_CAPTURE
                     || declaration->role == ROLE_PARAMETER;
    return is_object && declaration->first_token < lambda->first_token && is_local(var)
           && !node_has(declaration, FLAG_CONSTEXPR);
}

static bool is_unevaluated(const Node *node)
{
    return node->kind == NODE_TYPE || node->role == ROLE_TEMPLATE
           || node_is_named(node, NODE_UNARY, "sizeof");
}

static void add_implicit(Collector *collector, bool is_reference)
{
    const Node *lambda = collector->lambda.node;
    const Node *body = node_child(lambda, ROLE_BODY);
    const Node *outer_class = class_in_headers(collector->codebase, collector->lambda);
    for (const Node *node = body; node;
         node = is_unevaluated(node) ? node_walk_past(node, body) : node_walk(node, body)) {
        if (node_is_named(node, NODE_CONSTANT, "this"))
            add_this(collector, node);
        if ((node->kind != NODE_NAME && node->kind != NODE_CAPTURE) || is_unevaluated(node))
            continue;
        if (node->var ? is_instance_member(node->var) && !str_contains(node->name, S("::"))
                      : !collector->has_this && declares_member(outer_class, node->name))
            add_this(collector, node);
        else if (node->var && is_outer_local(lambda, node->var)
                 && !map_get_pointer(&collector->seen, node->var))
            add_variable(collector, node, is_reference);
    }
}

CaptureVec lambda_captures(Codebase *codebase, Arena *arena, Site lambda)
{
    Collector collector = {.codebase = codebase, .arena = arena, .lambda = lambda};
    FOR_ROLE(capture, lambda.node, ROLE_CAPTURE)
        add_explicit(&collector, capture);
    const Node *by_default = lambda_default_capture(lambda.node);
    if (by_default)
        add_implicit(&collector, node_has(by_default, FLAG_REFERENCE));
    return collector.captures;
}

static bool is_inline_array(const Rules *rules, Type type)
{
    return type.flags & FLAG_ARRAY
           || (!(type.flags & FLAG_POINTER) && type_is_of(rules, type, "fixed_array"));
}

// The local in whose own storage `place` lies: `x`, `x.a` or `array[1]`, but not `pointer[1]`.
static const Var *local_holding(Codebase *codebase, const Node *place)
{
    while (node_is(place, NODE_MEMBER) || node_is(place, NODE_INDEX)) {
        const Node *object = node_child(place, ROLE_OBJECT);
        bool is_inside = place->kind == NODE_MEMBER
                             ? !node_has(place, FLAG_POINTER)
                             : is_inline_array(codebase->rules, expression_type(codebase, object));
        place = is_inside ? object : NULL;
    }
    const Var *var = node_is(place, NODE_NAME) ? place->var : NULL;
    if (!is_local(var))
        return NULL;
    uint32_t flags = variable_type(codebase, var).flags;
    bool lives_elsewhere = flags & (FLAG_REFERENCE | FLAG_RVALUE_REFERENCE)
                           || (flags & FLAG_ARRAY && var->declaration->kind == NODE_PARAMETER);
    return lives_elsewhere ? NULL : var;
}

static const Var *local_pointed_to(Codebase *codebase, const Node *pointer)
{
    pointer = without_casts(pointer);
    if (node_is_named(pointer, NODE_UNARY, "&"))
        return local_holding(codebase, node_child(pointer, ROLE_VALUE));
    const Yaml *settings = setting(codebase->rules->settings, "lambdas");
    const Node *receiver = call_receiver(pointer);
    if (!receiver && setting_lists_qualified(settings, "address_functions", call_name(pointer)))
        return local_holding(codebase, call_argument(pointer, 0));
    if (receiver && !(expression_type(codebase, pointer).flags & FLAG_POINTER))
        return NULL;
    Type type = expression_type(codebase, receiver ? receiver : pointer);
    bool is_array = receiver ? is_inline_array(codebase->rules, type) : type.flags & FLAG_ARRAY;
    if (receiver && setting_lists_qualified(settings, "host_containers", type.name))
        is_array = type_is_plain_value(type) && !type_argument(type, 1).name.len
                   && var_access(codebase, receiver->var) != ACCESS_MOVE;
    return is_array ? local_holding(codebase, receiver ? receiver : pointer) : NULL;
}

// What a variable is set to, if it is set only once.
static const Node *only_value(Codebase *codebase, const Var *var)
{
    DefinitionVec definitions = var ? var_definitions(codebase, var) : (DefinitionVec){0};
    return definitions.count == 1 && definitions.items[0].is_exact ? definitions.items[0].value
                                                                   : NULL;
}

const Var *capture_referent(Codebase *codebase, const Capture *capture)
{
    if (capture->is_reference && capture->value)
        return local_holding(codebase, capture->value);
    if (capture->is_reference) {
        bool is_alias = capture->type.flags & (FLAG_REFERENCE | FLAG_RVALUE_REFERENCE);
        if (is_alias)
            return local_holding(codebase, only_value(codebase, capture->var));
        return is_local(capture->var) ? capture->var : NULL;
    }
    // An array is copied, and so is what a string or another object is made from.
    bool may_point = capture->type.name.len == 0 || capture->type.flags & FLAG_POINTER;
    if (!may_point || capture->type.flags & FLAG_ARRAY)
        return NULL;
    const Node *value = capture->value ? capture->value : only_value(codebase, capture->var);
    if (!value)
        return NULL;
    const Var *direct = local_pointed_to(codebase, value);
    return direct ? direct : local_pointed_to(codebase, resolved_value(codebase, value));
}

static const Node *class_body(Type type)
{
    return node_child(node_is(type.node, NODE_CLASS) ? type.node : type_class(type), ROLE_BODY);
}

static Type owning_part(const Rules *rules, Type type, int *steps_left)
{
    if (type.flags & INDIRECT_FLAGS || --*steps_left < 0)
        return (Type){0};
    if (type_is_heavy(rules, type) || type_is_smart_pointer(rules, type)
        || type_is_of(rules, type, "callable") || type_is_of(rules, type, "tensor_holder"))
        return type;
    Type part = {0};
    if (type_is_of(rules, type, "fixed_array") || type_is_of(rules, type, "tuple")
        || type_is_of(rules, type, "optional")) {
        FOR_ROLE(argument, type.node, ROLE_TEMPLATE)
            part = part.name.len ? part : owning_part(rules, type_resolve(argument), steps_left);
    }
    FOR_CHILD(item, class_body(type)) {
        bool is_field = item->kind == NODE_DECLARATION && !node_has(item, FLAG_STATIC);
        FOR_ROLE(field, is_field ? item : NULL, ROLE_ITEM)
            part = part.name.len ? part : owning_part(rules, var_type(field->var), steps_left);
    }
    return part;
}

Type capture_owning_type(Codebase *codebase, const Capture *capture)
{
    if (capture->is_reference || capture->is_this)
        return (Type){0};
    Type type = capture->type;
    type.flags &= ~(uint32_t)(FLAG_REFERENCE | FLAG_RVALUE_REFERENCE); // what it names is copied
    int steps_left = MAX_TYPE_STEPS;
    return owning_part(codebase->rules, type, &steps_left);
}

// One if it is not known.
static size_t element_count(const Node *size)
{
    const Var *constant = node_var(size);
    double count = 0;
    if (!node_number(&count, constant ? node_child(constant->declaration, ROLE_VALUE) : size))
        return 1;
    return count >= 1 && count <= LARGEST_COUNT ? (size_t)count : 1;
}

static size_t capped(size_t size)
{
    return size < LARGEST_COUNT ? size : LARGEST_COUNT;
}

static size_t variable_size(const Rules *rules, const Node *declaration, Type type,
                            int *steps_left);

static size_t type_size(const Rules *rules, Type type, int *steps_left)
{
    if (type.flags & INDIRECT_FLAGS || --*steps_left < 0)
        return POINTER_SIZE;
    if (type_is_of(rules, type, "fixed_array"))
        return capped(type_size(rules, type_argument(type, 0), steps_left)
                      * element_count(node_nth(type.node, ROLE_TEMPLATE, 1)));
    FOR_EACH_MEMBER(entry, setting(rules->settings, "cpp.sizes")) {
        int64_t size = 0;
        if (setting_lists_qualified(entry, "", type.name) && str_to_integer(&size, entry->key))
            return capped((size_t)size);
    }
    size_t total = 0;
    FOR_CHILD(item, class_body(type)) {
        bool is_field = item->kind == NODE_DECLARATION && !node_has(item, FLAG_STATIC);
        FOR_ROLE(field, is_field ? item : NULL, ROLE_ITEM)
            total += variable_size(rules, field, var_type(field->var), steps_left);
    }
    return total ? capped(total) : UNKNOWN_SIZE;
}

static size_t variable_size(const Rules *rules, const Node *declaration, Type type, int *steps_left)
{
    size_t size = type_size(rules, type, steps_left);
    FOR_ROLE(dimension, node_is(declaration, NODE_VARIABLE) ? declaration : NULL, ROLE_SIZE)
        size = capped(size * element_count(dimension));
    return size;
}

size_t captures_size(Codebase *codebase, CaptureVec captures)
{
    size_t total = 0;
    FOR_EACH(capture, captures) {
        Type type = capture->type;
        type.flags &= ~(uint32_t)(FLAG_REFERENCE | FLAG_RVALUE_REFERENCE);
        const Node *declaration = capture->var ? capture->var->declaration : NULL;
        int steps_left = MAX_TYPE_STEPS;
        total += capture->is_reference || capture->is_this
                     ? POINTER_SIZE
                     : variable_size(codebase->rules, declaration, type, &steps_left);
    }
    return total;
}
