// What the parts of the C++ parser share.
//
// The parser never goes back. It decides by looking ahead, which jumps over linked brackets, and
// what it cannot parse becomes an unknown node that ends with the statement, argument or bracket.
#pragma once

#include "engine/syntax/cpp/cpp_node.h"
#include "engine/syntax/cpp/streams.h"
#include "engine/syntax/node.h"

typedef enum {
    IN_NAMESPACE,
    IN_CLASS,
    IN_FUNCTION,
    IN_MACRO, // a #define body or a macro's argument: anything may stand here
} Context;

typedef struct {
    Arena *arena;
    Tree *tree;
    Streams streams;
    const Item *items; // of the stream being parsed
    uint32_t pos;
    uint32_t end; // of the bracket being parsed
    bool failed;  // since the start of the statement, argument or bracket
    Context context;
    Str class_name;
    unsigned depth;
    unsigned max_depth;
    size_t copy_budget; // nodes that may still be copied for `T a, b`
} Parser;

// What to restore when a bracket has been parsed.
typedef struct {
    uint32_t end;
    uint32_t after;
    bool failed;
} Group;

// The front of a declaration, found by looking ahead. All are item indices.
typedef struct {
    uint32_t type;       // the name that is the type; NO_POSITION if built in or absent
    uint32_t declarator; // the end of the specifiers
    uint32_t name;
    uint32_t name_end; // equals `name` if there is none
    uint32_t end;      // past the name and any attributes or parentheses around it
    bool has_type;
    bool has_keyword; // no expression starts like this
    bool is_nested;   // `(*name)`
    bool is_binding;  // `auto [a, b]`
} Head;

#define NO_POSITION UINT32_MAX

static inline Code code_at(const Parser *p, uint32_t index)
{
    return index < p->end ? (Code)p->items[index].code : T_END;
}

static inline Code peek(const Parser *p)
{
    return code_at(p, p->pos);
}

static inline bool accept(Parser *p, Code code)
{
    if (peek(p) != code)
        return false;
    p->pos++;
    return true;
}

// Past the item at `index`, and past all it encloses if it opens a bracket or template arguments.
static inline uint32_t past(const Parser *p, uint32_t index)
{
    uint32_t partner = index < p->end ? p->items[index].partner : index;
    return (partner > index && partner < p->end ? partner : index) + 1;
}

static inline bool opens_angles(const Parser *p, uint32_t index)
{
    return code_at(p, index) == P_LESS && past(p, index) > index + 1;
}

static inline bool item_has(const Parser *p, uint32_t index, ItemFlag flag)
{
    return index < p->end && (p->items[index].flags & flag);
}

static inline bool is_declaration_keyword(Code code)
{
    return code >= K_BUILTIN && code <= K_TYPENAME;
}

static inline bool is_statement_keyword(Code code)
{
    return code >= K_IF && code <= K_GOTO;
}

static inline bool is_pointer_operator(Code code)
{
    return code == P_STAR || code == P_AMPERSAND || code == P_AND;
}

// parser.c
Str cpp_text_at(const Parser *p, uint32_t index);
bool cpp_word_is(const Parser *p, uint32_t index, const char *word);
uint32_t cpp_lines_before(const Parser *p, uint32_t index); // line ends since the item before
bool cpp_touches_next(const Parser *p, uint32_t index);
Node *cpp_start(Parser *p, NodeKind kind);
Node *cpp_wrap(Parser *p, NodeKind kind, Role role, Node *first_child);
Node *cpp_finish(const Parser *p, Node *node);
Node *cpp_leaf(Parser *p, NodeKind kind);
void cpp_add(Node *parent, Role role, Node *child);
void cpp_remove(Node *parent, const Node *child);
Group cpp_enter(Parser *p);
void cpp_leave(Parser *p, Group group);
bool cpp_descend(Parser *p); // if true, the caller lowers `depth` again
Node *cpp_too_deep(Parser *p);
Node *cpp_missing(Parser *p);
// `node` if parsing went well up to `stop` or the end; else an unknown node that reaches there.
Node *cpp_settle(Parser *p, Node *node, Code stop);

// lookahead.c. Each `skip` returns `index` itself if nothing of its kind stands there.
bool cpp_is_macro_like(const Parser *p, uint32_t index);
bool cpp_starts_operand(Code code);
bool cpp_is_template_in_expression(const Parser *p, uint32_t less);
uint32_t cpp_skip_attributes(const Parser *p, uint32_t index);
uint32_t cpp_skip_operator_name(const Parser *p, uint32_t index);
uint32_t cpp_skip_name(const Parser *p, uint32_t index);
uint32_t cpp_skip_pointers(const Parser *p, uint32_t index);
uint32_t cpp_skip_type(const Parser *p, uint32_t index, bool *is_certain);
uint32_t cpp_skip_requires(const Parser *p, uint32_t index);

// head.c
Head cpp_scan_head(const Parser *p, uint32_t index);
bool cpp_is_parameter(const Parser *p, uint32_t index, bool *is_certain);

// types.c
void cpp_parse_name(Parser *p, Node *node, bool in_expression);
Node *cpp_parse_type(Parser *p);
Node *cpp_parse_whole_type(Parser *p); // with a function's parameters or an array's size
Node *cpp_parse_decorator(Parser *p);
Node *cpp_parse_specifiers(Parser *p, const Head *head, Node *owner);
void cpp_parse_pointers(Parser *p, Node *type);
Node *cpp_copy_type(Parser *p, const Node *type);

// expressions.c, primaries.c, arguments.c
Node *cpp_parse_expression(Parser *p);
Node *cpp_parse_assignment(Parser *p);
Node *cpp_parse_conditional(Parser *p);
Node *cpp_parse_enclosed(Parser *p);
Node *cpp_parse_primary(Parser *p);
Node *cpp_parse_call(Parser *p, Node *callee);
Node *cpp_parse_braces(Parser *p);
void cpp_parse_arguments(Parser *p, Node *parent, Role role);
void cpp_parse_argument_list(Parser *p, Node *parent, Role role);

// statements.c, blocks.c
void cpp_parse_statement(Parser *p, Node *parent, Role role);
void cpp_parse_handlers(Parser *p, Node *statement);
Node *cpp_end_statement(Parser *p, Node *statement);
void cpp_parse_items(Parser *p, Node *parent, Code stop);
void cpp_parse_braced_items(Parser *p, Node *parent, Context context);
Node *cpp_parse_block(Parser *p, Context context);

// declarations.c, functions.c, classes.c. A `node` argument is started, and may hold templates.
bool cpp_parse_declaration(Parser *p, Node *parent, Role role);
Node *cpp_parse_variables(Parser *p, Node *node, const Head *head);
void cpp_parse_declarators(Parser *p, Node *declaration, const Node *type);
void cpp_parse_declarator(Parser *p, Node *node, Node *type);
Node *cpp_parse_parameter(Parser *p);
void cpp_parse_parameters(Parser *p, Node *function);
void cpp_parse_template_parameters(Parser *p, Node *node);
bool cpp_is_function(const Parser *p, const Head *head);
Node *cpp_parse_function(Parser *p, Node *node, const Head *head);
Node *cpp_parse_lambda(Parser *p);
bool cpp_is_class(const Parser *p);
void cpp_parse_class(Parser *p, Node *node, Node *parent, Role role);
Node *cpp_parse_namespace(Parser *p);
Node *cpp_parse_using(Parser *p, Node *node);
void cpp_parse_typedef(Parser *p, Node *parent, Role role);
