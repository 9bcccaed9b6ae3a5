// What the parts of the Python parser share.
//
// The parser sees one logical line at a time. An error skips the rest of the line, so every rule
// winds down by itself and none returns NULL; the statement is then replaced by an unknown node.
#pragma once

#include "engine/syntax/node.h"
#include "engine/syntax/python/lexer.h"

typedef struct {
    Arena *arena;
    Tree *tree;
    PyLineVec lines;
    size_t line;    // the index of the line being read
    uint32_t at;    // the next token
    uint32_t limit; // the end of the line
    unsigned depth;
    unsigned max_depth;
    bool failed;
    bool in_pattern; // between `case` and its guard
} PyParser;

typedef Node *(*PyRule)(PyParser *);

static inline PyCode py_peek_ahead(const PyParser *p, uint32_t ahead)
{
    return p->at + ahead < p->limit ? p->tree->tokens.items[p->at + ahead].code : PY_END;
}

static inline PyCode py_peek(const PyParser *p)
{
    return py_peek_ahead(p, 0);
}

static inline bool py_accept(PyParser *p, PyCode code)
{
    bool is_there = py_peek(p) == code;
    p->at += is_there;
    return is_there;
}

// Passes the next token, which the caller has seen, and gives its text.
static inline Str py_take(PyParser *p)
{
    const Token *token = &p->tree->tokens.items[p->at++];
    return (Str){p->tree->source.ptr + token->offset, token->length};
}

// A node that starts at that token. It gets its children, and then py_finish once.
static inline Node *py_open_at(PyParser *p, NodeKind kind, uint32_t first_token)
{
    Node *node = NEW(p->arena, Node);
    node->kind = (uint8_t)kind;
    node->first_token = first_token;
    node->tree = p->tree;
    return node;
}

static inline Node *py_open(PyParser *p, NodeKind kind)
{
    return py_open_at(p, kind, p->at);
}

// Children are kept in reverse until py_finish, so that adding one needs no search.
static inline void py_add(Node *parent, Role role, Node *child)
{
    child->role = (uint8_t)role;
    child->parent = parent;
    child->next = parent->first_child;
    parent->first_child = child;
}

// parser.c
Node *py_finish(PyParser *p, Node *node);
Node *py_leaf(PyParser *p, NodeKind kind); // of the next token, and named after it
Node *py_fail(PyParser *p);                // gives a stand-in for what was wanted
void py_expect(PyParser *p, PyCode code);
Str py_expect_name(PyParser *p);
Node *py_name(PyParser *p);
bool py_at_soft_keyword(const PyParser *p, const char *keyword);
Node *py_nested(PyParser *p, PyRule rule); // fails when too deep

// expression.c
bool py_at_expression(const PyParser *p);
Node *py_expression(PyParser *p);
Node *py_named_expression(PyParser *p); // may be `a := b` or `*a`
Node *py_disjunction(PyParser *p);      // stops before `if`
Node *py_target(PyParser *p);           // stops before `in`
Node *py_expressions(PyParser *p);      // a tuple if there is a comma; may be a yield
Node *py_targets(PyParser *p);
Node *py_starred(PyParser *p, PyRule operand);
Node *py_tuple_or_one(PyParser *p, PyRule item);

// primary.c
Node *py_primary(PyParser *p);
Node *py_slice(PyParser *p);
void py_arguments(PyParser *p, Node *owner, Role role);

// strings.c
Node *py_strings(PyParser *p);

// definition.c
Node *py_definition(PyParser *p);
void py_parameters(PyParser *p, Node *owner, PyCode closer);
void py_type_parameters(PyParser *p, Node *owner);

// simple_statement.c
Node *py_simple_statement(PyParser *p);

// block.c
void py_statements(PyParser *p, Node *parent, uint32_t level);
Node *py_body(PyParser *p);                    // from the colon
Node *py_indented(PyParser *p, PyRule rule);   // a body of other things than statements
Node *py_recovering(PyParser *p, PyRule rule); // an unknown node if the rule fails
uint32_t py_level(const PyParser *p);
// Moves to the next line if it is at that level and starts with that token.
bool py_continues_with(PyParser *p, uint32_t level, PyCode code);

// compound_statement.c. NULL if the line starts no compound statement.
PyRule py_compound_rule(const PyParser *p);
