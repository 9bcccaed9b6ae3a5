// Statements and definitions.
#include "engine/model/python_names.h"
#include "engine/model/tests/evaluator/tensor.h"

enum {
    // Nested loops over ranges share this many rounds, but each gets at least the fewest.
    RANGE_ROUNDS = 32,
    FEWEST_ROUNDS = 2,
    // Past so many steps in one row, as a reference written in loops takes, ranges shrink further.
    LONG_ROW = 30000,
    ENDLESS_ROW = 100000,
    STALE_ROUNDS = 16,
    WHILE_ROUNDS = 8,
};

static void execute_block(Evaluator *ev, const Node *block)
{
    for (const Node *each = block->first_child; each && ev->flow == FLOW_NEXT; each = each->next)
        execute(ev, each);
}

static void execute_expression(Evaluator *ev, const Node *statement)
{
    evaluate(ev, node_child(statement, ROLE_VALUE));
}

// Whether a branch does nothing but give up: it raises, skips or leaves at once.
static bool gives_up(Evaluator *ev, const Node *block)
{
    const Node *last = NULL;
    FOR_CHILD(statement, node_is(block, NODE_BLOCK) ? block : NULL)
        last = statement;
    if (!last || last->kind == NODE_THROW)
        return last != NULL;
    if (last->kind == NODE_ASSERT)
        return node_is_named(node_child(last, ROLE_CONDITION), NODE_CONSTANT, "False");
    const Node *value = node_child(last, ROLE_VALUE);
    if (last->kind == NODE_EXPRESSION && node_is(value, NODE_CALL)) {
        Str name = python_qualified_name(ev->arena, node_child(value, ROLE_CALLEE));
        if (name.len == 0)
            name = node_dotted_name(ev->arena, node_child(value, ROLE_CALLEE));
        LibraryRole role = vocabulary_role(ev->vocabulary, name);
        return role == LIBRARY_SKIP_NOW || role == LIBRARY_FAIL_NOW;
    }
    bool returns_nothing =
        last->kind == NODE_RETURN && (!value || node_is_named(value, NODE_CONSTANT, "None"));
    return last == block->first_child && (returns_nothing || last->kind == NODE_CONTINUE);
}

static void execute_if(Evaluator *ev, const Node *statement)
{
    Value *condition = evaluate(ev, node_child(statement, ROLE_CONDITION));
    const Node *body = node_child(statement, ROLE_BODY);
    const Node *otherwise = node_child(statement, ROLE_ELSE);
    bool is_unknown = value_truth(condition) == TRUTH_UNKNOWN || condition->is_assumed;
    if (is_unknown && gives_up(ev, body)) {
        if (condition->is_negated)
            assert_claim(ev, condition);
        execute(ev, otherwise);
    } else if (is_unknown && gives_up(ev, otherwise)) {
        if (!condition->is_negated)
            assert_claim(ev, condition);
        execute(ev, body);
    } else if (is_unknown && condition->claim && condition->is_negated && !otherwise) {
        // What a test does about a mismatch, such as describing it, is not on its usual way.
        if (can_fail(body))
            assert_claim(ev, condition);
    } else {
        execute(ev, decide(ev, condition) ? body : otherwise);
    }
}

ValueVec loop_items(Evaluator *ev, Value *iterable)
{
    ValueVec items;
    value_items(&items, ev, iterable);
    size_t rounds = ev->loop_weight ? RANGE_ROUNDS / ev->loop_weight : 0;
    if (rounds < FEWEST_ROUNDS)
        rounds = FEWEST_ROUNDS;
    size_t spent = ev->steps_before_row - ev->steps_left;
    if (spent > LONG_ROW)
        rounds = FEWEST_ROUNDS;
    if (spent > ENDLESS_ROW || ev->budget - ev->steps_left > ev->budget / 4)
        rounds = 1;
    if (!iterable->is_range || items.count <= rounds)
        return items;
    // The first rounds and the last: ends are where tests put their special cases.
    ValueVec sample = {0};
    for (size_t i = 0; i < rounds; i++)
        VEC_PUSH(ev->arena, &sample, i > 0 && i + 1 == rounds ? VEC_LAST(items) : items.items[i]);
    return sample;
}

