// A parsed file. C++ and Python share these types; a tree never changes after parsing.
//
// Each kind lists its children by role, in source order: `x?` may be absent, `x*` may repeat.
// Parentheses make no node, but count in the tokens of the node around them.
#pragma once

#include "engine/base/str.h"

typedef enum {
    LANG_NONE = 0,
    LANG_CPP = 1 << 0, // also C, CUDA and their dialects
    LANG_PYTHON = 1 << 1,
} Language;

typedef enum {
    NODE_UNKNOWN, // a statement or macro argument that could not be parsed; ITEM* for what could
    NODE_FILE,    // ITEM*

    // Declarations
    NODE_NAMESPACE, // name (may be empty); ITEM*. Also `extern "C" {`.
    NODE_CLASS,     // name; DECORATOR* TEMPLATE* BASE* BODY?. Python bases are expressions.
    NODE_ENUM,      // name; ITEM* (variables)
    // name as written (`Foo::bar`, `operator()`); DECORATOR* TEMPLATE* TYPE? MACRO? PARAMETER*
    // INITIALIZER* (calls) BODY?. Without a body it is a prototype. `M(a)(int x) {}` and
    // `M(a, b) {}` are functions named M whose MACRO is the call `M(a)`. C++ decorators are the
    // names or calls that mark it: `__global__`, `C10_HOST_DEVICE`.
    NODE_FUNCTION,
    NODE_PARAMETER,   // name (may be empty); TYPE? VALUE? (the default)
    NODE_DECLARATION, // C++; ITEM* (variables)
    // name; TYPE SIZE* then VALUE? for `= v` or ARGUMENT* for `(a, b)` and `{a, b}`. Each variable
    // has its own complete TYPE. A structured binding has no name and ITEM* (variables).
    NODE_VARIABLE,
    // C++; name without arguments or qualifiers (`std::vector`, `unsigned int`); TEMPLATE* (types
    // or expressions); VALUE? for decltype. A Python annotation is an expression in the TYPE role.
    NODE_TYPE,
    NODE_ALIAS,       // `using a = T` or typedef: name; TEMPLATE* TYPE. `using std::x` is named x.
    NODE_IMPORT,      // Python; name is the module after `from`, dots included, or empty; ITEM*
    NODE_IMPORT_NAME, // name as imported (`a.b`, `*`); TARGET? (the name after `as`)
    NODE_INCLUDE,     // name is the path between the quotes or angle brackets
    NODE_MACRO,       // #define: name; PARAMETER* BODY (a block of what could be parsed)

    // Statements. A BODY is a block in Python, and any statement in C++.
    NODE_BLOCK,      // ITEM*
    NODE_EXPRESSION, // VALUE. A macro call with no semicolon is one too.
    NODE_IF,         // INITIALIZER? CONDITION BODY ELSE?. `elif` is an ELSE that is an if.
    NODE_FOR,        // INITIALIZER? (declaration or expression) CONDITION? STEP? BODY
    // TARGET (Python: expression; C++: variable) VALUE BODY ELSE?. In a function, `M(a, b) {}` is
    // a for-each whose VALUE is the call, with FLAG_MACRO and no target.
    NODE_FOR_EACH,
    NODE_WHILE,     // CONDITION BODY ELSE?
    NODE_DO_WHILE,  // BODY CONDITION
    NODE_SWITCH,    // INITIALIZER? VALUE BODY (a block of cases). Also Python's match.
    NODE_CASE,      // VALUE? (none for default) CONDITION? (guard) BODY (a block, to the next case)
    NODE_TRY,       // BODY HANDLER* ELSE? FINALLY?
    NODE_CATCH,     // C++: PARAMETER? BODY. Python: TYPE? TARGET? BODY
    NODE_WITH,      // ITEM* BODY
    NODE_WITH_ITEM, // VALUE TARGET?
    NODE_RETURN,    // VALUE?
    NODE_THROW,     // VALUE? ARGUMENT? (`from`). Also raise; in C++ an expression.
    NODE_ASSERT,    // Python; CONDITION VALUE?
    NODE_DELETE,    // VALUE*. Python's del; in C++ an expression.
    NODE_GLOBAL,    // name is `global` or `nonlocal`; ITEM* (names)
    NODE_BREAK,
    NODE_CONTINUE,
    NODE_GOTO,  // name
    NODE_LABEL, // name
    NODE_EMPTY, // `pass`, `;`, `using namespace`, `public:`

    // Expressions
    NODE_NAME,     // name, qualified and without template arguments (`Vec::loadu`); TEMPLATE*
    NODE_NUMBER,   // name is the literal as written
    NODE_STRING,   // name is the value, decoded and joined; ITEM* (the parts of an f-string)
    NODE_CONSTANT, // name: True False None ... true false nullptr this
    NODE_MEMBER,   // name; OBJECT TEMPLATE*. FLAG_POINTER for `->`.
    NODE_CALL,     // CALLEE LAUNCH* (between <<< >>>) ARGUMENT*. Also `T(a)` and `T{a}`.
    NODE_KEYWORD,  // a Python argument `name=VALUE`
    NODE_STARRED,  // name is `*` or `**`; VALUE
    NODE_INDEX,    // OBJECT VALUE (a tuple for `a[i, j]`)
    NODE_SLICE,    // LEFT? RIGHT? STEP?
    NODE_UNARY,    // name is the operator (`-`, `not`, `&`, `++`, `sizeof`, `await`); VALUE
    NODE_BINARY,   // name is the operator (`and`, `not in`, `,`); LEFT RIGHT. Chains nest leftward.
    // name is the operator (`=`, `+=`, `:=`); TARGET* TYPE? VALUE?. Only Python's `a = b = c` has
    // several targets. As a statement it stands in a NODE_EXPRESSION in both languages.
    NODE_ASSIGN,
    NODE_CONDITIONAL,   // CONDITION VALUE ELSE
    NODE_CAST,          // name is `static_cast` or its kin, empty for `(T)x`; TYPE VALUE
    NODE_NEW,           // LAUNCH* (placement arguments) TYPE SIZE* ARGUMENT*
    NODE_LAMBDA,        // CAPTURE* DECORATOR* PARAMETER* TYPE? BODY (Python: an expression)
    NODE_CAPTURE,       // name (`x`, `this`, empty for a default); VALUE?. FLAG_REFERENCE for `&`.
    NODE_TUPLE,         // ITEM*
    NODE_LIST,          // ITEM*. Also C++ braces; `.a = 1` is a keyword.
    NODE_SET,           // ITEM*
    NODE_DICT,          // ITEM* (pairs or starred)
    NODE_PAIR,          // LEFT RIGHT
    NODE_COMPREHENSION, // name is `list`, `set`, `dict` or `generator`; VALUE ITEM* (clauses)
    NODE_CLAUSE,        // TARGET VALUE CONDITION*
    NODE_YIELD,         // name is `yield` or `yield from`; VALUE?

    NODE_KIND_COUNT,
} NodeKind;

