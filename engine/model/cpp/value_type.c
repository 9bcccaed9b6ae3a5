#include "engine/model/cpp/value_type.h"

#include "engine/model/cpp/aten_calls.h"
#include "engine/model/flow/shapes.h"

enum {
    MAX_STEPS = 256, // for one question
    MAX_OVERLOADS = 64,
    REFERENCE_FLAGS = FLAG_REFERENCE | FLAG_RVALUE_REFERENCE,
    INDIRECT_FLAGS = FLAG_POINTER | FLAG_ARRAY,
};

typedef struct {
    Codebase *codebase;
    const Rules *rules;
    const Yaml *settings;
    int steps_left;
} Inference;

static Type infer(Inference *inference, const Node *expression);

bool type_is_of(const Rules *rules, Type type, const char *list)
{
    const Yaml *types = setting(rules->settings, "cpp.types");
    bool is_template_parameter =
        node_is(node_var(type.node) ? type.node->var->declaration : NULL, NODE_PARAMETER)
        && str_eq(type.name, type.node->name);
    return type.name.len > 0 && !is_template_parameter
           && setting_lists_qualified(types, list, type.name)
           && !setting_lists_qualified(types, "unrelated", type.name);
}

bool type_is_tensor(const Rules *rules, Type type)
{
    // A tensor with template arguments is another library's view of memory.
    return type_is_of(rules, type, "tensor") && !node_child(type.node, ROLE_TEMPLATE);
}

bool type_is_smart_pointer(const Rules *rules, Type type)
{
    return type_is_of(rules, type, "smart_pointer");
}

static bool is_heavy(const Rules *rules, Type type, int *steps_left)
{
    if (!type_is_of(rules, type, "optional") && !type_is_of(rules, type, "tuple"))
        return type_is_tensor(rules, type) || type_is_of(rules, type, "string")
               || type_is_of(rules, type, "sequence") || type_is_of(rules, type, "mapping");
    FOR_ROLE(argument, type.node, ROLE_TEMPLATE) {
        Type part = type_resolve(argument);
        if (--*steps_left > 0 && type_is_plain_value(part) && is_heavy(rules, part, steps_left))
            return true;
    }
    return false;
}

bool type_is_heavy(const Rules *rules, Type type)
{
    int steps_left = MAX_STEPS;
    return is_heavy(rules, type, &steps_left);
}

const Node *type_class(Type type)
{
    const Var *var = node_var(type.node);
    return var && node_is(var->declaration, NODE_CLASS) ? var->declaration : NULL;
}

static Type with_flags(Type type, uint32_t flags)
{
    if (type.name.len)
        type.flags |= flags;
    return type;
}

static Type as_value(Type type)
{
    type.flags &= ~(uint32_t)(REFERENCE_FLAGS | FLAG_CONST);
    return type;
}

// The key of the first list in a table of the settings that holds `name`.
static Str look_up(const Inference *inference, const char *table, Str name)
{
    FOR_EACH_MEMBER(entry, setting(inference->settings, table)) {
        if (setting_lists_qualified(entry, "", name))
            return entry->key;
    }
    return (Str){0};
}

static Type listed_result(const Inference *inference, const char *table, const Node *callee)
{
    Str spelling = look_up(inference, table, callee->name);
    uint32_t flags = 0;
    if (str_ends_with(spelling, S("*")) || str_ends_with(spelling, S("&"))) {
        flags = str_ends_with(spelling, S("*")) ? FLAG_POINTER : FLAG_REFERENCE;
        spelling = str_trim(str_slice(spelling, 0, spelling.len - 1));
    }
    const Node *argument = node_child(callee, ROLE_TEMPLATE);
    Type type = {.name = spelling};
    if (str_is(spelling, "T") && argument)
        type = type_resolve(argument);
    else if (str_is(spelling, "T"))
        type.name = flags ? S("void") : (Str){0};
    else if (argument && type_is_smart_pointer(inference->rules, type))
        type.node = callee;
    return with_flags(type, flags);
}

