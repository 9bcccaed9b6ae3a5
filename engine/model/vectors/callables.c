#include "engine/model/vectors/callables.h"

#include "engine/model/flow/callees.h"
#include "engine/model/flow/definitions.h"
#include "engine/model/flow/shapes.h"
#include "engine/model/vectors/machine.h"

enum {
    MAX_STEPS = 16,
    MAX_CALLING_FILES = 8,
};

typedef struct {
    Arena *arena;
    const TranslationUnit *unit;
    unsigned steps;
} Resolver;

// What the callers give a parameter or template parameter; NULL unless they agree.
static const Node *given_argument(Resolver *resolver, const Node *parameter)
{
    size_t position = 0;
    for (const Node *each = node_child(parameter->parent, parameter->role); each != parameter;
         each = node_next_in_role(each))
        position++;
    const Node *given = NULL;
    Str name = name_last_part(parameter->parent->name);
    FOR_EACH(caller, resolver->unit->callers) {
        FOR_DESCENDANT(call, name.len ? caller->node : NULL) {
            if (call->kind != NODE_CALL || !str_eq(name_last_part(call_name(call)), name))
                continue;
            const Node *argument = parameter->role == ROLE_TEMPLATE
                                       ? node_nth(call->first_child, ROLE_TEMPLATE, position)
                                       : call_argument(call, position);
            if (!argument || (given && !same_tokens(given, argument)))
                return NULL;
            given = argument;
        }
    }
    return ++resolver->steps > MAX_STEPS ? NULL : given;
}

static const Node *template_parameter(const Node *user, Str name)
{
    for (const Node *outer = user; outer; outer = outer->parent) {
        bool is_template = outer->kind == NODE_FUNCTION || outer->kind == NODE_CLASS;
        FOR_ROLE(parameter, is_template ? outer : NULL, ROLE_TEMPLATE) {
            if (str_eq(parameter->name, name))
                return parameter;
        }
    }
    return NULL;
}

// NULL for a class with specialisations.
static const Node *class_of_type(Resolver *resolver, Type type)
{
    Str name = name_last_part(type.name);
    const Node *parameter = template_parameter(type.node, name);
    if (parameter)
        return class_of_type(resolver, type_resolve(given_argument(resolver, parameter)));
    if (name.len == 0 || is_library_name(resolver->unit->codebase, type.name))
        return NULL;
    const Var *var = node_var(type.node);
    if (var && var->declaration->kind == NODE_CLASS && node_function(var->declaration))
        return var->declaration;
    const Node *class = NULL;
    SiteVec definitions = unit_definitions(resolver->unit, name);
    FOR_EACH(definition, definitions) {
        if (definition->node->kind == NODE_CLASS && class)
            return NULL;
        if (definition->node->kind == NODE_CLASS)
            class = definition->node;
    }
    return class;
}

static const Node *declaration_of(const Node *name)
{
    return node_is(name, NODE_NAME) && name->var ? name->var->declaration : NULL;
}

// Follows copies, `&f`, `std::forward` and parameters back to where a value is made.
static const Node *origin_of(Resolver *resolver, const Node *expression)
{
    if (!expression)
        return NULL;
    const Node *value = resolved_value(resolver->unit->codebase, expression);
    const Node *earlier = moved_operand(value);
    if (node_is_named(value, NODE_UNARY, "&"))
        earlier = value->first_child;
    else if (str_is(call_name(value), "std::forward"))
        earlier = call_argument(value, 0);
    else if (node_is(declaration_of(value), NODE_PARAMETER))
        earlier = given_argument(resolver, declaration_of(value));
    return earlier && ++resolver->steps <= MAX_STEPS ? origin_of(resolver, earlier) : value;
}

static const Node *class_of_value(Resolver *resolver, const Node *expression)
{
    const Node *value = origin_of(resolver, expression);
    return class_of_type(resolver, node_is(value, NODE_CALL) ? type_resolve(value->first_child)
                                                             : var_type(node_var(value)));
}

static void add_if_named(Resolver *resolver, NodeVec *bodies, const Node *node, Str name)
{
    if (node->kind == NODE_FUNCTION && node_child(node, ROLE_BODY)
        && str_eq(name_last_part(node->name), name))
        VEC_PUSH(resolver->arena, bodies, node);
}

// Those that the unit files under `key`.
static NodeVec functions_outside_classes(Resolver *resolver, Str key, Str name)
{
    NodeVec bodies = {0};
    SiteVec definitions = unit_definitions(resolver->unit, key);
    FOR_EACH(definition, definitions)
        add_if_named(resolver, &bodies, definition->node, name);
    return bodies;
}

