#include "engine/model/ownership/parameters.h"

#include "engine/model/flow/access.h"
#include "engine/model/flow/callees.h"
#include "engine/model/flow/shapes.h"
#include "engine/syntax/type.h"

// `return x;` moves from a parameter.
static bool is_returned(const Node *mention, const Node *function)
{
    return node_is(mention->parent, NODE_RETURN) && node_function(mention) == function;
}

// A coroutine outlives its call, so a reference would dangle.
static bool is_coroutine(const Node *function)
{
    Str text = node_text(function);
    return str_contains(text, S("co_"))
           && (str_contains_word(text, S("co_await")) || str_contains_word(text, S("co_return"))
               || str_contains_word(text, S("co_yield")));
}

ParameterCopy parameter_copy(Codebase *codebase, Site parameter)
{
    const Node *function = parameter.node->parent;
    Type type = type_resolve(node_child(parameter.node, ROLE_TYPE));
    if (!node_child(function, ROLE_BODY) || !type_is_plain_value(type) || is_coroutine(function))
        return COPY_NOT_WASTED;
    if ((type.flags & FLAG_CONST) || !parameter.node->var)
        return COPY_ONLY_READ;

    if (var_has_unseen_uses(codebase, parameter.node->var))
        return COPY_NOT_WASTED;

    ParameterCopy copy = COPY_ONLY_READ;
    NodeVec mentions = parameter.node->var->mentions;
    FOR_EACH(mention, mentions) {
        Access access = access_at(codebase, (Site){parameter.path, *mention});
        if (access >= ACCESS_ESCAPE || is_returned(*mention, function))
            return COPY_NOT_WASTED;
        if (access == ACCESS_PASS || node_enclosing(*mention, NODE_TYPE))
            copy = COPY_PASSED_ON;
    }
    return copy;
}

static bool have_same_parameters(const Node *a, const Node *b)
{
    const Node *other = node_child(b, ROLE_PARAMETER);
    FOR_ROLE(parameter, a, ROLE_PARAMETER) {
        Type ours = type_resolve(node_child(parameter, ROLE_TYPE));
        Type theirs = type_resolve(node_child(other, ROLE_TYPE));
        if (!other || !str_eq(name_last_part(ours.name), name_last_part(theirs.name))
            || type_is_plain_value(ours) != type_is_plain_value(theirs))
            return false;
        other = node_next_in_role(other);
    }
    return !other;
}

static bool declares(const Node *prototype, const Node *function)
{
    bool is_member = node_enclosing(prototype, NODE_CLASS);
    return !node_child(prototype, ROLE_BODY) && have_same_parameters(prototype, function)
           && (!is_member || str_eq(function_owner_name(prototype), function_owner_name(function)));
}

static void add_prototypes(Codebase *codebase, SiteVec *found, Str path, const Tree *tree,
                           const Node *function)
{
    NodeVec namesakes = functions_named(codebase, tree, function->name);
    FOR_EACH(namesake, namesakes) {
        if (declares(*namesake, function))
            VEC_PUSH(codebase->arena, found, (Site){path, *namesake});
    }
}

static bool is_defined_in_class(const Node *function)
{
    return node_enclosing(function, NODE_CLASS);
}

SiteVec function_prototypes(Codebase *codebase, Site function)
{
    SiteVec found = {0};
    if (function.node->kind != NODE_FUNCTION || is_defined_in_class(function.node))
        return found;
    add_prototypes(codebase, &found, function.path, function.node->tree, function.node);
    StrVec headers = headers_mentioning(codebase, function, function.node->name);
    FOR_EACH(header, headers)
        add_prototypes(codebase, &found, *header, codebase_tree(codebase, *header), function.node);
    return found;
}

const Node *corresponding_parameter(const Node *parameter, const Node *other)
{
    const Node *counterpart = node_child(other, ROLE_PARAMETER);
    FOR_ROLE(each, parameter->parent, ROLE_PARAMETER) {
        if (each == parameter)
            break;
        counterpart = node_next_in_role(counterpart);
    }
    return counterpart;
}

static void *new_word_cache(Codebase *codebase)
{
    return NEW(codebase->arena, Map);
}

// Whether the file only ever calls or declares that name, and so never needs its exact type.
static bool is_only_called(Codebase *codebase, const Tree *tree, Str name)
{
    Map *cache = codebase_model(codebase, new_word_cache);
    Map *other_words = map_get_pointer(cache, tree);
    if (other_words)
        return !map_has(other_words, name);
    other_words = NEW(codebase->arena, Map);
    map_put_pointer(codebase->arena, cache, tree, other_words);
    for (size_t i = 0; i < tree->tokens.count; i++) {
        if (tree->tokens.items[i].kind == TOKEN_WORD && !str_is(token_text(tree, i + 1), "("))
            map_put(codebase->arena, other_words, token_text(tree, i), NULL);
    }
    return !map_has(other_words, name);
}

static bool has_internal_linkage(const Node *function)
{
    for (const Node *space = node_enclosing(function, NODE_NAMESPACE); space;
         space = node_enclosing(space, NODE_NAMESPACE)) {
        if (space->name.len == 0 && !str_is(token_text(space->tree, space->first_token), "extern"))
            return true;
    }
    return node_has(function, FLAG_STATIC);
}

static bool other_files_only_call(Codebase *codebase, Site function, size_t most_files)
{
    enum {
        MOST_USERS = 16,
    };
    Str name = name_last_part(function.node->name);
    if (most_files == 0)
        return false;
    StrVec files = codebase_files(codebase, codebase->rules->settings, "languages.cpp");
    if (files.count > most_files)
        return false;
    StrVec users = codebase_search_word(codebase, files, name);
    if (users.count > MOST_USERS)
        return false;
    FOR_EACH(user, users) {
        if (str_eq(*user, function.path))
            continue;
        const Tree *tree = codebase_tree(codebase, *user);
        if (!tree || functions_named(codebase, tree, name).count
            || !is_only_called(codebase, tree, name))
            return false;
    }
    return true;
}

// An overload of the same length might clash with the new signature.
static bool has_rival(Codebase *codebase, const Node *function)
{
    NodeVec namesakes = functions_named(codebase, function->tree, function->name);
    FOR_EACH(other, namesakes) {
        if (*other != function && !declares(*other, function)
            && str_eq(function_owner_name(*other), function_owner_name(function))
            && node_count(*other, ROLE_PARAMETER) == node_count(function, ROLE_PARAMETER))
            return true;
    }
    return false;
}

bool signature_is_private_to_file(Codebase *codebase, Site function, size_t most_files)
{
    const Node *node = function.node;
    if (node->kind == NODE_LAMBDA)
        return !node_is(node->parent, NODE_UNARY) && !node_is(node->parent, NODE_CAST);
    if (node_child(node, ROLE_MACRO) || has_rival(codebase, node))
        return false;
    Str name = name_last_part(node->name);
    if (!function_is_constructor(node) && !is_only_called(codebase, node->tree, name))
        return false;
    if (is_defined_in_class(node))
        return true;
    SiteVec prototypes = function_prototypes(codebase, function);
    FOR_EACH(prototype, prototypes) {
        if (prototype->node->tree != node->tree)
            return false;
    }
    if (function_owner_name(node).len)
        return prototypes.count > 0 && node_enclosing(prototypes.items[0].node, NODE_CLASS);
    return has_internal_linkage(node) || other_files_only_call(codebase, function, most_files);
}

Str parameter_cause(Arena *arena, Site parameter)
{
    return str_format(arena, "parameter %.*s:%zu", STR_ARG(parameter.path),
                      node_offset(parameter.node));
}