// What `*x`, `x[i]` or a loop over `x` gives.
static Type element_of(const Inference *inference, Type type)
{
    const Rules *rules = inference->rules;
    uint32_t constness = type.flags & FLAG_CONST;
    if (type.flags & FLAG_ARRAY) {
        type.flags &= ~(uint32_t)FLAG_ARRAY;
        return type;
    }
    if (type.flags & FLAG_POINTER) {
        type.flags = type.flags & FLAG_POINTEE_CONST ? FLAG_CONST : 0;
        return type;
    }
    if (type_is_of(rules, type, "sequence") || type_is_of(rules, type, "view")
        || type_is_of(rules, type, "optional") || type_is_smart_pointer(rules, type)) {
        Type element = type_argument(type, 0);
        if (element.name.len)
            return with_flags(element, type_is_smart_pointer(rules, type) ? 0 : constness);
    }
    return (Type){.name = look_up(inference, "elements", type.name)};
}

static Type indexed(const Inference *inference, Type type)
{
    if (!(type.flags & INDIRECT_FLAGS) && type_is_tensor(inference->rules, type))
        return as_value(type);
    if (!(type.flags & INDIRECT_FLAGS) && type_is_of(inference->rules, type, "mapping"))
        return type_argument(type, 1);
    return element_of(inference, type);
}

static Type tensor_type(void)
{
    return (Type){.name = S("at::Tensor")};
}

// ATen's tuples have no spelling in the file, so they are known by this name alone.
static bool is_tuple_of_tensors(Type type)
{
    return str_is(type.name, "std::tuple") && !type.node;
}

static Type tuple_part(Type tuple, size_t index)
{
    return is_tuple_of_tensors(tuple) ? tensor_type() : type_argument(tuple, index);
}

static Type aten_result_type(const Inference *inference, const Node *call)
{
    AtenResult result = aten_call_result(inference->codebase, call);
    if (result == ATEN_GIVES_TUPLE)
        return (Type){.name = S("std::tuple")};
    return result == ATEN_GIVES_OTHER ? (Type){0} : tensor_type();
}

static Type bound_type(Inference *inference, const Node *binding)
{
    const Node *whole = binding->parent;
    size_t index = 0;
    for (const Node *other = node_child(whole, ROLE_ITEM); other != binding; other = other->next)
        index++;
    bool is_loop_variable = whole->role == ROLE_TARGET;
    Type source =
        infer(inference, node_child(is_loop_variable ? whole->parent : whole, ROLE_VALUE));
    if (is_loop_variable && !type_is_of(inference->rules, source, "mapping"))
        source = element_of(inference, source);
    if (!type_is_of(inference->rules, source, "tuple")
        && !type_is_of(inference->rules, source, "mapping"))
        return (Type){0};
    return with_flags(tuple_part(source, index), type_resolve(node_child(whole, ROLE_TYPE)).flags);
}

static Type initializer_type(Inference *inference, const Node *declaration)
{
    if (declaration->role == ROLE_TARGET)
        return element_of(inference, infer(inference, node_child(declaration->parent, ROLE_VALUE)));
    const Node *value = node_child(declaration, ROLE_VALUE);
    return infer(inference, value ? value : node_child(declaration, ROLE_ARGUMENT));
}

static Type deduce(Type declared, Type value)
{
    if (declared.flags & REFERENCE_FLAGS)
        value.flags &= ~(uint32_t)REFERENCE_FLAGS;
    else
        value = as_value(value);
    if (value.flags & FLAG_ARRAY && !(declared.flags & REFERENCE_FLAGS))
        value.flags = (value.flags & ~(uint32_t)FLAG_ARRAY) | FLAG_POINTER;
    value.flags |= declared.flags;
    return value;
}