// What a node is to its parent.
typedef enum {
    ROLE_ITEM,
    ROLE_BODY,
    ROLE_VALUE,
    ROLE_TARGET,
    ROLE_TYPE,
    ROLE_CONDITION,
    ROLE_ELSE,
    ROLE_INITIALIZER,
    ROLE_STEP,
    ROLE_HANDLER,
    ROLE_FINALLY,
    ROLE_LEFT,
    ROLE_RIGHT,
    ROLE_OBJECT,
    ROLE_CALLEE,
    ROLE_ARGUMENT,
    ROLE_LAUNCH,
    ROLE_PARAMETER,
    ROLE_TEMPLATE,
    ROLE_DECORATOR,
    ROLE_CAPTURE,
    ROLE_BASE,
    ROLE_MACRO,
    ROLE_SIZE,
} Role;

typedef enum {
    FLAG_CONST = 1 << 0,            // type: const or constexpr at the top level; function: const
    FLAG_POINTER = 1 << 1,          // type; member
    FLAG_POINTEE_CONST = 1 << 2,    // type: `const T *`
    FLAG_REFERENCE = 1 << 3,        // type: `T &`; capture
    FLAG_RVALUE_REFERENCE = 1 << 4, // type: `T &&`
    FLAG_ARRAY = 1 << 5,            // type, new, delete
    FLAG_STATIC = 1 << 6,           // function; variable (also thread_local and extern)
    FLAG_VIRTUAL = 1 << 7,          // function: virtual, override or final
    FLAG_CONSTEXPR = 1 << 8,        // variable, function, if
    FLAG_POSTFIX = 1 << 9,          // unary
    FLAG_BRACED = 1 << 10,          // call, variable, new: `{a}` rather than `(a)`
    FLAG_MACRO = 1 << 11,           // for-each
    FLAG_VARIADIC = 1 << 12,        // parameter: `*args`, or a C++ pack
    FLAG_KEYWORDS = 1 << 13,        // parameter: `**kwargs`
    FLAG_KEYWORD_ONLY = 1 << 14,    // parameter
    FLAG_POSITIONAL_ONLY = 1 << 15, // parameter
    FLAG_ASYNC = 1 << 16,           // function, for-each, with, clause
    FLAG_FORMATTED = 1 << 17,       // string: an f-string
    FLAG_PARENTHESIZED = 1 << 18,   // any expression
} NodeFlag;

