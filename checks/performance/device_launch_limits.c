// A constant <<<grid, block>>> that the device cannot launch.
#include <math.h>

#include "engine/check.h"
#include "engine/model/cpp/device_launch.h"

static const char *const AXIS_NAMES[LAUNCH_AXES] = {"x", "y", "z"};

static void report(CheckContext *cx, const Node *at, const char *message, Str axis, double size,
                   double limit)
{
    check_report(cx, &(Report){
                         .message = message,
                         .at = at,
                         .identity = check_number(cx, size),
                         .args = {{"kernel", call_name(at->parent)},
                                  {"axis", axis},
                                  {"size", str_format(cx->scratch, "%.0f", size)},
                                  {"limit", str_format(cx->scratch, "%.0f", limit)}},
                     });
}

static void check_axes(CheckContext *cx, const Node *at, LaunchExtent extent,
                       const char *limits_name, const char *message)
{
    const Yaml *limits = setting(cx->settings, limits_name);
    for (size_t axis = 0; axis < LAUNCH_AXES; axis++) {
        double limit = setting_number(limits, AXIS_NAMES[axis]);
        if (extent.axes[axis] > limit) {
            report(cx, at, message, str_from(AXIS_NAMES[axis]), extent.axes[axis], limit);
            return;
        }
    }
}

// An axis that is not constant has at least one thread.
static double least_threads(LaunchExtent block)
{
    double threads = 1;
    for (size_t axis = 0; axis < LAUNCH_AXES; axis++)
        threads *= isnan(block.axes[axis]) ? 1 : block.axes[axis];
    return threads;
}

static void judge_launch(CheckContext *cx, const TranslationUnit *unit, const Node *call)
{
    const Node *grid = node_child(call, ROLE_LAUNCH);
    const Node *block = node_next_in_role(grid);
    if (!block)
        return;
    StrVec types = setting_texts(cx->settings, "dim3_types");
    LaunchExtent threads = launch_extent(unit, block, types);
    double limit = setting_number(cx->settings, "device.threads");
    if (least_threads(threads) > limit)
        report(cx, block, "too-many-threads", (Str){0}, least_threads(threads), limit);
    else
        check_axes(cx, block, threads, "device.block", "block-beyond-limit");
    check_axes(cx, grid, launch_extent(unit, grid, types), "device.grid", "grid-beyond-limit");
    check_evidence(cx, "launch-fits", TEXT_ARGS({"kernel", call_name(call)}));
}

static void on_file(CheckContext *cx)
{
    if (!str_contains(cx->source, S("<<<")))
        return;
    TranslationUnit unit = translation_unit_of(cx->codebase, cx->path);
    FOR_DESCENDANT(node, unit.tree ? unit.tree->root : NULL) {
        if (node->kind == NODE_CALL)
            judge_launch(cx, &unit, node);
    }
}

const Check check_device_launch_limits = {
    .name = "device_launch_limits",
    .languages = LANG_CPP,
    .on_file = on_file,
    .names_own_evidence = true,
};
