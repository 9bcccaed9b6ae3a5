#include "engine/model/flow/callees.h"

#include <ctype.h>

#include "engine/model/flow/shapes.h"

enum {
    MOST_OVERLOADS = 64,
};

typedef struct {
    Map functions; // NodeVec by unqualified name
    Map macros;    // the last definition of each name
    NodeVec includes;
} Outline;

Str name_qualifier(Str name)
{
    Str qualifiers = str_without_suffix(name, name_last_part(name));
    return name_last_part(str_without_suffix(qualifiers, S("::")));
}

Str function_owner_name(const Node *function)
{
    Str qualifier = name_qualifier(function->name);
    return qualifier.len ? qualifier : node_name(node_enclosing(function, NODE_CLASS));
}

bool function_is_constructor(const Node *function)
{
    return node_is(function, NODE_FUNCTION)
           && str_eq(name_last_part(function->name), function_owner_name(function));
}

static void *new_outline_cache(Codebase *codebase)
{
    return NEW(codebase->arena, Map);
}

static void add_function(Arena *arena, Outline *outline, const Node *function)
{
    Str name = name_last_part(function->name);
    NodeVec *overloads = map_get(&outline->functions, name);
    if (!overloads) {
        overloads = NEW(arena, NodeVec);
        map_put(arena, &outline->functions, name, overloads);
    }
    if (overloads->count < MOST_OVERLOADS)
        VEC_PUSH(arena, overloads, function);
}

static const Outline *outline_of(Codebase *codebase, const Tree *tree)
{
    Map *cache = codebase_model(codebase, new_outline_cache);
    Outline *outline = map_get_pointer(cache, tree);
    if (outline)
        return outline;
    outline = NEW(codebase->arena, Outline);
    for (const Node *node = tree->root; node;) {
        if (node->kind == NODE_FUNCTION)
            add_function(codebase->arena, outline, node);
        else if (node->kind == NODE_MACRO)
            map_put(codebase->arena, &outline->macros, node->name, node);
        else if (node->kind == NODE_INCLUDE)
            VEC_PUSH(codebase->arena, &outline->includes, node);
        node = node->kind == NODE_FUNCTION ? node_walk_past(node, tree->root)
                                           : node_walk(node, tree->root);
    }
    map_put_pointer(codebase->arena, cache, tree, outline);
    return outline;
}

NodeVec functions_named(Codebase *codebase, const Tree *tree, Str name)
{
    if (!tree)
        return (NodeVec){0};
    const NodeVec *found = map_get(&outline_of(codebase, tree)->functions, name_last_part(name));
    return found ? *found : (NodeVec){0};
}

static void *new_header_cache(Codebase *codebase)
{
    return NEW(codebase->arena, Map);
}

static StrVec headers_of(Codebase *codebase, Site file)
{
    Map *cache = codebase_model(codebase, new_header_cache);
    StrVec *headers = map_get(cache, file.path);
    if (headers)
        return *headers;
    headers = NEW(codebase->arena, StrVec);
    const Outline *outline = outline_of(codebase, file.node->tree);
    NodeVec includes = outline->includes;
    FOR_EACH(include, includes) {
        Str path = codebase_included_path(codebase, file.path, *include);
        if (path.len)
            VEC_PUSH(codebase->arena, headers, path);
    }
    map_put(codebase->arena, cache, str_copy(codebase->arena, file.path), headers);
    return *headers;
}

StrVec headers_mentioning(Codebase *codebase, Site file, Str name)
{
    Str needle = name_last_part(name);
    if (file.path.len == 0 || needle.len == 0)
        return (StrVec){0};
    return codebase_search_word(codebase, headers_of(codebase, file), needle);
}

