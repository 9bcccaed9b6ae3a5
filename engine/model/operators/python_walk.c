#include "engine/model/operators/python_walk.h"

#include "engine/model/operators/python_helpers.h"

enum {
    DEEPEST_CALL = 8,
    MOST_VISITS = 4000000,
};

// How a piece of code certainly ends.
typedef enum {
    GOES_ON,
    GOES_ON_UNSEEN, // whether the rest runs for these values is hidden
    LEAVES,
} Ending;

static Ending visit(Walk *walk, Frame frame, const Node *node);

static Site site_of(Frame frame, const Node *node)
{
    return (Site){frame.here.site.path, node};
}

Frame frame_through(const Walk *walk, Frame frame, const Node *step)
{
    frame.route.capacity = frame.route.count; // so that the caller's route is copied, not changed
    VEC_PUSH(walk->codebase->arena, &frame.route, step);
    return frame;
}

Site frame_decorated_by(const Walk *walk, Frame frame, const Node *call)
{
    if (call->role == ROLE_DECORATOR)
        return site_of(frame, call->parent);
    const Node *argument = call->role == ROLE_CALLEE ? call_argument(call->parent, 0) : NULL;
    return constant_substitute(walk->codebase, constant_beside(frame.here, argument)).site;
}

// What `*rest` takes; no node if that is unknown.
static Constant remaining_arguments(const PythonArguments *arguments, size_t position)
{
    static const Constant nothing[1];
    ConstantVec given = arguments->positional;
    if (arguments->unspread.site.node)
        return (Constant){0};
    if (position >= given.count)
        return (Constant){arguments->call.site, NULL, nothing, 0};
    return (Constant){arguments->call.site, NULL, given.items + position, given.count - position};
}

static const Binding *bind_parameters(const Walk *walk, const PythonArguments *arguments,
                                      Site helper)
{
    // A nested helper sees the variables around it.
    const Binding *bindings = node_function(helper.node) ? arguments->callee.bindings : NULL;
    size_t position = 0;
    FOR_ROLE(parameter, helper.node, ROLE_PARAMETER) {
        if (node_has(parameter, FLAG_KEYWORDS))
            continue;
        Str name = parameter->name;
        size_t own = node_has(parameter, FLAG_KEYWORD_ONLY) ? SIZE_MAX : position++;
        Constant value = python_argument(arguments, own, (StrVec){&name, 1});
        if (node_has(parameter, FLAG_VARIADIC))
            value = remaining_arguments(arguments, own);
        else if (!value.site.node)
            value = (Constant){{helper.path, node_child(parameter, ROLE_VALUE)}};
        if (value.site.node)
            bindings = constant_bind(walk->codebase, bindings, parameter, value);
    }
    return bindings;
}

static void visit_body(Walk *walk, Frame frame, const Node *function)
{
    frame.is_overriding |= setting_lists(walk->backend->overriding_functions, "", function->name);
    visit(walk, frame, node_child(function, ROLE_BODY));
}

static void call_helper(Walk *walk, Frame frame, const Node *call, const Helper *named)
{
    if (frame.route.count >= DEEPEST_CALL)
        return;
    PythonArguments arguments = python_arguments(walk->codebase, constant_beside(frame.here, call));
    const Helper *behind_alias = helper_named(walk, arguments.callee.site);
    Site helper = behind_alias ? behind_alias->site : named->site;
    if (node_is(arguments.callee.site.node, NODE_LAMBDA))
        helper = arguments.callee.site;
    Frame inner = frame_through(walk, frame, call);
    inner.decorated = frame_decorated_by(walk, frame, call);
    if (call->kind != NODE_CALL)
        VEC_PUSH(walk->codebase->arena, &arguments.positional, (Constant){inner.decorated});
    inner.here = (Constant){helper, bind_parameters(walk, &arguments, helper)};
    if (helper.node->kind == NODE_FUNCTION || helper.node->kind == NODE_LAMBDA) {
        visit_body(walk, inner, helper.node);
        return;
    }
    // An alias that could not be followed is met as the value that it holds.
    FOR_DESCENDANT(node, helper.node)
        walk->take(walk, inner, node);
}