typedef enum {
    TOKEN_WORD, // identifier or keyword
    TOKEN_NUMBER,
    TOKEN_STRING, // or character
    TOKEN_PUNCTUATION,
} TokenKind;

// Code only: comments, layout and `#if 0` blocks make no tokens.
typedef struct {
    uint32_t offset; // in the source, BOM included
    uint32_t length;
    uint32_t line;
    uint32_t partner; // for a bracket, the index of its mate; otherwise its own index
    uint16_t code;    // the front end's own number for a keyword or operator
    uint8_t kind;     // TokenKind
    uint8_t depth;    // Python: the indentation level of its statement, so re-nesting shows
} Token;

typedef struct {
    Str text; // without the comment marks; a block comment is one comment
    uint32_t offset;
    uint32_t line;
    uint32_t last_line;
    bool follows_code; // there is code before it on its line
} Comment;

// One arm of an #if, #ifdef, #elif or #else. All arms but `#if 0` are parsed.
typedef struct Branch {
    Str directive; // `if`, `ifdef`, `ifndef`, `elif` or `else`
    Str condition; // as written; empty for #else
    uint32_t line; // of the directive
    uint32_t last_line;
    const struct Branch *first; // the arm that opens this conditional
    const struct Branch *outer;
    bool is_dead;          // `#if 0`, or the #else of `#if 1`
    bool is_include_guard; // wraps the whole file
} Branch;

typedef struct Tree Tree;
typedef struct Node Node;
typedef struct Var Var;
typedef VEC(const Node *) NodeVec;

struct Node {
    uint8_t kind;   // NodeKind
    uint8_t role;   // Role
    uint32_t flags; // NodeFlag
    uint32_t first_token;
    uint32_t end_token; // one past its last
    Str name;
    const Tree *tree;
    Node *parent;
    Node *first_child;
    Node *next;
    const Var *var; // what a name or capture refers to, or a declaration declares; NULL if unknown
};

// A name declared in this file: variable, parameter, function, class, alias or import.
struct Var {
    Str name;
    // C++: the variable, parameter, init-capture, function, class or alias. Python: the first thing
    // that binds it (a target name, parameter, function, class or import name).
    const Node *declaration;
    const Node *scope;  // the file, namespace, class, function, lambda, block or loop it lives in
    NodeVec mentions;   // every other node whose `var` this is, later bindings too, in source order
    NodeVec rebindings; // Python: those of the mentions that bind it
};

struct Tree {
    Language language;
    Str source;
    const Node *root;
    VEC(Token) tokens; // in source order
    VEC(Comment) comments;
    VEC(const Branch *) branches;
    size_t statement_count;
    size_t unknown_count;
    // The line at which nesting passed the limit, or zero. What lies deeper is an unknown node.
    uint32_t too_deep_line;
};

// Parses any bytes. The tree lives in `arena` and points into `source`. No node lies more than a
// small multiple of `max_depth` below the root, so walking a tree recursively is safe.
const Tree *parse_cpp(Arena *arena, Str source, unsigned max_depth);
const Tree *parse_python(Arena *arena, Str source, unsigned max_depth);
