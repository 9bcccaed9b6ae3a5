#include "engine/model/gpu/index_width.h"

#include "engine/model/flow/callees.h"
#include "engine/model/flow/definitions.h"
#include "engine/model/flow/shapes.h"

enum {
    MAX_STEPS = 128,
    MAX_CALLERS = 8,
};

typedef struct {
    Codebase *codebase;
    const Yaml *settings;
    int steps_left;
} Question;

bool type_is_narrow_integer(const Yaml *settings, Type type)
{
    return !(type.flags & (FLAG_POINTER | FLAG_ARRAY)) && type.name.len > 0
           && setting_lists_qualified(settings, "narrow_types", type.name);
}

// `blockIdx.x`, or a macro or variable that stands for it.
static bool is_listed_value(Question *question, const char *list, const Node *expression)
{
    const Node *value =
        without_casts(resolved_value(question->codebase, without_casts(expression)));
    Str name = node_dotted_name(question->codebase->arena, value);
    return name.len > 0 && setting_lists(question->settings, list, name);
}

static bool is_first_thread_of_block(Question *question, const Node *product)
{
    const Node *left = node_child(product, ROLE_LEFT);
    const Node *right = node_child(product, ROLE_RIGHT);
    return (is_listed_value(question, "block_indices", left)
            && is_listed_value(question, "block_sizes", right))
           || (is_listed_value(question, "block_indices", right)
               && is_listed_value(question, "block_sizes", left));
}

// `block * anything + thread`, as when the block's size is a constant.
static bool adds_thread_to_block(Question *question, const Node *thread, const Node *product)
{
    product = without_casts(product);
    return node_is_named(product, NODE_BINARY, "*")
           && is_listed_value(question, "thread_indices", thread)
           && (is_listed_value(question, "block_indices", node_child(product, ROLE_LEFT))
               || is_listed_value(question, "block_indices", node_child(product, ROLE_RIGHT)));
}

static Quantity quantity_of(Question *question, const Node *expression);

static Quantity either(Question *question, const Node *first, const Node *second)
{
    Quantity quantity = quantity_of(question, first);
    return quantity ? quantity : quantity_of(question, second);
}

static Quantity quantity_of_binary(Question *question, const Node *binary)
{
    const Node *left = node_child(binary, ROLE_LEFT);
    const Node *right = node_child(binary, ROLE_RIGHT);
    if (str_is(binary->name, "-"))
        return quantity_of(question, right) ? QUANTITY_NONE : quantity_of(question, left);
    if (str_is(binary->name, "*"))
        return is_first_thread_of_block(question, binary) ? QUANTITY_THREAD_INDEX
                                                          : either(question, left, right);
    if (!str_is(binary->name, "+"))
        return QUANTITY_NONE;
    if (adds_thread_to_block(question, left, right) || adds_thread_to_block(question, right, left))
        return QUANTITY_THREAD_INDEX;
    return either(question, left, right);
}

static bool counts_small_tensor(const Question *question, const Node *call)
{
    const Node *object = call_receiver(call);
    while (object && object->kind != NODE_NAME
           && (object->kind != NODE_MEMBER || object->role == ROLE_CALLEE))
        object = object->first_child;
    return object
           && regex_search(NULL, setting_regex(question->settings, "small_tensors"), object->name)
                  == REGEX_MATCH;
}

static Quantity quantity_of_call(Question *question, const Node *call)
{
    Str name = call_name(call);
    if (setting_lists_qualified(question->settings, "global_indices", name))
        return QUANTITY_THREAD_INDEX;
    if (setting_lists_qualified(question->settings, "element_counts", name))
        return counts_small_tensor(question, call) ? QUANTITY_NONE : QUANTITY_ELEMENT_COUNT;
    if (node_is(node_child(call, ROLE_CALLEE), NODE_TYPE) || str_ends_with(name, S("_t")))
        return quantity_of(question, call_argument(call, 0));
    return QUANTITY_NONE;
}

static Quantity quantity_of_name(Question *question, const Node *name)
{
    // A narrow variable has lost the bits already, and is reported itself.
    if (!name->var
        || type_is_narrow_integer(question->settings, variable_type(question->codebase, name->var)))
        return QUANTITY_NONE;
    const Node *value = resolved_value(question->codebase, name);
    Quantity quantity = value == name ? QUANTITY_NONE : quantity_of(question, value);
    bool is_built_in_index =
        quantity == QUANTITY_THREAD_INDEX && !variable_type(question->codebase, name->var).name.len;
    return is_built_in_index ? QUANTITY_NONE : quantity;
}

