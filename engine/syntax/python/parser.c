#include "engine/syntax/python/parser.h"

#include "engine/syntax/python/scopes.h"

Node *py_finish(PyParser *p, Node *node)
{
    Node *in_order = NULL;
    while (node->first_child) {
        Node *child = node->first_child;
        node->first_child = child->next;
        child->next = in_order;
        in_order = child;
    }
    node->first_child = in_order;
    node->end_token = p->at;
    return node;
}

Node *py_leaf(PyParser *p, NodeKind kind)
{
    Node *node = py_open(p, kind);
    node->name = py_take(p);
    node->end_token = p->at;
    return node;
}

Node *py_fail(PyParser *p)
{
    p->failed = true;
    p->at = p->limit;
    return py_finish(p, py_open(p, NODE_UNKNOWN));
}

void py_expect(PyParser *p, PyCode code)
{
    if (!py_accept(p, code))
        py_fail(p);
}

Str py_expect_name(PyParser *p)
{
    return py_peek(p) == PY_NAME ? py_take(p) : py_fail(p)->name;
}

Node *py_name(PyParser *p)
{
    return py_peek(p) == PY_NAME ? py_leaf(p, NODE_NAME) : py_fail(p);
}

bool py_at_soft_keyword(const PyParser *p, const char *keyword)
{
    if (py_peek(p) != PY_NAME)
        return false;
    const Token *token = &p->tree->tokens.items[p->at];
    return str_is((Str){p->tree->source.ptr + token->offset, token->length}, keyword);
}

Node *py_nested(PyParser *p, PyRule rule)
{
    if (p->depth >= p->max_depth) {
        if (!p->tree->too_deep_line)
            p->tree->too_deep_line = p->tree->tokens.items[p->at ? p->at - 1 : 0].line;
        return py_fail(p);
    }
    p->depth++;
    Node *node = rule(p);
    p->depth--;
    return node;
}

const Tree *parse_python(Arena *arena, Str source, unsigned max_depth)
{
    Tree *tree = NEW(arena, Tree);
    tree->language = LANG_PYTHON;
    tree->source = source;
    Arena *scratch = arena_new();
    PyParser parser = {
        .arena = arena,
        .tree = tree,
        .lines = py_lex(arena, scratch, tree),
        .max_depth = max_depth,
    };
    Node *root = py_open(&parser, NODE_FILE);
    py_statements(&parser, root, 0);
    tree->root = py_finish(&parser, root);
    py_bind_names(arena, scratch, tree, root, max_depth);
    arena_free(scratch);
    return tree;
}
