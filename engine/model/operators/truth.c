// Decides the conditions that differ from row to row of a table, or from call to call of a helper.
#include "engine/model/operators/evaluator.h"
#include "engine/model/operators/layout.h"
#include "engine/model/python/module.h"
#include "engine/model/python/names.h"

static ConstantTruth truth_from(bool holds)
{
    return holds ? TRUTH_YES : TRUTH_NO;
}

static ConstantTruth opposite(ConstantTruth truth)
{
    if (truth == TRUTH_YES || truth == TRUTH_NO)
        return truth_from(truth == TRUTH_NO);
    return truth;
}

// A flag of a module is not followed, since anyone may set it.
static Constant operand(Evaluator *evaluator, Constant parent, const Node *node)
{
    const Var *var = node_var(node);
    if (var && node_function(var->declaration) && python_binding_count(var) == 1
        && python_assigned_value(var->declaration))
        node = python_assigned_value(var->declaration);
    return evaluator_follow(evaluator, constant_beside(parent, node), false);
}

static bool asks_for_existence(const Evaluator *evaluator, const Node *node)
{
    const Yaml *settings = layout_of(evaluator->codebase)->settings;
    return node_is(node, NODE_CALL)
           && setting_lists(settings, "python.existence_tests", call_name(node));
}

// What is left of a condition that could not be decided.
static ConstantTruth undecided(const Evaluator *evaluator, Constant value)
{
    FOR_DESCENDANT(node, value.bindings ? value.site.node : NULL) {
        if (asks_for_existence(evaluator, node))
            return TRUTH_HIDDEN;
    }
    return TRUTH_EITHER;
}

// `hasattr(module, name)`, or `getattr(module, name, None)`.
static ConstantTruth module_has(Evaluator *evaluator, Constant call)
{
    Codebase *codebase = evaluator->codebase;
    const Node *node = call.site.node;
    Site owner = operand(evaluator, call, call_argument(node, 0)).site;
    PythonTarget module = python_resolve(codebase, owner.path, owner.node);
    Str name;
    if (module.found != PYTHON_MODULE
        || !evaluator_string(&name, evaluator, constant_beside(call, call_argument(node, 1))))
        return undecided(evaluator, call);
    PythonFound found = python_resolve_in_module(codebase, module.site.path, name).found;
    const Node *fallback = call_argument(node, 2);
    if (found == PYTHON_UNKNOWN || (fallback && !node_is_named(fallback, NODE_CONSTANT, "None")))
        return undecided(evaluator, call);
    return truth_from(found != PYTHON_MISSING);
}

static ConstantTruth has_value(Evaluator *evaluator, Constant value)
{
    const Node *node = value.site.node;
    if (node_is(node, NODE_CONSTANT))
        return truth_from(!str_is(node->name, "None"));
    if (node_is(node, NODE_STRING) || node_is(node, NODE_LAMBDA) || node_is(node, NODE_FUNCTION))
        return TRUTH_YES;
    if (str_is(call_name(node), "getattr"))
        return module_has(evaluator, value);
    PythonTarget target = python_resolve(evaluator->codebase, value.site.path, node);
    bool is_function = target.found == PYTHON_DEFINED && node_is(target.site.node, NODE_FUNCTION);
    return is_function ? TRUTH_YES : undecided(evaluator, value);
}

static ConstantTruth is_among(Evaluator *evaluator, Str wanted, ConstantVec candidates)
{
    ConstantTruth truth = TRUTH_NO;
    FOR_EACH(candidate, candidates) {
        Str text;
        if (!node_is(candidate->site.node, NODE_STRING)
            || !evaluator_string(&text, evaluator, *candidate))
            truth = TRUTH_EITHER;
        else if (str_eq(text, wanted))
            return TRUTH_YES;
    }
    return truth;
}

