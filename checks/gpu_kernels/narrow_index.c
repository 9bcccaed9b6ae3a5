// GPU code must hold element counts and global thread indices in 64 bits.
#include "engine/check.h"
#include "engine/model/flow/callees.h"
#include "engine/model/gpu/index_width.h"
#include "engine/model/lambdas/device.h"

static bool is_gpu_code(const CheckContext *cx, const Node *node)
{
    return setting_selects(cx->settings, "gpu_paths", cx->path)
           || is_in_device_code(cx->codebase, node);
}

static void report_unless_excused(CheckContext *cx, const Report *report)
{
    if (!size_is_guarded(cx->codebase, cx->settings, report->at)
        && !check_is_explained(cx, report->at))
        check_report(cx, report);
}

static void judge(CheckContext *cx, const Node *at, Str name, Type type, const Node *value)
{
    // Of an `auto` whose type is unknown: the built-in indices are 32-bit, and so are their sums.
    bool is_deduced =
        type.name.len == 0 && node_is_named(node_child(at, ROLE_TYPE), NODE_TYPE, "auto");
    if (!value || (!is_deduced && !type_is_narrow_integer(cx->settings, type)))
        return;
    Quantity quantity = expression_quantity(cx->codebase, cx->settings, value);
    if (!quantity
        || (is_deduced && !is_built_in_index_arithmetic(cx->codebase, cx->settings, value)))
        return;
    if (quantity == QUANTITY_ELEMENT_COUNT && !is_gpu_code(cx, at))
        return;
    report_unless_excused(
        cx,
        &(Report){.message = quantity == QUANTITY_THREAD_INDEX ? "thread-index" : "element-count",
                  .at = at,
                  .args = {{"name", name}, {"type", is_deduced ? S("unsigned") : type.name}}});
}

static void on_variable(CheckContext *cx, const Node *variable)
{
    const Node *value = node_child(variable, ROLE_VALUE);
    if (!value)
        value = node_child(variable, ROLE_ARGUMENT);
    if (value)
        judge(cx, variable, variable->name, expression_type(cx->codebase, variable), value);
}

static void on_assign(CheckContext *cx, const Node *assignment)
{
    const Node *target = node_child(assignment, ROLE_TARGET);
    if (str_is(assignment->name, "=")
        && (node_is(target, NODE_NAME) || node_is(target, NODE_MEMBER)))
        judge(cx, assignment, target->name, expression_type(cx->codebase, target),
              node_child(assignment, ROLE_VALUE));
}

static void on_call(CheckContext *cx, const Node *call)
{
    FOR_ROLE(argument, node_child(call, ROLE_LAUNCH) ? call : NULL, ROLE_ARGUMENT) {
        if (expression_quantity(cx->codebase, cx->settings, argument) != QUANTITY_ELEMENT_COUNT)
            continue;
        NodeVec parameters = receiving_parameters(cx->codebase, (Site){cx->path, argument});
        if (parameters.count == 1)
            judge(cx, argument, parameters.items[0]->name,
                  type_resolve(node_child(parameters.items[0], ROLE_TYPE)), argument);
    }
}

static void on_loop(CheckContext *cx, const Node *loop)
{
    const Node *macro = node_has(loop, FLAG_MACRO) ? node_child(loop, ROLE_VALUE) : NULL;
    if (!macro || !setting_lists(cx->settings, "grid_loops", call_name(macro)))
        return;
    const Node *chosen = call_argument(macro, 2);
    Type type = chosen ? type_resolve(chosen) : (Type){.name = S("int")};
    if (type_is_narrow_integer(cx->settings, type))
        report_unless_excused(cx,
                              &(Report){.message = "grid-loop",
                                        .at = macro,
                                        .args = {{"macro", call_name(macro)},
                                                 {"name", node_name(call_argument(macro, 0))}}});
}

const Check check_narrow_index = {
    .name = "narrow_index",
    .languages = LANG_CPP,
    .on = {[NODE_VARIABLE] = on_variable,
           [NODE_ASSIGN] = on_assign,
           [NODE_CALL] = on_call,
           [NODE_FOR_EACH] = on_loop},
};