static bool shows_tensor(Codebase *codebase, const Node *mention)
{
    return method_call_on(mention) && !node_has(mention->parent, FLAG_POINTER)
           && flow_lists(codebase, "tensors.pointing", mention->parent->name);
}

static Type infer_variable(Inference *inference, const Var *var)
{
    const Node *declaration = var ? var->declaration : NULL;
    if (node_is(declaration, NODE_CAPTURE))
        return deduce((Type){.flags = declaration->flags & FLAG_REFERENCE},
                      initializer_type(inference, declaration));
    if (node_is(declaration, NODE_VARIABLE) && node_is(declaration->parent, NODE_VARIABLE))
        return bound_type(inference, declaration);
    Type declared = var_type(var);
    if (!str_is(declared.name, "auto"))
        return declared;
    if (!node_is(declaration, NODE_VARIABLE))
        return deduce(declared, (Type){0});
    Type value = initializer_type(inference, declaration);
    if (value.name.len == 0 && any_mention(inference->codebase, var, shows_tensor))
        value = tensor_type();
    return deduce(declared, value);
}

static Type return_type(const Node *function)
{
    Type type = type_resolve(node_child(function, ROLE_TYPE));
    return str_is(type.name, "auto") ? (Type){0} : type;
}

// Unknown unless all overloads agree.
static Type result_of_overloads(const Var *var)
{
    Type type = return_type(var->declaration);
    for (size_t i = 0; i < var->mentions.count && i < MAX_OVERLOADS; i++) {
        const Node *other = var->mentions.items[i];
        if (other->kind == NODE_FUNCTION && !str_eq(return_type(other).name, type.name))
            return (Type){0};
    }
    return type;
}

static Type object_type(Inference *inference, const Node *member)
{
    Type type = infer(inference, node_child(member, ROLE_OBJECT));
    return node_has(member, FLAG_POINTER) ? element_of(inference, type) : type;
}

static const Var *find_member(Type object, Str name)
{
    FOR_CHILD(item, node_child(type_class(object), ROLE_BODY)) {
        if (item->kind == NODE_FUNCTION && str_eq(item->name, name))
            return item->var;
        FOR_ROLE(variable, item->kind == NODE_DECLARATION ? item : NULL, ROLE_ITEM) {
            if (str_eq(variable->name, name))
                return variable->var;
        }
    }
    return NULL;
}

static Type infer_member(Inference *inference, const Node *member)
{
    if (member->var)
        return infer_variable(inference, member->var);
    Type object = object_type(inference, member);
    bool is_first = str_is(member->name, "first");
    if (type_is_of(inference->rules, object, "tuple")
        && (is_first || str_is(member->name, "second")))
        return type_argument(object, is_first ? 0 : 1);
    return infer_variable(inference, find_member(object, member->name));
}

static Type infer_container_method(const Inference *inference, Type object, Str name)
{
    if (setting_lists(inference->settings, "element_methods", name))
        return with_flags(indexed(inference, object), FLAG_REFERENCE);
    if (setting_lists(inference->settings, "element_copy_methods", name))
        return as_value(element_of(inference, object));
    if (setting_lists(inference->settings, "element_pointer_methods", name))
        return with_flags(as_value(element_of(inference, object)), FLAG_POINTER);
    bool has_size =
        type_is_heavy(inference->rules, object) || element_of(inference, object).name.len;
    if (has_size && setting_lists(inference->settings, "size_methods", name))
        return (Type){.name = S("size_t")};
    return (Type){0};
}

static Type infer_method_call(Inference *inference, const Node *callee)
{
    Type object = object_type(inference, callee);
    const Var *method = callee->var ? callee->var : find_member(object, callee->name);
    if (method)
        return node_is(method->declaration, NODE_FUNCTION) ? result_of_overloads(method)
                                                           : (Type){0};
    if (type_is_of(inference->rules, object, "tensor_holder"))
        return listed_result(inference, "tensor_holder_methods", callee);
    bool is_tensor = type_is_tensor(inference->rules, object);
    Type result = is_tensor ? listed_result(inference, "tensor_methods", callee)
                            : infer_container_method(inference, object, callee->name);
    if (is_tensor && result.name.len == 0)
        result = aten_result_type(inference, callee->parent);
    return result.name.len ? result : listed_result(inference, "methods", callee);
}

