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

// Of an `auto` whose type is unknown: the built-in indices are 32-bit, and so are their sums.
static bool is_deduced(const Node *at, Type type)
{
    return type.name.len == 0 && node_is_named(node_child(at, ROLE_TYPE), NODE_TYPE, "auto");
}

// What `at` keeps in 32 bits, if anything.
static Quantity narrowed(Codebase *codebase, const Yaml *settings, const Node *at, Type type,
                         const Node *value)
{
    if (!value)
        return QUANTITY_NONE;
    bool is_narrow = is_deduced(at, type) ? is_built_in_index_arithmetic(codebase, settings, value)
                                          : type_is_narrow_integer(settings, type);
    return is_narrow ? expression_quantity(codebase, settings, value) : QUANTITY_NONE;
}

static const Node *initial_value(const Node *variable)
{
    const Node *value = node_child(variable, ROLE_VALUE);
    return value ? value : node_child(variable, ROLE_ARGUMENT);
}

// A kernel has one thread index. If that was 32-bit already, spelling it again is no new fault.
static bool had_narrow_thread_index(const CheckContext *cx, const Node *at)
{
    Codebase *base = cx->revisions->base;
    Str kernel = node_name(node_enclosing(at, NODE_FUNCTION));
    const Tree *before = cx->codebase == base ? NULL : codebase_tree(base, cx->file->old_path);
    FOR_DESCENDANT(node, before && kernel.len ? before->root : NULL) {
        if (node->kind == NODE_VARIABLE
            && str_eq(node_name(node_enclosing(node, NODE_FUNCTION)), kernel)
            && narrowed(base, cx->settings, node, expression_type(base, node), initial_value(node))
                   == QUANTITY_THREAD_INDEX)
            return true;
    }
    return false;
}

static void judge(CheckContext *cx, const Node *at, Str name, Type type, const Node *value)
{
    Quantity quantity = narrowed(cx->codebase, cx->settings, at, type, value);
    if (!quantity || (quantity == QUANTITY_ELEMENT_COUNT && !is_gpu_code(cx, at))
        || (quantity == QUANTITY_THREAD_INDEX && had_narrow_thread_index(cx, at)))
        return;
    Str type_name = is_deduced(at, type) ? S("unsigned") : type.name;
    report_unless_excused(
        cx,
        &(Report){.message = quantity == QUANTITY_THREAD_INDEX ? "thread-index" : "element-count",
                  .at = at,
                  .args = {{"name", name}, {"type", type_name}}});
}

static void on_variable(CheckContext *cx, const Node *variable)
{
    if (initial_value(variable))
        judge(cx, variable, variable->name, expression_type(cx->codebase, variable),
              initial_value(variable));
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