// Whether the left side is, equals or is in the right side.
static ConstantTruth sides_match(Evaluator *evaluator, Constant whole)
{
    const Node *node = whole.site.node;
    Constant left = operand(evaluator, whole, node_child(node, ROLE_LEFT));
    Constant right = operand(evaluator, whole, node_child(node, ROLE_RIGHT));
    if (node_is_named(right.site.node, NODE_CONSTANT, "None"))
        return opposite(has_value(evaluator, left));
    Str text;
    if (!node_is(left.site.node, NODE_STRING) || !evaluator_string(&text, evaluator, left))
        return undecided(evaluator, whole);
    if (!str_ends_with(node->name, S("in")))
        return is_among(evaluator, text, (ConstantVec){&right, 1});
    ConstantVec items = {0};
    // An empty collection is there to be filled at run time.
    bool is_known = evaluator_items(evaluator, &items, right) && items.count;
    return is_known ? is_among(evaluator, text, items) : undecided(evaluator, whole);
}

// `deciding` is the value of one side that settles the whole: no for `and`, yes for `or`.
static ConstantTruth joined(Evaluator *evaluator, Constant whole, ConstantTruth deciding)
{
    ConstantTruth result = opposite(deciding);
    FOR_CHILD(side, whole.site.node) {
        ConstantTruth truth = evaluator_truth(evaluator, constant_beside(whole, side));
        if (truth == deciding)
            return deciding;
        if (truth != opposite(deciding) && result != TRUTH_HIDDEN)
            result = truth;
    }
    return result;
}

static ConstantTruth binary_truth(Evaluator *evaluator, Constant whole)
{
    Str sign = whole.site.node->name;
    if (str_is(sign, "and") || str_is(sign, "or"))
        return joined(evaluator, whole, truth_from(str_is(sign, "or")));
    if (str_is(sign, "is") || str_is(sign, "==") || str_is(sign, "in"))
        return sides_match(evaluator, whole);
    if (str_is(sign, "is not") || str_is(sign, "!=") || str_is(sign, "not in"))
        return opposite(sides_match(evaluator, whole));
    return undecided(evaluator, whole);
}

static ConstantTruth call_truth(Evaluator *evaluator, Constant call)
{
    const Node *node = call.site.node;
    Str name = call_name(node);
    if (str_is(name, "hasattr") || str_is(name, "getattr"))
        return module_has(evaluator, call);
    Constant receiver = operand(evaluator, call, call_receiver(node));
    Str text;
    Str part;
    if (!str_contains_word(S("startswith endswith"), name)
        || !node_is(receiver.site.node, NODE_STRING)
        || !evaluator_string(&text, evaluator, receiver)
        || !evaluator_string(&part, evaluator, constant_beside(call, call_argument(node, 0))))
        return undecided(evaluator, call);
    return truth_from(str_is(name, "endswith") ? str_ends_with(text, part)
                                               : str_starts_with(text, part));
}

static ConstantTruth resolved_truth(Evaluator *evaluator, Constant value)
{
    const Node *node = value.site.node;
    double number = 0;
    if (value.parts || !node)
        return value.parts ? truth_from(value.part_count > 0) : TRUTH_EITHER;
    if (node_number(&number, node))
        return truth_from(number != 0);
    if (node_is_named(node, NODE_CONSTANT, "False"))
        return TRUTH_NO;
    if (node->kind == NODE_STRING && !node_has(node, FLAG_FORMATTED))
        return truth_from(node->name.len > 0);
    if (node_is_named(node, NODE_UNARY, "not"))
        return opposite(evaluator_truth(evaluator, constant_beside(value, node->first_child)));
    if (node->kind == NODE_BINARY)
        return binary_truth(evaluator, value);
    return node->kind == NODE_CALL ? call_truth(evaluator, value) : has_value(evaluator, value);
}

ConstantTruth evaluator_truth(Evaluator *evaluator, Constant condition)
{
    if (!evaluator_enter(evaluator))
        return TRUTH_HIDDEN;
    ConstantTruth truth =
        resolved_truth(evaluator, operand(evaluator, condition, condition.site.node));
    evaluator->depth--;
    return truth;
}

ConstantTruth constant_truth(Codebase *codebase, Constant condition)
{
    return evaluator_truth(&(Evaluator){codebase}, condition);
}
