// A heavy type is taken by value and only read.
#include "checks/performance/fixes.h"
#include "engine/model/cpp/value_type.h"
#include "engine/model/lambdas/device.h"
#include "engine/model/ownership/parameters.h"

enum {
    MOST_PARAMETERS = 256, // what the C++ standard asks compilers to support
};

// The dispatcher passes views by value, and all that is really heavy by const reference.
static bool is_fixed_by_schema(CheckContext *cx, const Node *parameter)
{
    Type type = type_resolve(node_child(parameter, ROLE_TYPE));
    return !type_is_heavy(cx->rules, type) && node_is(parameter->parent, NODE_FUNCTION)
           && function_implements_schema(cx->codebase, (Site){cx->path, parameter->parent});
}

static bool is_excused(CheckContext *cx, const Node *parameter, SiteVec prototypes)
{
    FOR_EACH(prototype, prototypes) {
        if (node_has(prototype->node, FLAG_VIRTUAL)
            || check_is_explained(cx, corresponding_parameter(parameter, prototype->node)))
            return true;
    }
    const Node *function = parameter->parent;
    Str type = node_text(node_child(parameter, ROLE_TYPE));
    if (regex_search(NULL, setting_regex(cx->settings, "by_value_by_convention"), type)
        == REGEX_MATCH)
        return true;
    return node_has(function, FLAG_VIRTUAL) || is_in_device_code(cx->codebase, parameter)
           || check_is_explained(cx, parameter) || is_fixed_by_schema(cx, parameter);
}

static TextEditVec fix_with_prototypes(CheckContext *cx, const Node *parameter, SiteVec prototypes)
{
    // Proving a fix safe may search the tree, which an old finding is not worth.
    bool is_new = cx->codebase == cx->revisions->head
                  && changed_file_old_line(cx->file, node_line(parameter)) == 0;
    size_t most_files = is_new ? setting_count(cx->settings, "files_searched_for_fix") : 0;
    TextEditVec fix = {0};
    if (!signature_is_private_to_file(cx->codebase, (Site){cx->path, parameter->parent},
                                      most_files))
        return fix;
    FOR_EACH(prototype, prototypes) {
        if (!fix_const_reference(cx, &fix, corresponding_parameter(parameter, prototype->node)))
            return (TextEditVec){0};
    }
    return fix_const_reference(cx, &fix, parameter) ? fix : (TextEditVec){0};
}

static void judge_parameter(CheckContext *cx, const Node *parameter)
{
    const Node *type_node = node_child(parameter, ROLE_TYPE);
    Type type = type_resolve(type_node);
    if (!type_is_plain_value(type)
        || !(type_is_heavy(cx->rules, type)
             || setting_lists_qualified(cx->settings, "also_heavy", type.name)))
        return;
    ParameterCopy copy = parameter_copy(cx->codebase, (Site){cx->path, parameter});
    if (copy == COPY_NOT_WASTED)
        return;
    SiteVec prototypes = function_prototypes(cx->codebase, (Site){cx->path, parameter->parent});
    if (is_excused(cx, parameter, prototypes))
        return;

    Str spelt = node_excerpt(cx->scratch, type_node);
    spelt = str_without_suffix(str_without_prefix(spelt, S("const ")), S(" const"));
    check_report(cx,
                 &(Report){
                     .message = parameter->name.len ? "by-value" : "unnamed-by-value",
                     .at = parameter,
                     .identity = name_last_part(type.name),
                     .args = {{"name", parameter->name}, {"type", spelt}},
                     .cause = parameter_cause(cx->scratch, (Site){cx->path, parameter}),
                     .fix = copy == COPY_ONLY_READ ? fix_with_prototypes(cx, parameter, prototypes)
                                                   : (TextEditVec){0},
                 });
}

static void on_function(CheckContext *cx, const Node *function)
{
    if (node_count(function, ROLE_PARAMETER) > MOST_PARAMETERS) {
        check_report(cx, &(Report){.message = "too-many-parameters",
                                   .at = function,
                                   .args = {{"function", function->name}}});
        return;
    }
    FOR_ROLE(parameter, function, ROLE_PARAMETER)
        judge_parameter(cx, parameter);
}

const Check check_heavy_parameter = {
    .name = "heavy_parameter",
    .languages = LANG_CPP,
    .on = {[NODE_FUNCTION] = on_function, [NODE_LAMBDA] = on_function},
};
