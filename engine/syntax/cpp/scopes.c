#include "engine/syntax/cpp/scopes.h"

#include "engine/syntax/cpp/codes.h"
#include "engine/syntax/cpp/cpp_node.h"
#include "engine/syntax/cpp/symbols.h"
#include "engine/syntax/node.h"

enum {
    HEIGHT_PER_DEPTH = 8,
    MAX_NAMESPACE_PARTS = 8,
};

typedef struct {
    Symbols symbols;
    Tree *tree;
    size_t height;
    size_t max_height;
} Binder;

static void bind(Binder *binder, Node *node);

static void bind_children(Binder *binder, Node *node)
{
    for (Node *child = node->first_child; child; child = child->next)
        bind(binder, child);
}

static void refer(Binder *binder, Node *node, Var *var)
{
    node->var = var;
    if (var && var->declaration != node)
        VEC_PUSH(binder->symbols.arena, &var->mentions, node);
}

static Str qualifier_of(Str name)
{
    size_t last = name_last_part(name).len;
    return name.len >= last + 2 ? str_slice(name, 0, name.len - last - 2) : (Str){0};
}

static bool is_definition(const Node *node)
{
    return node_child(node, ROLE_BODY) != NULL;
}

// Makes `node` the declaration, and the prototype a mention, keeping mentions in source order.
static void prefer_definition(Binder *binder, Var *var, const Node *node)
{
    const Node *prototype = var->declaration;
    if (prototype->kind != node->kind || !is_definition(node) || is_definition(prototype))
        return;
    var->declaration = node;
    VEC_PUSH(binder->symbols.arena, &var->mentions, prototype);
    const Node **mentions = var->mentions.items;
    for (size_t i = var->mentions.count - 1;
         i > 0 && mentions[i - 1]->first_token > prototype->first_token; i--) {
        mentions[i] = mentions[i - 1];
        mentions[i - 1] = prototype;
    }
}

static void declare(Binder *binder, Node *node)
{
    if (node->name.len == 0)
        return;
    Var *var = memchr(node->name.ptr, ':', node->name.len)
                   ? symbols_find(&binder->symbols, node->name)
                   : symbols_declare(&binder->symbols, node->name, node);
    if (var && var->declaration != node)
        prefer_definition(binder, var, node);
    refer(binder, node, var);
}

static void bind_name(Binder *binder, Node *node)
{
    const Symbols *symbols = &binder->symbols;
    bool is_global = node->end_token > node->first_token + 1
                     && binder->tree->tokens.items[node->first_token].code == P_SCOPE;
    bool is_initialized_member = node->role == ROLE_CALLEE && node->parent->role == ROLE_INITIALIZER
                                 && node_is(node->parent->parent, NODE_FUNCTION);
    if (is_initialized_member)
        refer(binder, node, symbols_find_member(symbols, node->name));
    else
        refer(binder, node, (is_global ? symbols_find_global : symbols_find)(symbols, node->name));
    Str qualifier = node->end_token > node->first_token + 1 ? qualifier_of(node->name) : (Str){0};
    ((CppNode *)node)->qualifier = qualifier.len ? symbols_find(symbols, qualifier) : NULL;
    bind_children(binder, node);
}

static void bind_member(Binder *binder, Node *node)
{
    bind_children(binder, node);
    const Node *object = node->first_child;
    if (node_is_named(object, NODE_UNARY, "*"))
        object = object->first_child;
    if (node_is_named(object, NODE_CONSTANT, "this"))
        refer(binder, node, symbols_find_member(&binder->symbols, node->name));
}

static void bind_in_scope(Binder *binder, Node *node)
{
    size_t depth = binder->symbols.scopes.count;
    symbols_open(&binder->symbols, node, NULL);
    bind_children(binder, node);
    symbols_close(&binder->symbols, depth);
}

static bool declares_its_name(const Node *function)
{
    if (node_child(function, ROLE_MACRO))
        return false;
    return node_child(function, ROLE_TYPE) || str_contains(function->name, S("operator"));
}

static void bind_function(Binder *binder, Node *node)
{
    Symbols *symbols = &binder->symbols;
    if (declares_its_name(node))
        declare(binder, node);
    size_t depth = symbols->scopes.count;
    Str qualifier = qualifier_of(node->name);
    Space *home = qualifier.len ? symbols_find_space(symbols, qualifier) : NULL;
    if (home)
        symbols_open(symbols, node, home);
    bind_in_scope(binder, node);
    symbols_close(symbols, depth);
}

static void bind_lambda(Binder *binder, Node *node)
{
    Node *child = node->first_child;
    for (; child && child->role == ROLE_CAPTURE; child = child->next) {
        if (!child->first_child)
            refer(binder, child, symbols_find(&binder->symbols, child->name));
        bind(binder, child);
    }
    size_t depth = binder->symbols.scopes.count;
    symbols_open(&binder->symbols, node, NULL);
    for (Node *capture = node->first_child; capture != child; capture = capture->next) {
        if (capture->first_child)
            declare(binder, capture);
    }
    for (; child; child = child->next)
        bind(binder, child);
    symbols_close(&binder->symbols, depth);
}

static Space *add_space(Binder *binder, Str name)
{
    Space *space = NEW(binder->symbols.scratch, Space);
    Space *outer = symbols_innermost_space(&binder->symbols);
    if (name.len && !space_child(outer, name))
        map_put(binder->symbols.scratch, &outer->spaces, name, space);
    return space;
}

