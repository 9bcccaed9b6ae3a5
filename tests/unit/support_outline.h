// A C++ tree as text, for tests and for tests/tools/cpp_tree.c.
#pragma once

#include "engine/base/buf.h"
#include "engine/syntax/node.h"

static inline const char *outline_kind(NodeKind kind)
{
    static const char *const NAMES[NODE_KIND_COUNT] = {
        [NODE_UNKNOWN] = "unknown",
        [NODE_FILE] = "file",
        [NODE_NAMESPACE] = "namespace",
        [NODE_CLASS] = "class",
        [NODE_ENUM] = "enum",
        [NODE_FUNCTION] = "function",
        [NODE_PARAMETER] = "parameter",
        [NODE_DECLARATION] = "declaration",
        [NODE_VARIABLE] = "variable",
        [NODE_TYPE] = "type",
        [NODE_ALIAS] = "alias",
        [NODE_IMPORT] = "import",
        [NODE_IMPORT_NAME] = "import_name",
        [NODE_INCLUDE] = "include",
        [NODE_MACRO] = "macro",
        [NODE_BLOCK] = "block",
        [NODE_EXPRESSION] = "expression",
        [NODE_IF] = "if",
        [NODE_FOR] = "for",
        [NODE_FOR_EACH] = "for_each",
        [NODE_WHILE] = "while",
        [NODE_DO_WHILE] = "do_while",
        [NODE_SWITCH] = "switch",
        [NODE_CASE] = "case",
        [NODE_TRY] = "try",
        [NODE_CATCH] = "catch",
        [NODE_WITH] = "with",
        [NODE_WITH_ITEM] = "with_item",
        [NODE_RETURN] = "return",
        [NODE_THROW] = "throw",
        [NODE_ASSERT] = "assert",
        [NODE_DELETE] = "delete",
        [NODE_GLOBAL] = "global",
        [NODE_BREAK] = "break",
        [NODE_CONTINUE] = "continue",
        [NODE_GOTO] = "goto",
        [NODE_LABEL] = "label",
        [NODE_EMPTY] = "empty",
        [NODE_NAME] = "name",
        [NODE_NUMBER] = "number",
        [NODE_STRING] = "string",
        [NODE_CONSTANT] = "constant",
        [NODE_MEMBER] = "member",
        [NODE_CALL] = "call",
        [NODE_KEYWORD] = "keyword",
        [NODE_STARRED] = "starred",
        [NODE_INDEX] = "index",
        [NODE_SLICE] = "slice",
        [NODE_UNARY] = "unary",
        [NODE_BINARY] = "binary",
        [NODE_ASSIGN] = "assign",
        [NODE_CONDITIONAL] = "conditional",
        [NODE_CAST] = "cast",
        [NODE_NEW] = "new",
        [NODE_LAMBDA] = "lambda",
        [NODE_CAPTURE] = "capture",
        [NODE_TUPLE] = "tuple",
        [NODE_LIST] = "list",
        [NODE_SET] = "set",
        [NODE_DICT] = "dict",
        [NODE_PAIR] = "pair",
        [NODE_COMPREHENSION] = "comprehension",
        [NODE_CLAUSE] = "clause",
        [NODE_YIELD] = "yield",
    };
    return NAMES[kind];
}

static inline const char *outline_role(Role role)
{
    static const char *const NAMES[] = {
        [ROLE_ITEM] = "item",         [ROLE_BODY] = "body",
        [ROLE_VALUE] = "value",       [ROLE_TARGET] = "target",
        [ROLE_TYPE] = "type",         [ROLE_CONDITION] = "condition",
        [ROLE_ELSE] = "else",         [ROLE_INITIALIZER] = "initializer",
        [ROLE_STEP] = "step",         [ROLE_HANDLER] = "handler",
        [ROLE_FINALLY] = "finally",   [ROLE_LEFT] = "left",
        [ROLE_RIGHT] = "right",       [ROLE_OBJECT] = "object",
        [ROLE_CALLEE] = "callee",     [ROLE_ARGUMENT] = "argument",
        [ROLE_LAUNCH] = "launch",     [ROLE_PARAMETER] = "parameter",
        [ROLE_TEMPLATE] = "template", [ROLE_DECORATOR] = "decorator",
        [ROLE_CAPTURE] = "capture",   [ROLE_BASE] = "base",
        [ROLE_MACRO] = "macro",       [ROLE_SIZE] = "size",
    };
    return NAMES[role];
}

static inline void outline_flags(Buf *text, uint32_t flags)
{
    static const char *const NAMES[] = {
        "const",           "pointer", "pointee_const", "reference",     "rvalue_reference",
        "array",           "static",  "virtual",       "constexpr",     "postfix",
        "braced",          "macro",   "variadic",      "keywords",      "keyword_only",
        "positional_only", "async",   "formatted",     "parenthesized",
    };
    for (size_t bit = 0; bit < COUNT_OF(NAMES); bit++) {
        if (flags & (1U << bit))
            buf_printf(text, " +%s", NAMES[bit]);
    }
}
