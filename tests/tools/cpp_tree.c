// Prints the tree of a C++ file: role, kind, name, flags, line, and the line of what a name means.
//
//   cpp_tree FILE
#include <stdio.h>

#include "engine/base/file.h"
#include "tests/unit/support_outline.h"

enum {
    MAX_DEPTH = 200,
};

static void add_node(Buf *text, const Node *node, int depth)
{
    buf_printf(text, "%*s%s: %s", depth * 2, "", outline_role(node->role),
               outline_kind(node->kind));
    if (node->name.len)
        buf_printf(text, " `%.*s`", STR_ARG(node->name));
    outline_flags(text, node->flags);
    buf_printf(text, " @%u", node_line(node));
    if (node->var && node->var->declaration != node)
        buf_printf(text, " -> %u", node_line(node->var->declaration));
    buf_add_char(text, '\n');
    FOR_CHILD(child, node)
        add_node(text, child, depth + 1);
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: cpp_tree FILE\n", stderr);
        return 2;
    }
    Arena *arena = arena_new();
    Error error = {.arena = arena};
    Str source = {0};
    bool is_read = file_read(&source, arena, str_from(argv[1]), &error);
    if (is_read) {
        Buf text = buf_new(arena);
        add_node(&text, parse_cpp(arena, source, MAX_DEPTH)->root, 0);
        fwrite(text.bytes, 1, text.len, stdout);
    } else {
        fprintf(stderr, "cpp_tree: %.*s\n", STR_ARG(error.message));
    }
    arena_free(arena);
    return is_read ? 0 : 2;
}
