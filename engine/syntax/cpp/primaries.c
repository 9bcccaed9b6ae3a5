// The expressions that operators work on: names, literals, parentheses and braces.
#include "engine/base/buf.h"
#include "engine/syntax/cpp/parser.h"

static Str raw_string_content(Str literal)
{
    size_t quote = str_find(literal, S("\""));
    size_t open = str_find(literal, S("("));
    if (open == STR_NOT_FOUND)
        return (Str){0};
    size_t terminator_length = open - quote + 1;
    if (literal.len < open + 1 + terminator_length)
        return str_skip(literal, open + 1);
    return str_slice(literal, open + 1, literal.len - terminator_length);
}

static Str literal_content(Str literal, bool *has_escapes)
{
    size_t quote = 0;
    while (char_is_word(literal.ptr[quote]))
        quote++;
    *has_escapes = false;
    if (quote > 0 && literal.ptr[quote - 1] == 'R')
        return raw_string_content(literal);
    Str content = str_without_suffix(str_skip(literal, quote + 1), (Str){literal.ptr + quote, 1});
    *has_escapes = str_contains(content, S("\\"));
    return content;
}

// Numeric escapes stay as they are written.
static void add_unescaped(Buf *value, Str content)
{
    static const char LETTERS[] = "ntr\\\"'";
    static const char MEANINGS[] = "\n\t\r\\\"'";
    for (size_t i = 0; i < content.len; i++) {
        Str rest = str_skip(content, i + 1);
        const char *letter = rest.len && rest.ptr[0] ? strchr(LETTERS, rest.ptr[0]) : NULL;
        bool is_escape = content.ptr[i] == '\\';
        if (is_escape && letter) {
            buf_add_char(value, MEANINGS[letter - LETTERS]);
            i++;
        } else if (is_escape && str_starts_with(rest, S("\n"))) {
            i++;
        } else if (is_escape && str_starts_with(rest, S("\r\n"))) {
            i += 2;
        } else {
            buf_add_char(value, content.ptr[i]);
        }
    }
}

// Past a macro that is joined to a string: `"%" PRId64`, `"a" STR(b)`, `#name`.
static uint32_t skip_string_macro(const Parser *p, uint32_t index)
{
    if (code_at(p, index) == P_HASH && code_at(p, index + 1) == T_WORD)
        return index + 2;
    if (code_at(p, index) != T_WORD)
        return index;
    return code_at(p, index + 1) == P_PAREN ? past(p, index + 1) : index + 1;
}

static Node *parse_string(Parser *p)
{
    Node *node = cpp_start(p, NODE_STRING);
    Buf value = {.arena = p->arena};
    for (uint32_t start = p->pos;;) {
        if (peek(p) != T_STRING) {
            uint32_t end = skip_string_macro(p, p->pos);
            if (end == p->pos)
                break;
            node->flags |= FLAG_FORMATTED;
            p->pos = end;
            continue;
        }
        bool has_escapes = false;
        Str content = literal_content(cpp_text_at(p, p->pos++), &has_escapes);
        if (p->pos == start + 1 && !has_escapes && peek(p) != T_STRING
            && skip_string_macro(p, p->pos) == p->pos) {
            node->name = content;
            return cpp_finish(p, node);
        }
        if (has_escapes)
            add_unescaped(&value, content);
        else
            buf_add(&value, content);
    }
    node->name = buf_text(&value);
    return cpp_finish(p, node);
}

Node *cpp_parse_enclosed(Parser *p)
{
    Group group = cpp_enter(p);
    Node *node = peek(p) == T_END ? cpp_start(p, NODE_EMPTY) : cpp_parse_expression(p);
    accept(p, P_ELLIPSIS);
    node = cpp_settle(p, node, T_END);
    cpp_leave(p, group);
    return node;
}

