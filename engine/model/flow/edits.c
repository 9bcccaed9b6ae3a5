#include "engine/model/flow/edits.h"

#include "engine/model/flow/shapes.h"

static size_t token_start(const Tree *tree, size_t index)
{
    return tree->tokens.items[index].offset;
}

static size_t token_end(const Tree *tree, size_t index)
{
    return token_start(tree, index) + tree->tokens.items[index].length;
}

// `x.f();` or `x = x.f();`, with other statements in its block.
static const Node *idle_statement(const Node *call)
{
    const Node *receiver = call_receiver(call);
    const Node *whole = call;
    if (node_is_named(call->parent, NODE_ASSIGN, "=") && node_count(call->parent, ROLE_TARGET) == 1
        && same_tokens(node_child(call->parent, ROLE_TARGET), receiver))
        whole = call->parent;
    const Node *statement = whole->parent;
    bool has_company = node_is(node_parent(statement), NODE_BLOCK)
                       && (statement->next || statement->parent->first_child != statement);
    return node_is(receiver, NODE_NAME) && node_is(statement, NODE_EXPRESSION) && has_company
               ? statement
               : NULL;
}

// The statement's lines with their line end, if it has them to itself.
static bool span_of_lines(SourceSpan *span, const Node *statement)
{
    Str source = statement->tree->source;
    size_t start = node_offset(statement);
    size_t end = start + node_text(statement).len;
    size_t line_start = start - (node_column(statement) - 1);
    size_t rest = str_find(str_skip(source, end), S("\n"));
    if (rest == STR_NOT_FOUND || str_trim(str_slice(source, line_start, start)).len
        || str_trim(str_slice(source, end, end + rest)).len)
        return false;
    *span = (SourceSpan){line_start, end + rest + 1};
    return true;
}

bool span_dropping_call(SourceSpan *span, const Node *call)
{
    const Tree *tree = call->tree;
    const Node *member = node_child(call, ROLE_CALLEE);
    if (!call_receiver(call) || !str_is(token_text(tree, member->end_token - 2), "."))
        return false;
    const Node *statement = idle_statement(call);
    if (statement && span_of_lines(span, statement))
        return true;
    size_t dot = member->end_token - 2;
    *span = (SourceSpan){token_end(tree, dot - 1), token_end(tree, call->end_token - 1)};
    Str cut = str_slice(tree->source, span->start, span->end);
    return !str_contains(cut, S("#")) && !str_contains(cut, S("/"));
}

bool places_for_const_reference(size_t *for_const, size_t *for_ampersand, const Node *declared)
{
    const Tree *tree = declared->tree;
    const Node *type = node_child(declared, ROLE_TYPE);
    if (!type || type->end_token <= type->first_token || node_has(declared, FLAG_VARIADIC))
        return false;
    size_t after_type = type->end_token;
    if (str_is(token_text(tree, after_type), "const"))
        after_type++;
    if (declared->name.len && !str_eq(token_text(tree, after_type), declared->name))
        return false;
    *for_const = token_start(tree, type->first_token);
    *for_ampersand = token_end(tree, after_type - 1);
    return true;
}
