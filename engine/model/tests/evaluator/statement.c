// Statements.
#include "engine/model/python/names.h"
#include "engine/model/tests/evaluator/tensor.h"

static void execute_block(Evaluator *ev, const Node *block)
{
    for (const Node *each = block->first_child; each && ev->flow == FLOW_NEXT; each = each->next)
        execute(ev, each);
}

// These run nothing until something walks through them.
static bool is_lazy(const Node *value)
{
    const Node *callee = node_child(value, ROLE_CALLEE);
    bool is_builtin_map = node_is_named(callee, NODE_NAME, "map") && !callee->var;
    return is_builtin_map || node_is_named(value, NODE_COMPREHENSION, "generator");
}

static void execute_expression(Evaluator *ev, const Node *statement)
{
    const Node *value = node_child(statement, ROLE_VALUE);
    if (!is_lazy(value))
        evaluate(ev, value);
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

// Later code can tell that the end of this block was reached: it jumps, or raises a flag.
static bool signals_success(const Node *block)
{
    FOR_CHILD(statement, block) {
        if (statement->kind == NODE_RETURN || statement->kind == NODE_BREAK)
            return true;
        if (node_is_named(node_child(node_child(statement, ROLE_VALUE), ROLE_VALUE), NODE_CONSTANT,
                          "True"))
            return true;
    }
    return false;
}

static void execute_try(Evaluator *ev, const Node *statement)
{
    const Node *handler = node_child(statement, ROLE_HANDLER);
    Modes before = ev->modes;
    ev->modes.expects_missing_key =
        node_is_named(node_child(handler, ROLE_TYPE), NODE_NAME, "KeyError");
    ev->modes.ignores_mismatch |= swallows_mismatch(ev, handler)
                                  && !signals_success(node_child(statement, ROLE_BODY))
                                  && !signals_success(node_child(statement, ROLE_ELSE));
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

static void enter_autocast(Evaluator *ev, const Arguments *options)
{
    const Value *enabled = options ? argument(options, BY_KEYWORD, "enabled") : NULL;
    ev->modes.is_autocast = !enabled || value_truth(enabled) != TRUTH_NO;
    ev->modes.autocast_dtype = value_to_dtype(ev, options ? argument(options, 1, "dtype") : NULL);
}

static bool has_arguments(const Value *call)
{
    const Arguments *given = call->arguments;
    return given && (given->positional.count || given->keywords.entries.count);
}

void enter_context(Evaluator *ev, const Value *context, LibraryRole role)
{
    if (context->kind == VALUE_DEVICE)
        ev->modes.default_place = value_place(ev, context);
    ev->modes.is_backend_enabled |= role == LIBRARY_DEVICE_SCOPE;
    ev->modes.expects_error |= role == LIBRARY_EXPECT_ERROR;
    // `inference_mode(False)` is as good as `enable_grad()`.
    if (role == LIBRARY_NO_GRADIENT || role == LIBRARY_WITH_GRADIENT)
        ev->modes.has_no_gradient = role == LIBRARY_NO_GRADIENT && !has_arguments(context);
    if (role == LIBRARY_AUTOCAST)
        enter_autocast(ev, context->arguments);
    if (role == LIBRARY_SUPPRESS && context->arguments) {
        FOR_EACH(error, context->arguments->positional)
            ev->modes.ignores_mismatch |=
                setting_lists(ev->settings, "mismatch_errors", (*error)->text);
    }
}

Value *enter_generator(Evaluator *ev, Value *value)
{
    if (!value->is_generator || value->items.count == 0)
        return value;
    ev->modes = value->scope->modes_at_yield;
    return value->items.items[0];
}

void leave_generator(Evaluator *ev, const Value *value)
{
    if (!value->is_generator || ev->flow != FLOW_NEXT)
        return;
    Scope *caller = ev->scope;
    ev->scope = value->scope;
    for (const Node *node = value->scope->latest_yield; node && node->kind != NODE_FUNCTION;
         node = node_parent(node)) {
        if (node->kind == NODE_TRY)
            execute(ev, node_child(node, ROLE_FINALLY));
        for (const Node *later = node->next; later && node_is(node_parent(node), NODE_BLOCK);
             later = later->next)
            execute(ev, later);
    }
    ev->scope = caller;
    if (ev->flow != FLOW_HALT)
        ev->flow = FLOW_NEXT;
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
    ValueVec contexts = {0};
    Modes modes = ev->modes;
    FOR_ROLE(item, statement, ROLE_ITEM) {
        const Node *spelling = node_child(item, ROLE_VALUE);
        Value *context = evaluate(ev, spelling);
        // A back end has its own versions of the library's contexts, under the same names.
        LibraryRole role = value_role(ev, context);
        if (!role && !context->is_generator)
            role = vocabulary_role(ev->vocabulary, call_name(spelling));
        enter_context(ev, context, role);
        Value *entered = call_own_method(ev, item, context, S("__enter__"));
        VEC_PUSH(ev->arena, &contexts, context);
        assign(ev, node_child(item, ROLE_TARGET), entered ? entered : enter_generator(ev, context));
    }
    execute(ev, node_child(statement, ROLE_BODY));
    for (size_t i = contexts.count; i > 0 && ev->flow == FLOW_NEXT; i--) {
        call_own_method(ev, statement, contexts.items[i - 1], S("__exit__"));
        leave_generator(ev, contexts.items[i - 1]);
    }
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