static void bind_namespace(Binder *binder, Node *node)
{
    Symbols *symbols = &binder->symbols;
    size_t depth = symbols->scopes.count;
    Str rest = node->name;
    bool has_more = true;
    for (int i = 0; has_more && i < MAX_NAMESPACE_PARTS; i++) {
        Str part = {0};
        has_more = str_cut(&part, &rest, rest, S("::"));
        Space *outer = symbols_innermost_space(symbols);
        Space *space = part.len ? space_child(outer, part) : outer;
        symbols_open(symbols, node, space ? space : add_space(binder, part));
    }
    bind_children(binder, node);
    symbols_close(symbols, depth);
}

// Methods see the members that are declared after them.
static void declare_members(Binder *binder, const Node *body)
{
    FOR_CHILD(member, body) {
        if (member->kind == NODE_FUNCTION && declares_its_name(member))
            symbols_declare(&binder->symbols, member->name, member);
        if (member->kind != NODE_DECLARATION)
            continue;
        FOR_ROLE(variable, member, ROLE_ITEM)
            symbols_declare(&binder->symbols, variable->name, variable);
    }
}

static void bind_class(Binder *binder, Node *node)
{
    Symbols *symbols = &binder->symbols;
    declare(binder, node);
    size_t depth = symbols->scopes.count;
    symbols_open(symbols, node, NULL);
    Node *body = node->first_child;
    for (; body && body->role != ROLE_BODY; body = body->next)
        bind(binder, body);
    if (body) {
        Space *space = add_space(binder, name_last_part(node->name));
        space->is_class = true;
        FOR_ROLE(base, node, ROLE_BASE)
            space_use(symbols->scratch, space, symbols_find_space(symbols, base->name));
        symbols_open(symbols, node, space);
        declare_members(binder, body);
        bind_children(binder, body);
    }
    symbols_close(symbols, depth);
}

static void bind_enum(Binder *binder, Node *node)
{
    Symbols *symbols = &binder->symbols;
    declare(binder, node);
    size_t depth = symbols->scopes.count;
    bool is_scoped = node->first_token + 1 < node->end_token
                     && binder->tree->tokens.items[node->first_token + 1].code == K_CLASS;
    if (is_scoped)
        symbols_open(symbols, node, add_space(binder, node->name));
    bind_children(binder, node);
    symbols_close(symbols, depth);
}

// A parameter in a macro's arguments declares nothing that is known here.
static bool is_real_parameter(const Node *node)
{
    return node->role == ROLE_PARAMETER || node->role == ROLE_TEMPLATE;
}

static void bind_variable(Binder *binder, Node *node)
{
    Node *child = node->first_child;
    for (; child && (child->role == ROLE_TYPE || child->role == ROLE_DECORATOR);
         child = child->next)
        bind(binder, child);
    if (node->kind == NODE_VARIABLE || is_real_parameter(node))
        declare(binder, node);
    for (; child; child = child->next)
        bind(binder, child);
}

// The range is evaluated before the loop's variable exists.
static void bind_for_each(Binder *binder, Node *node)
{
    size_t depth = binder->symbols.scopes.count;
    symbols_open(&binder->symbols, node, NULL);
    Node *target = NULL;
    for (Node *child = node->first_child; child; child = child->next) {
        if (child->role == ROLE_BODY && target) {
            bind(binder, target);
            target = NULL;
        }
        if (child->role == ROLE_TARGET)
            target = child;
        else
            bind(binder, child);
    }
    symbols_close(&binder->symbols, depth);
}

static void bind_by_kind(Binder *binder, Node *node)
{
    switch (node->kind) {
    case NODE_NAME:
    case NODE_TYPE:
        bind_name(binder, node);
        break;
    case NODE_MEMBER:
        bind_member(binder, node);
        break;
    case NODE_VARIABLE:
    case NODE_PARAMETER:
        bind_variable(binder, node);
        break;
    case NODE_FUNCTION:
        bind_function(binder, node);
        break;
    case NODE_LAMBDA:
        bind_lambda(binder, node);
        break;
    case NODE_NAMESPACE:
        bind_namespace(binder, node);
        break;
    case NODE_CLASS:
        bind_class(binder, node);
        break;
    case NODE_ENUM:
        bind_enum(binder, node);
        break;
    case NODE_FOR_EACH:
        bind_for_each(binder, node);
        break;
    case NODE_ALIAS:
        bind_in_scope(binder, node);
        declare(binder, node);
        break;
    case NODE_EMPTY: // `using namespace` has the namespace's name, which may be an alias
        if (node->name.len)
            refer(binder, node, symbols_find(&binder->symbols, node->name));
        space_use(binder->symbols.scratch, symbols_innermost_space(&binder->symbols),
                  symbols_find_space(&binder->symbols, node->name));
        bind_children(binder, node);
        break;
    case NODE_BLOCK:
    case NODE_IF:
    case NODE_FOR:
    case NODE_WHILE:
    case NODE_SWITCH:
    case NODE_CATCH:
    case NODE_MACRO:
        if (node->kind == NODE_BLOCK && node->parent->kind == NODE_CASE)
            bind_children(binder, node);
        else
            bind_in_scope(binder, node);
        break;
    default:
        bind_children(binder, node);
    }
}

static void bind(Binder *binder, Node *node)
{
    if (binder->height >= binder->max_height && node->first_child) {
        node->kind = NODE_UNKNOWN;
        node->first_child = NULL;
        binder->tree->unknown_count++;
        if (!binder->tree->too_deep_line)
            binder->tree->too_deep_line = node_line(node);
        return;
    }
    binder->height++;
    bind_by_kind(binder, node);
    binder->height--;
}

void cpp_bind(Arena *arena, Arena *scratch, Tree *tree, Node *root, unsigned max_depth)
{
    Binder binder = {.symbols = {.arena = arena, .scratch = scratch},
                     .tree = tree,
                     .max_height = (size_t)max_depth * HEIGHT_PER_DEPTH};
    symbols_open(&binder.symbols, root, NEW(scratch, Space));
    bind_children(&binder, root);
}
