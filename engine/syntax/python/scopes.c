#include "engine/syntax/python/scopes.h"

#include "engine/base/map.h"
#include "engine/syntax/node.h"

enum {
    NODES_PER_NESTING = 4,
};

typedef struct Scope {
    const Node *node;
    struct Scope *outer;
    Map vars;
    Map borrowed; // the `global` or `nonlocal` statement for each name that one lists
} Scope;

typedef struct {
    Node *node;
    Scope *scope;
    bool binds;
} Occurrence;

typedef struct {
    Arena *arena;
    Arena *scratch;
    Tree *tree;
    Scope *file;
    size_t deepest;
    VEC(Occurrence) occurrences;
} Binder;

// In a pattern, a bare name captures, unless it is a class or the start of a dotted constant.
static bool is_capture(const Node *name)
{
    if (name->role == ROLE_CALLEE || name->role == ROLE_OBJECT || str_is(name->name, "_"))
        return false;
    const Node *part = name;
    while (part->parent->kind >= NODE_NAME)
        part = part->parent;
    return part->parent->kind == NODE_CASE && part->role == ROLE_VALUE;
}

static bool is_target(const Node *name)
{
    const Node *part = name;
    while (part->parent->kind == NODE_TUPLE || part->parent->kind == NODE_LIST
           || part->parent->kind == NODE_STARRED)
        part = part->parent;
    return part->role == ROLE_TARGET;
}

static bool is_named_declaration(const Node *node)
{
    return node->kind == NODE_FUNCTION || node->kind == NODE_CLASS || node->kind == NODE_PARAMETER
           || node->kind == NODE_ALIAS
           || (node->kind == NODE_IMPORT_NAME && !str_is(node->name, "*"));
}

bool python_binds_name(const Node *node)
{
    if (node_is(node, NODE_NAME))
        return is_target(node) || is_capture(node);
    return node && is_named_declaration(node);
}

// `import a.b` binds `a`.
static Str bound_name(const Node *node)
{
    if (node->kind != NODE_IMPORT_NAME)
        return node->name;
    if (node->first_child)
        return node->first_child->name;
    Str package = {0};
    str_cut(&package, NULL, node->name, S("."));
    return package;
}

static void note(Binder *binder, Node *node, Scope *scope, bool binds)
{
    VEC_PUSH(binder->scratch, &binder->occurrences, (Occurrence){node, scope, binds});
}

static void note_name(Binder *binder, Node *name, Scope *scope, bool in_pattern)
{
    if (name->parent->kind == NODE_GLOBAL)
        map_put(binder->scratch, &scope->borrowed, name->name, name->parent);
    if (name->role == ROLE_TARGET && node_is_named(name->parent, NODE_ASSIGN, ":=")) {
        while (scope->node->kind == NODE_COMPREHENSION)
            scope = scope->outer;
    }
    note(binder, name, scope, is_target(name) || (in_pattern && is_capture(name)));
}

static Scope *scope_opened_by(Binder *binder, const Node *node, Scope *outer)
{
    if (node->kind != NODE_FUNCTION && node->kind != NODE_LAMBDA && node->kind != NODE_CLASS
        && node->kind != NODE_COMPREHENSION && node->kind != NODE_ALIAS)
        return outer;
    Scope *scope = NEW(binder->scratch, Scope);
    scope->node = node;
    scope->outer = outer;
    return scope;
}

// Decorators, bases, annotations, defaults and a comprehension's first iterable are evaluated
// before the scope that they are written in exists.
static bool is_evaluated_outside(const Node *child)
{
    const Node *parent = child->parent;
    switch (parent->kind) {
    case NODE_FUNCTION:
    case NODE_CLASS:
        return child->role == ROLE_DECORATOR || child->role == ROLE_BASE
               || child->role == ROLE_TYPE;
    case NODE_PARAMETER:
        return true;
    case NODE_CLAUSE:
        return child->role == ROLE_VALUE && parent->parent->first_child->next == parent;
    default:
        return false;
    }
}

static void cut_off(Binder *binder, Node *node)
{
    uint32_t line = node_line(node);
    if (!binder->tree->too_deep_line || line < binder->tree->too_deep_line)
        binder->tree->too_deep_line = line;
    binder->tree->unknown_count++;
    node->kind = NODE_UNKNOWN;
    node->name = (Str){0};
    node->first_child = NULL;
}

static void collect(Binder *binder, Node *node, Scope *scope, size_t depth, bool in_pattern)
{
    if (node->kind == NODE_NAME) {
        note_name(binder, node, scope, in_pattern);
        return;
    }
    if (is_named_declaration(node))
        note(binder, node, scope, true);
    if (!node->first_child || node->kind == NODE_IMPORT_NAME)
        return;
    if (depth > binder->deepest) {
        cut_off(binder, node);
        return;
    }
    Scope *inner = scope_opened_by(binder, node, scope);
    for (Node *child = node->first_child; child; child = child->next)
        collect(binder, child, is_evaluated_outside(child) ? inner->outer : inner, depth + 1,
                node->kind == NODE_CASE ? child->role == ROLE_VALUE : in_pattern);
}

static void declare(Binder *binder, const Occurrence *binding)
{
    Str name = bound_name(binding->node);
    Scope *scope = binding->scope;
    const Node *borrowing = scope->borrowed.entries.count ? map_get(&scope->borrowed, name) : NULL;
    if (node_is_named(borrowing, NODE_GLOBAL, "nonlocal"))
        return;
    if (borrowing)
        scope = binder->file;
    Var *var = map_get(&scope->vars, name);
    if (!var) {
        var = NEW(binder->arena, Var);
        *var = (Var){.name = name, .declaration = binding->node, .scope = scope->node};
        map_put(binder->scratch, &scope->vars, name, var);
    }
    binding->node->var = var;
}

// A class body sees its own name only once it is bound (`size = size`), and its methods never do.
static bool is_visible(const Var *var, const Scope *scope, const Occurrence *use)
{
    if (scope->node->kind != NODE_CLASS || var->declaration->role == ROLE_TEMPLATE)
        return true;
    const Node *binding = var->declaration;
    if (binding->parent->kind == NODE_ASSIGN)
        binding = binding->parent;
    return scope == use->scope && use->node->first_token >= binding->end_token;
}

static const Var *look_up(const Binder *binder, const Occurrence *use)
{
    Str name = bound_name(use->node);
    for (const Scope *scope = use->scope; scope; scope = scope->outer) {
        if (scope->borrowed.entries.count
            && node_is_named(map_get(&scope->borrowed, name), NODE_GLOBAL, "global"))
            scope = binder->file;
        const Var *var = map_get(&scope->vars, name);
        if (var && is_visible(var, scope, use))
            return var;
    }
    return NULL;
}

void py_bind_names(Arena *arena, Arena *scratch, Tree *tree, Node *root, unsigned max_depth)
{
    Scope file = {.node = root};
    Binder binder = {arena, scratch, tree, &file, (size_t)max_depth * NODES_PER_NESTING};
    collect(&binder, root, &file, 0, false);
    FOR_EACH(occurrence, binder.occurrences) {
        if (occurrence->binds)
            declare(&binder, occurrence);
    }
    FOR_EACH(occurrence, binder.occurrences) {
        Node *node = occurrence->node;
        if (!node->var)
            node->var = look_up(&binder, occurrence);
        Var *var = (Var *)node->var;
        if (!var || var->declaration == node)
            continue;
        VEC_PUSH(arena, &var->mentions, node);
        if (occurrence->binds)
            VEC_PUSH(arena, &var->rebindings, node);
    }
}