static Type infer_tuple_part(Inference *inference, const Node *call, const Node *callee)
{
    double index = 0;
    Type tuple = infer(inference, call_argument(call, 0));
    if (!node_number(&index, node_child(callee, ROLE_TEMPLATE)) || index < 0 || index > MAX_STEPS
        || !type_is_of(inference->rules, tuple, "tuple"))
        return (Type){0};
    return tuple_part(tuple, (size_t)index);
}

static Type infer_call(Inference *inference, const Node *call)
{
    const Node *callee = node_child(call, ROLE_CALLEE);
    if (node_is(callee, NODE_MEMBER))
        return infer_method_call(inference, callee);
    if (!node_is(callee, NODE_NAME))
        return type_resolve(callee);
    const Node *declaration = callee->var ? callee->var->declaration : NULL;
    if (node_is(declaration, NODE_FUNCTION))
        return result_of_overloads(callee->var);
    if (declaration && declaration->kind != NODE_CLASS && declaration->kind != NODE_ALIAS)
        return (Type){0};
    if (setting_lists_qualified(inference->settings, "identity_functions", callee->name))
        return call_argument(call, 1) ? (Type){0} : infer(inference, call_argument(call, 0));
    if (str_is(callee->name, "std::get"))
        return infer_tuple_part(inference, call, callee);
    Type result = listed_result(inference, "functions", callee);
    if (result.name.len == 0)
        result = aten_result_type(inference, call);
    if (result.name.len)
        return result;
    Type made = type_resolve(callee);
    // `set(x)` and `map(f)` may be functions; the containers need template arguments.
    bool is_named_as_type = node_child(callee, ROLE_TEMPLATE)
                            || type_is_tensor(inference->rules, made)
                            || type_is_of(inference->rules, made, "string");
    bool is_known =
        type_is_heavy(inference->rules, made) || type_is_smart_pointer(inference->rules, made);
    return declaration || node_has(call, FLAG_BRACED) || (is_known && is_named_as_type) ? made
                                                                                        : (Type){0};
}

static Type infer_unary(Inference *inference, const Node *node)
{
    if (str_is(node->name, "sizeof") || str_is(node->name, "alignof"))
        return (Type){.name = S("size_t")};
    if (str_is(node->name, "!"))
        return (Type){.name = S("bool")};
    Type operand = infer(inference, node_child(node, ROLE_VALUE));
    if (str_is(node->name, "*"))
        return element_of(inference, operand);
    if (!str_is(node->name, "&"))
        return as_value(operand);
    return with_flags(as_value(operand),
                      FLAG_POINTER | (operand.flags & FLAG_CONST ? FLAG_POINTEE_CONST : 0));
}

static bool is_one_of(Str name, const char *spaced_names)
{
    Str rest = str_from(spaced_names);
    for (Str each = {0}; rest.len;) {
        str_cut(&each, &rest, rest, S(" "));
        if (str_eq(each, name))
            return true;
    }
    return false;
}

static Type infer_binary(Inference *inference, const Node *node)
{
    const Node *left_node = node_child(node, ROLE_LEFT);
    const Node *right_node = node_child(node, ROLE_RIGHT);
    if (is_one_of(node->name, "&& ||"))
        return (Type){.name = S("bool")};
    Type right = as_value(infer(inference, right_node));
    if (str_is(node->name, ","))
        return right;
    Type left = as_value(infer(inference, left_node));
    if (left.flags & INDIRECT_FLAGS || right.flags & INDIRECT_FLAGS) {
        bool is_offset = is_one_of(node->name, "+ -") && !(right.flags & INDIRECT_FLAGS);
        return is_offset ? with_flags(as_value(element_of(inference, left)), FLAG_POINTER)
                         : (Type){0};
    }
    if (is_one_of(node->name, "<< >>"))
        return left;
    if (type_is_tensor(inference->rules, left) || type_is_tensor(inference->rules, right))
        return type_is_tensor(inference->rules, left) ? left : right;
    if (is_one_of(node->name, "== != < <= > >="))
        return (Type){.name = S("bool")};
    if (str_eq(left.name, right.name) || str_is(right.name, "int")
        || type_is_of(inference->rules, left, "string"))
        return left;
    return str_is(left.name, "int") ? right : (Type){0};
}

