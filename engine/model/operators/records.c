#include "engine/model/operators/records.h"

#include "engine/base/word_reader.h"
#include "engine/model/python/module.h"
#include "engine/model/python/names.h"

static bool is_record_class(const Node *class)
{
    const Node *base = node_child(class, ROLE_BASE);
    if (base)
        return str_is(base->name, "NamedTuple");
    FOR_ROLE(decorator, class, ROLE_DECORATOR) {
        if (str_is(decorator->name, "dataclass") || str_is(call_name(decorator), "dataclass"))
            return true;
    }
    return false;
}

// Each with its default.
static NamedConstantVec class_fields(Arena *arena, Site class)
{
    NamedConstantVec fields = {0};
    FOR_CHILD(statement, node_child(class.node, ROLE_BODY)) {
        if (statement->kind == NODE_FUNCTION && str_ends_with(statement->name, S("init__")))
            return (NamedConstantVec){0};
        const Node *field = statement->first_child;
        if (!node_is(field, NODE_ASSIGN) || !node_child(field, ROLE_TYPE))
            continue;
        Constant fallback = {{class.path, node_child(field, ROLE_VALUE)}};
        VEC_PUSH(arena, &fields,
                 (NamedConstant){node_name(node_child(field, ROLE_TARGET)), fallback});
    }
    return fields;
}

// From `"a b"` or `["a", "b"]`.
static NamedConstantVec listed_fields(Arena *arena, const Node *names)
{
    NamedConstantVec fields = {0};
    FOR_DESCENDANT(node, names) {
        WordReader reader = {node->kind == NODE_STRING ? node->name : S("")};
        Str name;
        while (word_reader_next(&name, &reader))
            VEC_PUSH(arena, &fields, (NamedConstant){name});
    }
    return fields;
}

static NamedConstantVec declared_fields(Codebase *codebase, Site call)
{
    PythonTarget type = python_resolve(codebase, call.path, node_child(call.node, ROLE_CALLEE));
    if (type.found != PYTHON_DEFINED)
        return (NamedConstantVec){0};
    if (type.site.node->kind == NODE_CLASS && is_record_class(type.site.node))
        return class_fields(codebase->arena, type.site);
    const Node *maker = python_assigned_value(type.site.node);
    bool is_named_tuple = str_is(call_name(maker), "namedtuple");
    return listed_fields(codebase->arena, is_named_tuple ? call_argument(maker, 1) : NULL);
}

NamedConstantVec record_fields(Codebase *codebase, Constant call)
{
    const Node *node = call.site.node;
    if (!node_is(node, NODE_CALL))
        return (NamedConstantVec){0};
    FOR_ROLE(argument, node, ROLE_ARGUMENT) {
        if (argument->kind == NODE_STARRED)
            return (NamedConstantVec){0};
    }
    NamedConstantVec fields = declared_fields(codebase, call.site);
    for (size_t i = 0; i < fields.count; i++) {
        const Node *given = call_keyword(node, fields.items[i].name);
        given = given ? given : call_argument(node, i);
        if (given)
            fields.items[i].value = constant_beside(call, given);
        if (!fields.items[i].value.site.node)
            return (NamedConstantVec){0};
    }
    return fields;
}
