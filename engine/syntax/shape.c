#include "engine/syntax/shape.h"

#include "engine/base/map.h"

bool var_is_local(const Var *var)
{
    if (!var)
        return false;
    return node_is(var->scope, NODE_FUNCTION) || node_is(var->scope, NODE_LAMBDA)
           || node_function(var->scope) != NULL;
}

static bool names_a_member(const Tree *tree, size_t token)
{
    Str before = token ? token_text(tree, token - 1) : (Str){0};
    return str_is(before, ".") || str_is(before, "->") || str_is(before, "::");
}

// A formatter adds a comma before a closing bracket when it wraps a list.
static bool is_trailing_comma(const Tree *tree, size_t token)
{
    return str_is(token_text(tree, token), ",") && token + 1 < tree->tokens.count
           && tree->tokens.items[token + 1].partner <= token;
}

uint64_t node_shape_hash(Arena *scratch, const Node *node)
{
    uint64_t hash = HASH_START;
    if (!node)
        return hash;
    Map locals = {0};
    FOR_DESCENDANT(each, node) {
        if (var_is_local(each->var) && !map_has(&locals, each->var->name))
            map_put(scratch, &locals, each->var->name, NEW(scratch, Str));
    }
    size_t numbered = 0;
    for (size_t token = node->first_token; token < node->end_token; token++) {
        if (is_trailing_comma(node->tree, token))
            continue;
        Str text = token_text(node->tree, token);
        Str *number = names_a_member(node->tree, token) ? NULL : map_get(&locals, text);
        if (number && number->len == 0)
            *number = str_format(scratch, "$%zu", numbered++);
        hash = str_hash(hash, number ? *number : text);
    }
    return hash;
}
