#include "engine/model/integration/guards.h"

#include "engine/base/path.h"
#include "engine/model/operators/unit.h"

static const Node *start_of(const Registration *registration)
{
    return registration->python && registration->route.count ? registration->route.items[0] : NULL;
}

NodeVec uses_of_start(Codebase *codebase, const Registration *registration)
{
    NodeVec uses = {0};
    const Node *start = node_enclosing(start_of(registration), NODE_FUNCTION);
    StrVec paths =
        start ? file_set_with_word(layout_python_package(codebase), start->name) : (StrVec){0};
    FOR_EACH(path, paths) {
        const Tree *tree = codebase_tree(codebase, *path);
        FOR_DESCENDANT(node, tree ? tree->root : NULL) {
            if ((node->kind == NODE_NAME || node->kind == NODE_MEMBER)
                && str_eq(node->name, start->name))
                VEC_PUSH(codebase->arena, &uses, node);
        }
    }
    return uses;
}

// Whether the module is named somewhere, but never by a plain import at the top of a file.
static bool is_loaded_on_demand(Codebase *codebase, const Registration *registration)
{
    Str stem = path_stem(registration->path);
    if (str_is(stem, "__init__"))
        return false;
    bool is_named = false;
    StrVec paths = file_set_with_word(layout_python_package(codebase), stem);
    FOR_EACH(path, paths) {
        const Tree *tree =
            str_eq(*path, registration->path) ? NULL : codebase_tree(codebase, *path);
        FOR_DESCENDANT(node, tree ? tree->root : NULL) {
            if ((node->kind != NODE_IMPORT && node->kind != NODE_STRING)
                || !str_contains_word(node_text(node), stem))
                continue;
            if (node->kind == NODE_IMPORT && node->parent == tree->root)
                return false;
            is_named = true;
        }
    }
    return is_named;
}

bool start_is_known(Codebase *codebase, const Registration *registration)
{
    const Node *function = node_enclosing(start_of(registration), NODE_FUNCTION);
    if (!function)
        return !is_loaded_on_demand(codebase, registration);
    if (node_child(function, ROLE_DECORATOR) || node_enclosing(function, NODE_CLASS))
        return false;
    NodeVec uses = uses_of_start(codebase, registration);
    FOR_EACH(use, uses) {
        if ((*use)->role != ROLE_CALLEE)
            return false;
    }
    return true;
}

// A parameter or loop variable has another value each time that the condition is reached.
static bool varies(const Node *condition)
{
    FOR_DESCENDANT(node, condition) {
        const Node *declaration = node_var(node) ? node->var->declaration : NULL;
        if (node_is(declaration, NODE_PARAMETER)
            || (declaration && declaration->role == ROLE_TARGET
                && !node_is(declaration->parent, NODE_ASSIGN)))
            return true;
    }
    return false;
}

static bool may_leave(const Node *statement)
{
    FOR_DESCENDANT(node, statement) {
        bool is_jump =
            node->kind == NODE_RETURN || node->kind == NODE_CONTINUE || node->kind == NODE_BREAK;
        if (is_jump && node_function(node) == node_function(statement))
            return true;
    }
    return false;
}

static void add_code(Arena *arena, StrVec *guards, const Registration *owner, const Node *condition,
                     bool holds)
{
    const void *occasion = varies(condition) ? owner : NULL;
    VEC_PUSH(arena, guards,
             str_format(arena, "%d %p %.*s", holds, occasion, STR_ARG(node_text(condition))));
}

static void add_guards_around(Arena *arena, StrVec *guards, const Registration *owner,
                              const Node *node)
{
    if (!node)
        return;
    for (const Branch *arm = tree_branch_at(node->tree, node_line(node)); arm; arm = arm->outer)
        VEC_PUSH(arena, guards,
                 str_format(arena, "#%.*s %.*s", STR_ARG(arm->directive),
                            STR_ARG(arm->condition.len ? arm->condition : arm->first->condition)));
    for (; node->parent && node->kind != NODE_FUNCTION; node = node->parent) {
        const Node *holder = node->parent;
        const Node *condition = node_child(holder, ROLE_CONDITION);
        if (condition && node != condition)
            add_code(arena, guards, owner, condition, node->role != ROLE_ELSE);
        else if (node->kind == NODE_CASE || node->kind == NODE_CATCH)
            add_code(arena, guards, owner, node, true);
        if (holder->kind != NODE_BLOCK)
            continue;
        for (const Node *earlier = holder->first_child; earlier != node; earlier = earlier->next) {
            if (earlier->kind == NODE_IF && may_leave(earlier))
                add_code(arena, guards, owner, node_child(earlier, ROLE_CONDITION), false);
        }
    }
}

// Each guard is a text, which is equal for two guards that hold together.
static StrVec guards_of(Codebase *codebase, const Registration *registration)
{
    Arena *arena = codebase->arena;
    StrVec guards = {0};
    FOR_EACH(step, registration->route)
        add_guards_around(arena, &guards, registration, *step);
    add_guards_around(arena, &guards, registration, registration->node);
    if (registration->python && !start_is_known(codebase, registration)) {
        const Node *function = node_enclosing(start_of(registration), NODE_FUNCTION);
        VEC_PUSH(arena, &guards,
                 str_format(arena, "%p %.*s", (const void *)function, STR_ARG(registration->path)));
    }
    return guards;
}

static bool includes(StrVec all, StrVec some)
{
    FOR_EACH(guard, some) {
        if (!strvec_has(all, *guard))
            return false;
    }
    return true;
}

// Whether a build file names what tells the two paths apart, as one that picks between them does.
static bool build_may_choose(Codebase *codebase, Str a, Str b)
{
    StrVec own = str_split(codebase->arena, a, S("/"));
    StrVec other = str_split(codebase->arena, b, S("/"));
    for (size_t i = 0; i < own.count && i < other.count; i++) {
        if (str_eq(own.items[i], other.items[i]))
            continue;
        StrVec files = codebase_files(codebase, layout_of(codebase)->cpp, "build_files");
        files = codebase_search(codebase, files, (StrVec){&own.items[i], 1});
        return codebase_search(codebase, files, (StrVec){&other.items[i], 1}).count;
    }
    return false;
}

bool are_made_together(Codebase *codebase, const Registration *a, const Registration *b)
{
    bool are_cpp_kernels =
        a->node && b->node && !a->python && !b->python && a->purpose == b->purpose;
    if (are_cpp_kernels && build_may_choose(codebase, a->path, b->path))
        return false;
    StrVec own = guards_of(codebase, a);
    StrVec other = guards_of(codebase, b);
    return includes(own, other) || includes(other, own);
}