static bool runs_only_when_called(const Walk *walk, const Node *node)
{
    const Helper *helper = helper_defined_by(walk, node);
    return helper && helper->is_called;
}

static void visit_function(Walk *walk, Frame frame, const Node *function)
{
    FOR_ROLE(decorator, function, ROLE_DECORATOR)
        visit(walk, frame, decorator);
    if (runs_only_when_called(walk, function))
        return;
    if (frame.decorated.node)
        frame.here.bindings =
            constant_bind(walk->codebase, frame.here.bindings, node_child(function, ROLE_PARAMETER),
                          (Constant){frame.decorated});
    visit_body(walk, frame, function);
}

static Frame frame_for_row(const Walk *walk, Frame frame, const Node *target, const Row *row)
{
    FOR_EACH(step, row->route)
        frame = frame_through(walk, frame, *step);
    frame.here.bindings = constant_bind(walk->codebase, frame.here.bindings, target, row->value);
    return frame;
}

// A table that is not wholly known gets one more round with its variables unknown.
static void visit_loop(Walk *walk, Frame frame, const Node *loop)
{
    const Node *body = node_child(loop, ROLE_BODY);
    Constant table = constant_beside(frame.here, node_child(loop, ROLE_VALUE));
    ConstantVec items = {0};
    bool is_complete = constant_items(&items, walk->codebase, table);
    RowVec rows = {0};
    FOR_EACH(item, items)
        VEC_PUSH(walk->codebase->arena, &rows, (Row){*item});
    if (walk->amend_rows)
        is_complete = walk->amend_rows(&rows, walk, table, is_complete);
    FOR_EACH(row, rows)
        visit(walk, frame_for_row(walk, frame, node_child(loop, ROLE_TARGET), row), body);
    if (!is_complete)
        visit(walk, frame, body);
}

static void visit_comprehension(Walk *walk, Frame frame, const Node *comprehension)
{
    ConstantVec rounds = {0};
    if (!constant_items(&rounds, walk->codebase, constant_beside(frame.here, comprehension)))
        visit(walk, frame, node_child(comprehension, ROLE_VALUE));
    FOR_EACH(round, rounds) {
        frame.here = *round;
        visit(walk, frame, round->site.node);
    }
}

static ConstantTruth truth_of(const Walk *walk, Frame frame, const Node *choice)
{
    Constant condition = constant_beside(frame.here, node_child(choice, ROLE_CONDITION));
    return frame.here.bindings ? constant_truth(walk->codebase, condition) : TRUTH_EITHER;
}

// A function that is assigned anew is as a rule only wrapped, and so stays what it was.
static bool holds_plain_value(const Walk *walk, Constant name)
{
    Constant value = constant_substitute(walk->codebase, name);
    Str text;
    return value.site.node != name.site.node
           && (node_is(value.site.node, NODE_CONSTANT)
               || constant_string(&text, walk->codebase, value));
}

// The bindings once `code` has assigned to parameters or loop variables. What it may or may not
// assign becomes unknown.
static const Binding *bindings_after(Walk *walk, Frame frame, const Node *code, bool is_certain)
{
    if (!code || !frame.here.bindings || code->kind == NODE_FUNCTION
        || ++walk->visits > MOST_VISITS)
        return frame.here.bindings;
    if (code->kind == NODE_ASSIGN) {
        const Node *target = node_child(code, ROLE_TARGET);
        if (!node_var(target) || !holds_plain_value(walk, constant_beside(frame.here, target)))
            return frame.here.bindings;
        Constant value = {site_of(frame, target)};
        if (is_certain && str_is(code->name, "="))
            value = constant_beside(frame.here, node_child(code, ROLE_VALUE));
        return constant_bind(walk->codebase, frame.here.bindings, target, value);
    }
    ConstantTruth truth = code->kind == NODE_IF ? truth_of(walk, frame, code) : TRUTH_EITHER;
    if (truth == TRUTH_YES || truth == TRUTH_NO)
        return bindings_after(
            walk, frame, node_child(code, truth == TRUTH_YES ? ROLE_BODY : ROLE_ELSE), is_certain);
    is_certain &= code->kind == NODE_BLOCK || code->kind == NODE_EXPRESSION;
    FOR_CHILD(child, code)
        frame.here.bindings = bindings_after(walk, frame, child, is_certain);
    return frame.here.bindings;
}

