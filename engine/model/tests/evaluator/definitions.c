// Definitions of functions and classes, with their decorators.
#include "engine/model/tests/evaluator/tensor.h"

// A decorator from a library, or one that gives no function back, only leaves its mark.
static Value *decorate(Evaluator *ev, const Node *decorator, Value *target)
{
    Value *mark = evaluate(ev, decorator);
    Arguments arguments = arguments_of(ev, decorator, target, NULL);
    Value *result = mark->is_product ? target : call_value(ev, mark, &arguments);
    if (result->kind != target->kind)
        return target;
    if (result->site.node == target->site.node)
        return result;
    Value *wrapper = value_copy(ev, result);
    wrapper->inner = target->inner ? target->inner : target;
    FOR_EACH(inherited, target->items)
        list_add(ev, wrapper, *inherited);
    return wrapper;
}

static Value *apply_decorators(Evaluator *ev, const Node *definition, Value *value)
{
    NodeVec decorators = {0};
    FOR_ROLE(decorator, definition, ROLE_DECORATOR)
        VEC_PUSH(ev->arena, &decorators, decorator);
    for (size_t i = decorators.count; i > 0 && !value->is_product; i--)
        value = decorate(ev, decorators.items[i - 1], value);
    return value;
}

static Value *new_definition(Evaluator *ev, ValueKind kind, const Node *definition)
{
    Value *value = value_text(ev, kind, definition->name);
    value->site = site_here(ev, definition);
    value->scope = ev->scope;
    value->is_product =
        ev->scope->bindings && !ev->scope->outer && is_code_under_test(ev, value->site);
    return value;
}

Value *define_function(Evaluator *ev, const Node *definition)
{
    Value *function = new_definition(ev, VALUE_FUNCTION, definition);
    // Defaults are taken now: `lambda x, op=op: op(x)` in a loop relies on it.
    FOR_ROLE(parameter, function->is_product ? NULL : definition, ROLE_PARAMETER) {
        const Node *initial = node_child(parameter, ROLE_VALUE);
        VEC_PUSH(ev->arena, &function->keys, initial ? evaluate(ev, initial) : NULL);
    }
    return apply_decorators(ev, definition, function);
}

void execute_function(Evaluator *ev, const Node *definition)
{
    bind_name(ev, definition->name, define_function(ev, definition));
}

void execute_class(Evaluator *ev, const Node *definition)
{
    Value *class = new_definition(ev, VALUE_CLASS, definition);
    class->scope = scope_new(ev, ev->scope);
    if (!class->is_product) {
        class->scope->bindings = block_bindings(ev->codebase, node_child(definition, ROLE_BODY));
        class->scope->function = class;
        FOR_ROLE(base, definition, ROLE_BASE)
            VEC_PUSH(ev->arena, &class->keys, evaluate(ev, base));
        if (class->keys.count && value_role(ev, VEC_LAST(class->keys)) == LIBRARY_ENUMERATION)
            make_enumeration(ev, class);
    }
    bind_name(ev, definition->name, apply_decorators(ev, definition, class));
}