static Quantity quantity_of(Question *question, const Node *expression)
{
    expression = without_casts(expression);
    if (!expression || question->steps_left-- <= 0)
        return QUANTITY_NONE;
    switch (expression->kind) {
    case NODE_BINARY:
        return quantity_of_binary(question, expression);
    case NODE_CALL:
        return quantity_of_call(question, expression);
    case NODE_NAME:
        return quantity_of_name(question, expression);
    case NODE_CONDITIONAL: {
        // `n < limit ? n : limit` is a minimum.
        const Node *condition = node_child(expression, ROLE_CONDITION);
        if (node_is(condition, NODE_BINARY)
            && either(question, node_child(condition, ROLE_LEFT),
                      node_child(condition, ROLE_RIGHT)))
            return QUANTITY_NONE;
        return either(question, node_child(expression, ROLE_VALUE),
                      node_child(expression, ROLE_ELSE));
    }
    default:
        return QUANTITY_NONE;
    }
}

Quantity expression_quantity(Codebase *codebase, const Yaml *settings, const Node *expression)
{
    Question question = {codebase, settings, MAX_STEPS};
    return quantity_of(&question, expression);
}

static bool names_limit(const Yaml *settings, const Node *node)
{
    if (node->kind != NODE_NAME && node->kind != NODE_MEMBER)
        return false;
    if (str_ends_with(node->name, S("numeric_limits::max")))
        return type_is_narrow_integer(settings, type_resolve(node_child(node, ROLE_TEMPLATE)));
    return setting_lists_qualified(settings, "guards", node->name);
}

static void *new_limit_cache(Codebase *codebase)
{
    return NEW(codebase->arena, Map);
}

static bool tests_limit(Codebase *codebase, const Yaml *settings, const Node *function)
{
    Map *cache = codebase_model(codebase, new_limit_cache);
    bool *answer = map_get_pointer(cache, function);
    if (answer)
        return *answer;
    answer = NEW(codebase->arena, bool);
    FOR_DESCENDANT(node, function)
        *answer |= names_limit(settings, node);
    map_put_pointer(codebase->arena, cache, function, answer);
    return *answer;
}

// The functions of its file that launch it through a macro.
static bool is_guarded_through_macro(Codebase *codebase, const Yaml *settings, const Node *function)
{
    const Node *root = function ? function->tree->root : NULL;
    FOR_DESCENDANT(call, root) {
        const Node *macro =
            call->kind == NODE_CALL ? macro_called_by(codebase, (Site){.node = call}) : NULL;
        if (macro && str_contains_word(node_text(macro), function->name)
            && tests_limit(codebase, settings, node_enclosing(call, NODE_FUNCTION)))
            return true;
    }
    return false;
}

bool size_is_guarded(Codebase *codebase, const Yaml *settings, const Node *node)
{
    const Node *function = node_enclosing(node, NODE_FUNCTION);
    if (tests_limit(codebase, settings, function))
        return true;
    const Var *var = node_var(function);
    for (size_t i = 0; var && i < var->mentions.count && i < MAX_CALLERS; i++) {
        if (tests_limit(codebase, settings, node_enclosing(var->mentions.items[i], NODE_FUNCTION)))
            return true;
    }
    bool is_called = var && var->mentions.count > 0;
    return !is_called && is_guarded_through_macro(codebase, settings, function);
}

static bool is_narrow_arithmetic(Question *question, const Node *expression)
{
    if (question->steps_left-- <= 0)
        return false;
    if (node_is(expression, NODE_BINARY))
        return is_narrow_arithmetic(question, node_child(expression, ROLE_LEFT))
               && is_narrow_arithmetic(question, node_child(expression, ROLE_RIGHT));
    Type type = expression_type(question->codebase, expression);
    if (type.name.len)
        return type_is_narrow_integer(question->settings, type);
    return is_listed_value(question, "block_indices", expression)
           || is_listed_value(question, "block_sizes", expression)
           || is_listed_value(question, "thread_indices", expression);
}

bool is_built_in_index_arithmetic(Codebase *codebase, const Yaml *settings, const Node *expression)
{
    Question question = {codebase, settings, MAX_STEPS};
    return is_narrow_arithmetic(&question, expression);
}