// False if the loop is over.
static bool run_round(Evaluator *ev, const Node *loop)
{
    execute(ev, node_child(loop, ROLE_BODY));
    bool goes_on = ev->flow == FLOW_NEXT || ev->flow == FLOW_CONTINUE;
    if (goes_on || ev->flow == FLOW_BREAK)
        ev->flow = FLOW_NEXT;
    return goes_on;
}

// How many rounds in a row may teach nothing new before a loop is left.
static size_t patience(const Evaluator *ev)
{
    size_t spent = ev->budget - ev->steps_left;
    if (spent > ev->budget / 2)
        return 1;
    return spent > ENDLESS_ROW ? STALE_ROUNDS : SIZE_MAX;
}

static void execute_for(Evaluator *ev, const Node *loop)
{
    ValueVec items = loop_items(ev, evaluate(ev, node_child(loop, ROLE_VALUE)));
    size_t weight = ev->loop_weight;
    ev->loop_weight = items.count ? weight * items.count : weight;
    bool goes_on = true;
    size_t stale = 0;
    // Neighbours in a long product differ in its last factor only.
    size_t stride = items.count > RANGE_ROUNDS && !ev->scope->bindings ? SCATTERING_STRIDE : 1;
    for (size_t i = 0; i < items.count && goes_on && stale < patience(ev); i++) {
        size_t novelty = recorded_novelty(ev->recorder);
        assign(ev, node_child(loop, ROLE_TARGET), items.items[i * stride % items.count]);
        goes_on = run_round(ev, loop);
        stale = novelty == recorded_novelty(ev->recorder) ? stale + 1 : 0;
    }
    ev->loop_weight = weight;
    if (goes_on)
        execute(ev, node_child(loop, ROLE_ELSE));
}

static void execute_while(Evaluator *ev, const Node *loop)
{
    for (unsigned round = 0; round < WHILE_ROUNDS; round++) {
        Truth truth = value_truth(evaluate(ev, node_child(loop, ROLE_CONDITION)));
        if (truth == TRUTH_NO || !run_round(ev, loop) || truth == TRUTH_UNKNOWN)
            return;
    }
}

// It catches a failed assertion and at most says so.
static bool swallows_mismatch(Evaluator *ev, const Node *handler)
{
    const Node *type = node_child(handler, ROLE_TYPE);
    if (!handler || (type && !setting_lists(ev->settings, "mismatch_errors", type->name)))
        return false;
    FOR_CHILD(statement, node_child(handler, ROLE_BODY)) {
        Str called = call_name(node_child(statement, ROLE_VALUE));
        if (statement->kind != NODE_EMPTY && statement->kind != NODE_CONTINUE
            && !(statement->kind == NODE_EXPRESSION
                 && setting_lists(ev->settings, "remarks", called)))
            return false;
    }
    return true;
}

static void execute_try(Evaluator *ev, const Node *statement)
{
    const Node *handler = node_child(statement, ROLE_HANDLER);
    Modes before = ev->modes;
    ev->modes.expects_missing_key =
        node_is_named(node_child(handler, ROLE_TYPE), NODE_NAME, "KeyError");
    ev->modes.ignores_mismatch |= swallows_mismatch(ev, handler);
    execute(ev, node_child(statement, ROLE_BODY));
    ev->modes.ignores_mismatch = before.ignores_mismatch;
    ev->modes.expects_missing_key = before.expects_missing_key;
    if (ev->flow == FLOW_RAISE && handler) {
        ev->flow = FLOW_NEXT;
        execute(ev, node_child(handler, ROLE_BODY));
    } else {
        execute(ev, node_child(statement, ROLE_ELSE));
    }
    Flow flow = ev->flow;
    if (flow == FLOW_HALT)
        return;
    ev->flow = FLOW_NEXT;
    execute(ev, node_child(statement, ROLE_FINALLY));
    if (ev->flow == FLOW_NEXT)
        ev->flow = flow;
}