static NodeVec methods_named(Resolver *resolver, const Node *class, Str name)
{
    if (!class)
        return (NodeVec){0};
    NodeVec bodies = functions_outside_classes(resolver, class->name, name);
    FOR_CHILD(member, node_child(class, ROLE_BODY))
        add_if_named(resolver, &bodies, member, name);
    return bodies;
}

static NodeVec functions_called(Resolver *resolver, const Node *name)
{
    Str last = name_last_part(name->name);
    Str qualifier = name_qualifier(name->name);
    if (str_is(qualifier, "std") || is_library_name(resolver->unit->codebase, name->name))
        return (NodeVec){0};
    Type owner = type_of_qualifier(name);
    const Node *class =
        qualifier.len ? class_of_type(resolver, owner) : node_enclosing(name, NODE_CLASS);
    NodeVec methods = methods_named(resolver, class, last);
    bool is_of_a_type = template_parameter(name, qualifier) || (qualifier.len && class)
                        || is_library_name(resolver->unit->codebase, owner.name);
    return methods.count || is_of_a_type ? methods
                                         : functions_outside_classes(resolver, last, last);
}

NodeVec callable_bodies(Arena *arena, const TranslationUnit *unit, const Node *expression)
{
    Resolver resolver = {arena, unit};
    const Node *value = origin_of(&resolver, expression);
    const Node *declaration = declaration_of(value);
    if (node_is(value, NODE_LAMBDA)) {
        NodeVec only = {0};
        VEC_PUSH(arena, &only, value);
        return only;
    }
    if (node_is(value, NODE_MEMBER))
        return methods_named(&resolver, class_of_value(&resolver, value->first_child), value->name);
    if (node_is(value, NODE_NAME) && (!declaration || declaration->kind == NODE_FUNCTION))
        return functions_called(&resolver, value);
    return methods_named(&resolver, class_of_value(&resolver, value), S("operator()"));
}

const Node *outermost_function(const Node *node)
{
    const Node *function = node;
    for (const Node *outer = node_function(node); outer; outer = node_function(outer))
        function = outer;
    return function;
}

static void add_calls_named(Arena *arena, NodeVec *uses, const Tree *tree, Str name)
{
    FOR_DESCENDANT(node, tree ? tree->root : NULL) {
        if (node->role == ROLE_CALLEE && str_eq(name_last_part(node->name), name))
            VEC_PUSH(arena, uses, node);
    }
}

static NodeVec calls_in_other_files(Arena *arena, Codebase *codebase, Str name)
{
    NodeVec uses = {0};
    StrVec sources = codebase_files(codebase, codebase->rules->settings, "vectors.callers");
    StrVec paths = codebase_search_word(codebase, sources, name);
    for (size_t i = 0; i < paths.count && i < MAX_CALLING_FILES; i++)
        add_calls_named(arena, &uses, codebase_tree(codebase, paths.items[i]), name);
    return uses;
}

NodeVec function_uses(Arena *arena, const TranslationUnit *unit, const Node *function)
{
    NodeVec uses = {0};
    bool is_lambda = node_is(function, NODE_LAMBDA);
    if (is_lambda && function->parent->kind != NODE_VARIABLE) {
        VEC_PUSH(arena, &uses, function);
        return uses;
    }
    const Var *var = node_var(is_lambda ? function->parent : function);
    for (size_t i = 0; var && i < var->mentions.count; i++) {
        if (var->mentions.items[i]->kind == NODE_NAME)
            VEC_PUSH(arena, &uses, var->mentions.items[i]);
    }
    if (uses.count || !node_is(function, NODE_FUNCTION) || function->tree != unit->tree)
        return uses;
    // A method is known only by its name where it is called on an object.
    Str name = name_last_part(function->name);
    add_calls_named(arena, &uses, function->tree, name);
    bool is_shared = setting_lists(unit->codebase->rules->settings, "vectors.headers", unit->path);
    return uses.count || !is_shared ? uses : calls_in_other_files(arena, unit->codebase, name);
}

bool function_takes_vectors(const TranslationUnit *unit, const Node *function)
{
    FOR_ROLE(parameter, function, ROLE_PARAMETER) {
        if (type_is_vector(unit->codebase, type_resolve(node_child(parameter, ROLE_TYPE))))
            return true;
    }
    return false;
}

const Node *callable_for(const TranslationUnit *unit, NodeVec bodies, bool takes_vectors)
{
    const Node *chosen = NULL;
    FOR_EACH(body, bodies) {
        if (bodies.count > 1 && function_takes_vectors(unit, *body) != takes_vectors)
            continue;
        if (chosen)
            return NULL;
        chosen = *body;
    }
    return chosen;
}
