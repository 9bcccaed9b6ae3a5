#include "engine/model/vectors/hidden_paths.h"

#include "engine/model/cpp/dispatch.h"
#include "engine/model/cpp/value_type.h"
#include "engine/model/lambdas/device.h"
#include "engine/model/vectors/callables.h"

static bool is_known_by_name(Codebase *codebase, const Node *call)
{
    static const char *const lists[] = {"plain_calls", "without_effect", "scalar_helpers",
                                        "entries.scalar"};
    const Yaml *settings = setting(codebase->rules->settings, "vectors");
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        if (setting_lists_qualified(settings, lists[i], call_name(call)))
            return true;
    }
    return is_dispatch_call(codebase->rules, call) || call_launches(codebase, call);
}

// `if (fits) return fast_path(self);`
static bool is_alternative(const Node *call)
{
    const Node *statement = call->parent;
    return (statement->kind == NODE_RETURN || statement->kind == NODE_EXPRESSION)
           && node_enclosing(statement, NODE_IF) && !call_receiver(call);
}

static bool is_given_the_data(Codebase *codebase, const Node *call)
{
    FOR_ROLE(argument, call, ROLE_ARGUMENT) {
        const Node *first = argument;
        while (node_is(first, NODE_BINARY))
            first = node_child(first, ROLE_LEFT);
        Type type = expression_type(codebase, first);
        const Yaml *settings = codebase->rules->settings;
        if ((first->kind != NODE_STRING && (type.flags & FLAG_POINTER))
            || node_is_named(first, NODE_UNARY, "&")
            || setting_lists_qualified(settings, "vectors.iterators", type.name)
            || (type_is_tensor(codebase->rules, type) && is_alternative(call)))
            return true;
    }
    return false;
}

static bool is_defined(Arena *arena, const TranslationUnit *unit, const Node *callee)
{
    if (callable_bodies(arena, unit, callee).count)
        return true;
    SiteVec definitions = unit_definitions(unit, name_last_part(node_name(callee)));
    FOR_EACH(definition, definitions) {
        if (definition->node->kind == NODE_CLASS)
            return true;
    }
    return false;
}

static bool may_be_vector_code(Arena *arena, const TranslationUnit *unit, const Node *node)
{
    if (node->kind != NODE_CALL)
        return node->kind == NODE_UNKNOWN;
    return !is_known_by_name(unit->codebase, node) && is_given_the_data(unit->codebase, node)
           && !is_defined(arena, unit, node->first_child);
}

const Node *kernel_hidden_path(Arena *arena, const DeviceKernel *kernel)
{
    const Yaml *settings = kernel->unit.codebase->rules->settings;
    FOR_EACH(part, kernel->parts) {
        for (const Node *node = part->node; node;) {
            if (may_be_vector_code(arena, &kernel->unit, node))
                return node;
            bool is_check =
                node->kind == NODE_CALL
                && setting_lists_qualified(settings, "vectors.without_effect", call_name(node));
            node = is_check ? node_walk_past(node, part->node) : node_walk(node, part->node);
        }
    }
    return NULL;
}