// A macro's argument such as `(const T &a, int b)`.
static bool encloses_parameters(const Parser *p)
{
    bool is_certain = false;
    Code first = code_at(p, p->pos + 1);
    if (first != T_WORD && !is_declaration_keyword(first))
        return false;
    return !item_has(p, p->pos + 2, ITEM_SPACED) && cpp_is_parameter(p, p->pos + 1, &is_certain)
           && is_certain && code_at(p, p->pos + 2) != P_LESS;
}

static Node *parse_parenthesized(Parser *p)
{
    if (encloses_parameters(p)) {
        Node *tuple = cpp_start(p, NODE_TUPLE);
        cpp_parse_arguments(p, tuple, ROLE_ITEM);
        return cpp_finish(p, tuple);
    }
    Node *node = cpp_parse_enclosed(p);
    node->flags |= FLAG_PARENTHESIZED;
    return node;
}

// A list, or a block given to a macro or used as a statement expression.
Node *cpp_parse_braces(Parser *p)
{
    if (item_has(p, p->pos, ITEM_HOLDS_STATEMENTS))
        return cpp_parse_block(p, IN_FUNCTION);
    Node *list = cpp_start(p, NODE_LIST);
    cpp_parse_arguments(p, list, ROLE_ITEM);
    return cpp_finish(p, list);
}

static Node *parse_requires_expression(Parser *p)
{
    Node *node = cpp_leaf(p, NODE_NAME);
    while (peek(p) == P_PAREN || peek(p) == P_BRACE)
        p->pos = past(p, p->pos);
    return cpp_finish(p, node);
}

static bool ends_name(Code next)
{
    return next == P_DOT || next == P_SEMICOLON || next == P_SQUARE || next == T_END
           || (next >= P_ARROW && next != P_LESS);
}

static Node *parse_word(Parser *p)
{
    Code second = code_at(p, p->pos + 1);
    if (peek(p) == T_WORD && ends_name(second))
        return cpp_leaf(p, NODE_NAME);
    // A macro may stand for a namespace: `PREFIX sort::pairs(...)`.
    if (code_at(p, p->pos + 1) == T_WORD && code_at(p, p->pos + 2) == P_SCOPE
        && cpp_is_macro_like(p, p->pos))
        p->pos++;
    uint32_t after = skip_string_macro(p, p->pos);
    Code next = code_at(p, after);
    if (next == T_STRING)
        return parse_string(p);
    if (next == P_BRACE && cpp_word_is(p, p->pos, "requires"))
        return parse_requires_expression(p);
    // A macro may stand for the captures: `LAMBDA(int i) { ... }`.
    if (next == P_BRACE && after > p->pos + 1 && item_has(p, after, ITEM_HOLDS_STATEMENTS)
        && cpp_is_macro_like(p, p->pos))
        return cpp_parse_lambda(p);
    Node *name = cpp_start(p, NODE_NAME);
    cpp_parse_name(p, name, true);
    return name;
}

Node *cpp_parse_primary(Parser *p)
{
    switch (peek(p)) {
    case T_WORD:
    case K_OPERATOR:
        return parse_word(p);
    case P_SCOPE:
        return cpp_skip_name(p, p->pos) > p->pos ? parse_word(p) : cpp_missing(p);
    case T_NUMBER:
        return cpp_leaf(p, NODE_NUMBER);
    case K_CONSTANT:
        return cpp_leaf(p, NODE_CONSTANT);
    case P_ELLIPSIS: // in a fold
        return cpp_leaf(p, NODE_NAME);
    case T_STRING:
        return parse_string(p);
    case P_HASH:
        return code_at(p, p->pos + 1) == T_WORD ? parse_string(p) : cpp_missing(p);
    case P_PAREN:
        return parse_parenthesized(p);
    case P_BRACE:
        return cpp_parse_braces(p);
    case P_SQUARE:
        return cpp_parse_lambda(p);
    case K_BUILTIN:
    case K_TYPENAME:
        return cpp_parse_type(p);
    case K_DECLTYPE: {
        Node *type = cpp_start(p, NODE_TYPE);
        cpp_parse_name(p, type, true);
        return type;
    }
    default:
        return cpp_missing(p);
    }
}