static Type infer_conditional(Inference *inference, const Node *node)
{
    Type first = infer(inference, node_child(node, ROLE_VALUE));
    Type second = infer(inference, node_child(node, ROLE_ELSE));
    if (first.name.len == 0 || node_is(node_child(node, ROLE_VALUE), NODE_CONSTANT))
        return as_value(second);
    return as_value(str_is(first.name, "int") ? second : first);
}

static Type literal_type(Str literal)
{
    bool is_hexadecimal = str_starts_with(literal, S("0x")) || str_starts_with(literal, S("0X"));
    char last = literal.ptr[literal.len - 1];
    if (str_contains(literal, S(".")) || (!is_hexadecimal && str_contains(literal, S("e"))))
        return (Type){.name = last == 'f' || last == 'F' ? S("float") : S("double")};
    if (str_contains(literal, S("l")) || str_contains(literal, S("L")))
        return (Type){.name = S("long")};
    return (Type){.name = last == 'u' || last == 'U' ? S("unsigned") : S("int")};
}

static Type infer(Inference *inference, const Node *expression)
{
    if (!expression || inference->steps_left-- <= 0)
        return (Type){0};
    switch (expression->kind) {
    case NODE_NAME:
    case NODE_CAPTURE:
    case NODE_VARIABLE:
    case NODE_PARAMETER:
        return infer_variable(inference, expression->var);
    case NODE_MEMBER:
        return infer_member(inference, expression);
    case NODE_CALL:
        return infer_call(inference, expression);
    case NODE_INDEX:
        return indexed(inference, infer(inference, node_child(expression, ROLE_OBJECT)));
    case NODE_UNARY:
        return infer_unary(inference, expression);
    case NODE_BINARY:
        return infer_binary(inference, expression);
    case NODE_CONDITIONAL:
        return infer_conditional(inference, expression);
    case NODE_ASSIGN:
        return infer(inference, node_child(expression, ROLE_TARGET));
    case NODE_CAST:
        return type_resolve(node_child(expression, ROLE_TYPE));
    case NODE_NEW:
        return with_flags(type_resolve(node_child(expression, ROLE_TYPE)), FLAG_POINTER);
    case NODE_NUMBER:
        return literal_type(expression->name);
    case NODE_STRING:
        return (Type){S("char"), str_ends_with(node_text(expression), S("'"))
                                     ? 0
                                     : FLAG_POINTER | FLAG_POINTEE_CONST};
    case NODE_CONSTANT:
        return (Type){.name = is_one_of(expression->name, "true false") ? S("bool") : (Str){0}};
    default:
        return (Type){0};
    }
}

static Inference new_inference(Codebase *codebase)
{
    return (Inference){codebase, codebase->rules, setting(codebase->rules->settings, "cpp"),
                       MAX_STEPS};
}

Type expression_type(Codebase *codebase, const Node *expression)
{
    if (!expression || expression->tree->language != LANG_CPP)
        return (Type){0};
    Inference inference = new_inference(codebase);
    return infer(&inference, expression);
}

Type variable_type(Codebase *codebase, const Var *var)
{
    if (!var || var->declaration->tree->language != LANG_CPP)
        return (Type){0};
    Inference inference = new_inference(codebase);
    return infer_variable(&inference, var);
}
