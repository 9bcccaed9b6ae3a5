// Measures how much of a tree of C++ files is parsed, and how fast in CPU time.
//
//   cpp_measure [--list] FILE|FOLDER...
//
// --list prints each unknown node. Unknown macro arguments count as unknown statements too.
#include <fts.h>
#include <stdio.h>
#include <time.h>

#include "engine/base/file.h"
#include "engine/base/path.h"
#include "engine/syntax/node.h"

enum {
    MAX_DEPTH = 200,
};

typedef struct {
    bool lists_unknown;
    size_t files;
    size_t bytes;
    size_t statements;
    size_t unknown;
    size_t too_deep;
    clock_t ticks;
} Totals;

static bool is_cpp(Str path)
{
    static const char *const EXTENSIONS[] = {".c",  ".cc",  ".cpp", ".cxx", ".h",   ".hpp",
                                             ".cu", ".cuh", ".su",  ".mu",  ".muh", ".hip"};
    for (size_t i = 0; i < COUNT_OF(EXTENSIONS); i++) {
        if (str_is(path_extension(path), EXTENSIONS[i]))
            return true;
    }
    return false;
}

static void list_unknown(Arena *arena, Str path, const Tree *tree)
{
    const Node *node = tree->root;
    while (node) {
        if (node->kind != NODE_UNKNOWN) {
            node = node_walk(node, tree->root);
            continue;
        }
        Str excerpt = node_excerpt(arena, node);
        printf("%.*s:%u: %.*s\n", STR_ARG(path), node_line(node), STR_ARG(excerpt));
        node = node_walk_past(node, tree->root);
    }
}

static bool measure(Totals *totals, Arena *arena, Str path)
{
    Error error = {.arena = arena};
    Str source = {0};
    if (!file_read(&source, arena, path, &error)) {
        fprintf(stderr, "cpp_measure: %.*s\n", STR_ARG(error.message));
        return false;
    }
    clock_t start = clock();
    const Tree *tree = parse_cpp(arena, source, MAX_DEPTH);
    totals->ticks += clock() - start;
    totals->files++;
    totals->bytes += source.len;
    totals->statements += tree->statement_count;
    totals->unknown += tree->unknown_count;
    totals->too_deep += tree->too_deep_line != 0;
    if (totals->lists_unknown)
        list_unknown(arena, path, tree);
    return true;
}

static bool measure_all(Totals *totals, char **paths)
{
    FTS *walk = fts_open(paths, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    if (!walk)
        return false;
    Arena *arena = arena_new();
    bool is_read = true;
    for (const FTSENT *entry = fts_read(walk); entry && is_read; entry = fts_read(walk)) {
        Str path = str_from(entry->fts_path);
        if (entry->fts_info == FTS_NS || (entry->fts_info == FTS_F && is_cpp(path)))
            is_read = measure(totals, arena, path);
        arena_reset(arena);
    }
    arena_free(arena);
    fts_close(walk);
    return is_read;
}

int main(int argc, char **argv)
{
    Totals totals = {.lists_unknown = argc > 1 && strcmp(argv[1], "--list") == 0};
    char **paths = argv + 1 + totals.lists_unknown;
    if (!*paths) {
        fputs("usage: cpp_measure [--list] FILE|FOLDER...\n", stderr);
        return 2;
    }
    if (!measure_all(&totals, paths))
        return 2;
    if (totals.statements == 0) {
        fputs("cpp_measure: found no C++ statements\n", stderr);
        return 2;
    }
    double megabytes = (double)totals.bytes / 1e6;
    printf("%zu files, %.1f MB, %.0f MB/s; %zu of %zu statements unknown (%.3f%%); %zu too deep\n",
           totals.files, megabytes, megabytes * CLOCKS_PER_SEC / (double)(totals.ticks + 1),
           totals.unknown, totals.statements,
           100.0 * (double)totals.unknown / (double)totals.statements, totals.too_deep);
    return 0;
}