static void enter_context(Evaluator *ev, const Value *context)
{
    LibraryRole role = value_role(ev, context);
    if (context->kind == VALUE_DEVICE)
        ev->modes.default_place = value_place(ev, context);
    ev->modes.is_backend_enabled |= role == LIBRARY_DEVICE_SCOPE;
    ev->modes.expects_error |= role == LIBRARY_EXPECT_ERROR;
    if (role == LIBRARY_AUTOCAST) {
        const Value *dtype = argument(context->arguments, 1, "dtype");
        ev->modes.autocast = value_is(dtype, VALUE_DTYPE) ? dtype->dtype : DTYPE_BFLOAT16;
    }
}

Value *enter_generator(Evaluator *ev, Value *value)
{
    if (!value->is_generator || value->items.count == 0)
        return value;
    ev->modes = value->scope->modes_at_yield;
    return value->items.items[0];
}

// NULL if the object has none. All that it takes beyond itself is None: no error has occurred.
static Value *call_own_method(Evaluator *ev, const Node *node, Value *object, Str name)
{
    Value *method = object->kind == VALUE_OBJECT ? find_member(ev, node, object, name) : NULL;
    Value *nothing[] = {ev->none, ev->none, ev->none};
    Arguments arguments = {.node = node,
                           .positional = {nothing, COUNT_OF(nothing), COUNT_OF(nothing)}};
    return method ? call_value(ev, method, &arguments) : NULL;
}

static void execute_with(Evaluator *ev, const Node *statement)
{
    ValueVec objects = {0};
    Modes modes = ev->modes;
    FOR_ROLE(item, statement, ROLE_ITEM) {
        Value *context = evaluate(ev, node_child(item, ROLE_VALUE));
        enter_context(ev, context);
        Value *entered = call_own_method(ev, item, context, S("__enter__"));
        if (entered)
            VEC_PUSH(ev->arena, &objects, context);
        assign(ev, node_child(item, ROLE_TARGET), entered ? entered : enter_generator(ev, context));
    }
    execute(ev, node_child(statement, ROLE_BODY));
    for (size_t i = objects.count; i > 0 && ev->flow == FLOW_NEXT; i--)
        call_own_method(ev, statement, objects.items[i - 1], S("__exit__"));
    if (ev->flow == FLOW_RAISE && ev->modes.expects_error)
        ev->flow = FLOW_NEXT;
    ev->modes = modes;
}

static bool pattern_matches(Evaluator *ev, const Node *pattern, Value *subject)
{
    if (!pattern)
        return true;
    if (pattern->kind == NODE_NAME) {
        assign(ev, pattern, subject);
        return true;
    }
    if (node_is_named(pattern, NODE_BINARY, "|"))
        return pattern_matches(ev, node_child(pattern, ROLE_LEFT), subject)
               || pattern_matches(ev, node_child(pattern, ROLE_RIGHT), subject);
    Truth equal = values_equal(ev, subject, evaluate(ev, pattern));
    return decide(ev, value_from_truth(ev, equal, pattern));
}

static void execute_match(Evaluator *ev, const Node *statement)
{
    Value *subject = evaluate(ev, node_child(statement, ROLE_VALUE));
    FOR_CHILD(arm, node_child(statement, ROLE_BODY)) {
        const Node *guard = node_child(arm, ROLE_CONDITION);
        if (pattern_matches(ev, node_child(arm, ROLE_VALUE), subject)
            && (!guard || decide(ev, evaluate(ev, guard)))) {
            execute(ev, node_child(arm, ROLE_BODY));
            return;
        }
    }
}