static Ending visit_choice(Walk *walk, Frame frame, const Node *choice)
{
    const Node *condition = node_child(choice, ROLE_CONDITION);
    const Node *body = node_child(choice, ROLE_BODY);
    const Node *otherwise = node_child(choice, ROLE_ELSE);
    ConstantTruth truth = truth_of(walk, frame, choice);
    if (truth == TRUTH_YES || truth == TRUTH_NO)
        return visit(walk, frame, truth == TRUTH_YES ? body : otherwise);
    visit(walk, frame, condition);
    if (truth == TRUTH_HIDDEN)
        frame.here.bindings = NULL;
    Ending first = visit(walk, frame, body);
    Ending second = visit(walk, frame, otherwise);
    if (first == GOES_ON_UNSEEN || second == GOES_ON_UNSEEN)
        return GOES_ON_UNSEEN;
    return truth == TRUTH_HIDDEN && (first == LEAVES || second == LEAVES) ? GOES_ON_UNSEEN
                                                                          : GOES_ON;
}

static Ending visit_block(Walk *walk, Frame frame, const Node *block)
{
    Ending ending = GOES_ON;
    FOR_CHILD(statement, block) {
        Ending own = visit(walk, frame, statement);
        if (own == LEAVES)
            return LEAVES;
        frame.here.bindings = bindings_after(walk, frame, statement, true);
        if (own == GOES_ON_UNSEEN) {
            frame.here.bindings = NULL;
            ending = own;
        }
    }
    return ending;
}

static Ending visit(Walk *walk, Frame frame, const Node *node)
{
    if (!node || ++walk->visits > MOST_VISITS)
        return GOES_ON;
    if (node->kind == NODE_FUNCTION) {
        visit_function(walk, frame, node);
        return GOES_ON;
    }
    if (runs_only_when_called(walk, node) || walk->take(walk, frame, node))
        return GOES_ON;
    if (node->kind == NODE_IF)
        return visit_choice(walk, frame, node);
    if (node->kind == NODE_BLOCK)
        return visit_block(walk, frame, node);
    const Helper *helper = helper_called(walk, site_of(frame, node));
    if (helper) {
        call_helper(walk, frame, node, helper);
    } else if (node->kind == NODE_FOR_EACH && leads_to_goal(walk, site_of(frame, node))) {
        visit_loop(walk, frame, node);
    } else if (node->kind == NODE_COMPREHENSION
               && leads_to_goal(walk, site_of(frame, node_child(node, ROLE_VALUE)))) {
        visit_comprehension(walk, frame, node);
    } else {
        FOR_CHILD(child, node)
            visit(walk, frame, child);
    }
    return node->kind == NODE_RETURN || node->kind == NODE_CONTINUE ? LEAVES : GOES_ON;
}

bool walk_run(Walk *walk)
{
    walk->paths.capacity = walk->paths.count;
    if (!walk->backend->has_tables)
        find_helpers(walk);
    FOR_EACH(path, walk->paths) {
        const Tree *tree = codebase_tree(walk->codebase, *path);
        visit(walk, (Frame){.here = {{*path}}}, tree ? tree->root : NULL);
    }
    return walk->visits <= MOST_VISITS;
}
