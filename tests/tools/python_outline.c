// Prints what the Python front end sees in each file named on standard input, for python_oracle.py.
// With --speed it prints only how fast they are parsed.
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "engine/base/file.h"
#include "engine/syntax/node.h"
#include "engine/syntax/python/scopes.h"

enum {
    MAX_DEPTH = 200,
    MEGABYTE = 1000 * 1000,
};

static void print_fact(const char *kind, Str name, const Node *node)
{
    printf("%s %.*s %u %u\n", kind, STR_ARG(name), node_line(node), node_last_line(node));
}

static void print_string(const Node *string)
{
    printf("string %u ", node_line(string));
    for (size_t i = 0; i < string->name.len; i++)
        printf("%02x", (unsigned char)string->name.ptr[i]);
    putchar('\n');
}

// Ends with the last line of the scope that the name lives in, or zero for a global.
static void print_name(const Node *name)
{
    const Node *scope = name->var ? name->var->scope : NULL;
    // CPython counts the brackets of `f(x for x in y)` to the generator, so its target stands in.
    if (node_is(scope, NODE_COMPREHENSION))
        scope = node_child(node_child(scope, ROLE_ITEM), ROLE_TARGET);
    printf("%s %.*s %u %u\n", python_binds_name(name) ? "store" : "load", STR_ARG(name->name),
           node_line(name), node_is(scope, NODE_FILE) ? 0 : node_last_line(scope));
}

static void print_node(const Node *node)
{
    if (node->kind == NODE_FUNCTION || node->kind == NODE_CLASS)
        print_fact(node->kind == NODE_CLASS ? "class" : "def", node->name, node);
    else if (node->kind == NODE_CALL)
        print_fact("call", call_name(node), node);
    else if (node->kind == NODE_UNKNOWN)
        print_fact("unknown", node->name, node);
    else if (node->kind == NODE_STRING && !node_has(node, FLAG_FORMATTED))
        print_string(node);
    else if (node->kind == NODE_NAME)
        print_name(node);
}

// CPython has no calls or names for patterns, `global` and what follows `as` outside a `with`.
static bool has_no_counterpart(const Node *node)
{
    return node->kind == NODE_IMPORT || node->kind == NODE_GLOBAL
           || (node->role == ROLE_VALUE && node_is(node->parent, NODE_CASE))
           || (node->role == ROLE_TARGET && node_is(node->parent, NODE_CATCH));
}

static void print_outline(Str path, const Tree *tree)
{
    printf("file %.*s\n", STR_ARG(path));
    for (const Node *node = tree->root; node;) {
        if (has_no_counterpart(node)) {
            node = node_walk_past(node, tree->root);
            continue;
        }
        print_node(node);
        node = node_walk(node, tree->root);
    }
}

static bool parse_each(Str paths, bool measures, Error *error)
{
    size_t bytes = 0;
    clock_t ticks = 0;
    Arena *arena = arena_child(error->arena);
    for (Str path; str_next_line(&path, &paths); arena_reset(arena)) {
        Str source = {0};
        if (!file_read(&source, arena, path, error))
            return false;
        clock_t start = clock();
        const Tree *tree = parse_python(arena, source, MAX_DEPTH);
        ticks += clock() - start;
        bytes += source.len;
        if (!measures)
            print_outline(path, tree);
    }
    double megabytes = (double)bytes / MEGABYTE;
    if (measures)
        printf("%.1f MB at %.1f MB/s of CPU time\n", megabytes,
               megabytes * CLOCKS_PER_SEC / (double)ticks);
    return true;
}

int main(int argc, char **argv)
{
    Error error = {.arena = arena_new()};
    Str paths = {0};
    bool measures = argc > 1 && strcmp(argv[1], "--speed") == 0;
    bool succeeded =
        file_read_descriptor(&paths, error.arena, STDIN_FILENO, S("standard input"), &error)
        && parse_each(paths, measures, &error);
    if (!succeeded)
        fprintf(stderr, "%.*s\n", STR_ARG(error.message));
    arena_free(error.arena);
    return succeeded ? 0 : 2;
}