static void execute_return(Evaluator *ev, const Node *statement)
{
    const Node *value = node_child(statement, ROLE_VALUE);
    ev->scope->result = value ? evaluate(ev, value) : ev->none;
    if (ev->flow == FLOW_NEXT)
        ev->flow = FLOW_RETURN;
}

static void execute_raise(Evaluator *ev, const Node *statement)
{
    const Node *error = node_child(statement, ROLE_VALUE);
    if (node_is(error, NODE_CALL))
        error = node_child(error, ROLE_CALLEE);
    bool skips = value_role(ev, evaluate(ev, error)) == LIBRARY_SKIP_NOW;
    if (ev->flow != FLOW_NEXT)
        return;
    ev->flow = skips ? FLOW_SKIP : FLOW_RAISE;
    ev->raised_at = site_here(ev, statement);
}

static void assert_condition(Evaluator *ev, const Node *condition)
{
    if (node_is_named(condition, NODE_BINARY, "and")) {
        assert_condition(ev, node_child(condition, ROLE_LEFT));
        assert_condition(ev, node_child(condition, ROLE_RIGHT));
        return;
    }
    Value *value = evaluate(ev, condition);
    if (!value->is_negated)
        assert_claim(ev, value);
}

static void execute_assert(Evaluator *ev, const Node *statement)
{
    assert_condition(ev, node_child(statement, ROLE_CONDITION));
}

static void execute_jump(Evaluator *ev, const Node *statement)
{
    ev->flow = statement->kind == NODE_BREAK ? FLOW_BREAK : FLOW_CONTINUE;
}

static void execute_global(Evaluator *ev, const Node *statement)
{
    FOR_CHILD(name, statement) {
        if (spend(ev, ev->scope->outer_names.count))
            strvec_add_once(ev->arena, &ev->scope->outer_names, name->name);
    }
}

static void execute_import(Evaluator *ev, const Node *statement)
{
    FOR_ROLE(item, statement, ROLE_ITEM) {
        Value *import = value_new(ev, VALUE_IMPORT);
        import->site = site_here(ev, item);
        bind_name(ev, import_bound_name(item), import);
    }
}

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

static void execute_function(Evaluator *ev, const Node *definition)
{
    bind_name(ev, definition->name, define_function(ev, definition));
}

static void execute_class(Evaluator *ev, const Node *definition)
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

static void execute_unknown(Evaluator *ev, const Node *statement)
{
    note_obstacle(ev, OBSTACLE_SYNTAX, statement);
    record_escape(ev->recorder, obstacle_at(ev, OBSTACLE_SYNTAX, statement));
}

static void (*const executors[NODE_KIND_COUNT])(Evaluator *, const Node *) = {
    [NODE_UNKNOWN] = execute_unknown,
    [NODE_BLOCK] = execute_block,
    [NODE_EXPRESSION] = execute_expression,
    [NODE_IF] = execute_if,
    [NODE_FOR_EACH] = execute_for,
    [NODE_WHILE] = execute_while,
    [NODE_SWITCH] = execute_match,
    [NODE_TRY] = execute_try,
    [NODE_WITH] = execute_with,
    [NODE_RETURN] = execute_return,
    [NODE_THROW] = execute_raise,
    [NODE_ASSERT] = execute_assert,
    [NODE_BREAK] = execute_jump,
    [NODE_CONTINUE] = execute_jump,
    [NODE_GLOBAL] = execute_global,
    [NODE_IMPORT] = execute_import,
    [NODE_FUNCTION] = execute_function,
    [NODE_CLASS] = execute_class,
};

void execute(Evaluator *ev, const Node *statement)
{
    if (!statement || ev->flow != FLOW_NEXT || !executors[statement->kind] || !enter(ev, statement))
        return;
    executors[statement->kind](ev, statement);
    leave(ev);
}