const Node *macro_called_by(Codebase *codebase, Site call)
{
    Str name = call_name(call.node);
    // Only names in capitals are worth a search of the headers.
    if (name.len == 0 || call_receiver(call.node) || node_is_python(call.node)
        || islower((unsigned char)name.ptr[name.len - 1]))
        return NULL;
    const Node *macro = map_get(&outline_of(codebase, call.node->tree)->macros, name);
    StrVec headers = macro ? (StrVec){0} : headers_mentioning(codebase, call, name);
    for (size_t i = 0; !macro && i < headers.count; i++) {
        const Tree *tree = codebase_tree(codebase, headers.items[i]);
        macro = tree ? map_get(&outline_of(codebase, tree)->macros, name) : NULL;
    }
    return macro;
}

static void add_parameter(Arena *arena, NodeVec *found, const Node *function, size_t position)
{
    size_t index = 0;
    FOR_ROLE(parameter, function, ROLE_PARAMETER) {
        if (index++ == position || node_has(parameter, FLAG_VARIADIC)) {
            VEC_PUSH(arena, found, parameter);
            return;
        }
    }
}

static Str callee_name(const Node *call)
{
    return call->kind == NODE_CALL ? call_name(call) : node_name(node_child(call, ROLE_TYPE));
}

// `x.f()` calls only a member, and `a::f()` only something in `a`.
static bool may_call(const Node *call, const Node *function)
{
    if (call_receiver(call))
        return node_enclosing(function, NODE_CLASS) || name_qualifier(function->name).len;
    Str qualifier = name_qualifier(callee_name(call));
    for (const Node *scope = function; scope && qualifier.len; scope = scope->parent) {
        if (str_contains_word(scope->name, qualifier))
            return true;
    }
    return qualifier.len == 0;
}

static const Node *python_helper(const Node *call)
{
    const Node *callee = node_child(call, ROLE_CALLEE);
    const Var *var = node_var(callee);
    if (var)
        return node_is(var->declaration, NODE_FUNCTION) && var->rebindings.count == 0
                   ? var->declaration
                   : NULL;
    const Var *object = node_var(call_receiver(call));
    const Node *method = var_owner(object);
    if (!method || node_child(method, ROLE_PARAMETER) != object->declaration
        || !node_is(node_parent(method->parent), NODE_CLASS))
        return NULL;
    FOR_CHILD(member, method->parent) {
        if (member->kind == NODE_FUNCTION && str_eq(member->name, callee->name))
            return member;
    }
    return NULL;
}

const Node *helper_called_by(Codebase *codebase, const Node *call)
{
    if (!node_is(call, NODE_CALL))
        return NULL;
    if (node_is_python(call))
        return python_helper(call);
    const Var *var = node_var(node_child(call, ROLE_CALLEE));
    if (!var || !node_is(var->declaration, NODE_FUNCTION))
        return NULL;
    const Node *only = NULL;
    NodeVec overloads = functions_named(codebase, call->tree, call_name(call));
    FOR_EACH(function, overloads) {
        if (!node_child(*function, ROLE_BODY))
            continue;
        if (only)
            return NULL;
        only = *function;
    }
    return node_var(only) == var ? only : NULL;
}

static void add_parameters(Codebase *codebase, NodeVec *found, const Tree *tree, const Node *call,
                           size_t position)
{
    NodeVec overloads = functions_named(codebase, tree, callee_name(call));
    FOR_EACH(function, overloads) {
        if (may_call(call, *function))
            add_parameter(codebase->arena, found, *function, position);
    }
}

NodeVec receiving_parameters(Codebase *codebase, Site argument)
{
    NodeVec found = {0};
    const Node *call = argument.node->parent;
    size_t position = argument_position(argument.node);
    const Var *callee = node_var(node_child(call, ROLE_CALLEE));
    const Node *lambda = callee ? node_child(callee->declaration, ROLE_VALUE) : NULL;
    if (node_is(lambda, NODE_LAMBDA)) {
        add_parameter(codebase->arena, &found, lambda, position);
        return found;
    }
    add_parameters(codebase, &found, call->tree, call, position);
    if (found.count > 0)
        return found;
    StrVec headers = headers_mentioning(codebase, argument, callee_name(call));
    FOR_EACH(header, headers)
        add_parameters(codebase, &found, codebase_tree(codebase, *header), call, position);
    return found;
}
