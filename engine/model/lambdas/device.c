#include "engine/model/lambdas/device.h"

#include "engine/model/cpp/value_type.h"
#include "engine/model/flow/shapes.h"

enum {
    MAX_STATEMENTS = 512, // looked at for a `using` in one block
};

static bool device_lists(const Rules *rules, const char *list, Str name)
{
    return name.len > 0 && setting_lists_qualified(setting(rules->settings, "device"), list, name);
}

bool is_marked_for_device(const Rules *rules, const Node *function)
{
    FOR_ROLE(decorator, function, ROLE_DECORATOR) {
        Str name = decorator->kind == NODE_CALL ? call_name(decorator) : decorator->name;
        if (device_lists(rules, "markers", name))
            return true;
    }
    return false;
}

static bool takes_work_item(const Rules *rules, const Node *function)
{
    FOR_ROLE(parameter, function, ROLE_PARAMETER) {
        if (device_lists(rules, "work_items", type_resolve(node_child(parameter, ROLE_TYPE)).name))
            return true;
    }
    return false;
}

static bool launches_from(Codebase *codebase, Str space, Str name)
{
    Arena *arena = codebase->arena;
    return device_lists(codebase->rules, "launchers",
                        str_format(arena, "%.*s::%.*s", STR_ARG(space), STR_ARG(name)));
}

// For `using namespace x;`, where `x` may be an alias.
static Str namespace_meant_by(const Node *using)
{
    Str aliased =
        using->var ? type_resolve(node_child(using->var->declaration, ROLE_TYPE)).name : (Str){0};
    return aliased.len ? aliased : using->name;
}

// Whether an unqualified name means a launcher, by the namespaces around it or a `using`. The
// innermost namespace with a function of that name wins, as `at` does for its own loop.
static bool launches_unqualified(Codebase *codebase, const Node *callee)
{
    const Node *alias = callee->var ? callee->var->declaration : NULL;
    if (node_is(alias, NODE_ALIAS))
        return device_lists(codebase->rules, "launchers",
                            name_without_alias(codebase->arena, node_child(alias, ROLE_TYPE)));
    for (const Node *outer = callee->parent; outer; outer = outer->parent) {
        if (outer->kind == NODE_NAMESPACE && launches_from(codebase, outer->name, callee->name))
            return true;
        if (outer->kind == NODE_NAMESPACE
            && device_lists(codebase->rules, "host_namespaces", outer->name))
            return false;
        bool may_hold_using =
            outer->kind == NODE_BLOCK || outer->kind == NODE_NAMESPACE || outer->kind == NODE_FILE;
        int count = 0;
        FOR_CHILD(item, may_hold_using ? outer : NULL) {
            if (item->first_token > callee->first_token || ++count > MAX_STATEMENTS)
                break;
            if (item->kind == NODE_EMPTY
                && launches_from(codebase, namespace_meant_by(item), callee->name))
                return true;
        }
    }
    return false;
}

static bool ends_some_launcher(const Rules *rules, Str name)
{
    FOR_EACH_MEMBER(launcher, setting(rules->settings, "device.launchers")) {
        if (str_eq(name_last_part(launcher->text), name))
            return true;
    }
    return false;
}

static bool method_launches(Codebase *codebase, const Node *call)
{
    const Rules *rules = codebase->rules;
    if (!device_lists(rules, "queue_methods", call_name(call)))
        return false;
    FOR_ROLE(argument, call, ROLE_ARGUMENT) {
        if (takes_work_item(rules, argument))
            return true;
    }
    return device_lists(rules, "queues", expression_type(codebase, call_receiver(call)).name);
}

bool call_launches(Codebase *codebase, const Node *call)
{
    const Node *callee = node_is(call, NODE_CALL) ? node_child(call, ROLE_CALLEE) : NULL;
    if (!callee)
        return false;
    if (node_child(call, ROLE_LAUNCH))
        return true;
    if (callee->kind == NODE_MEMBER)
        return method_launches(codebase, call);
    if (device_lists(codebase->rules, "launchers", call_full_name(codebase, call)))
        return true;
    return ends_some_launcher(codebase->rules, callee->name)
           && launches_unqualified(codebase, callee);
}

bool is_in_device_code(Codebase *codebase, const Node *node)
{
    for (const Node *outer = node_function(node); outer; outer = node_function(outer)) {
        if (is_marked_for_device(codebase->rules, outer) || takes_work_item(codebase->rules, outer)
            || call_launches(codebase, call_taking(outer)))
            return true;
    }
    return false;
}
