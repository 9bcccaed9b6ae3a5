// Runs during the build: pack_rules OUTPUT.c rules/FILE.yaml... writes the tables of packed.h.
#include <ctype.h>
#include <stdio.h>

#include "engine/base/buf.h"
#include "engine/base/file.h"
#include "engine/config/yaml_build.h"

typedef struct {
    Buf texts;
    Buf nodes;
    size_t text_size;
} Tables;

// Each text ends with a NUL. The empty ones share the first.
static void add_text(Tables *tables, Str text)
{
    buf_printf(&tables->nodes, "{%zu, %zu}, ", text.len ? tables->text_size : 0, text.len);
    if (text.len == 0)
        return;
    buf_add(&tables->texts, S("\n\""));
    for (size_t i = 0; i < text.len; i++) {
        unsigned char byte = (unsigned char)text.ptr[i];
        buf_printf(&tables->texts, isalnum(byte) || byte == ' ' ? "%c" : "\\%03o", byte);
    }
    buf_add(&tables->texts, S("\\0\""));
    tables->text_size += text.len + 1;
}

// Breadth first, so that the members of each node follow each other. Gives the count of nodes.
static size_t add_tables(Buf *out, const Yaml *root, int number)
{
    Tables tables = {buf_new(out->arena), buf_new(out->arena), .text_size = 1};
    VEC(const Yaml *) queue = {0};
    VEC_PUSH(out->arena, &queue, root);
    for (size_t i = 0; i < queue.count; i++) {
        const Yaml *node = queue.items[i];
        buf_add_char(&tables.nodes, '{');
        add_text(&tables, node->key);
        add_text(&tables, node->text);
        add_text(&tables, node->tag);
        buf_printf(&tables.nodes, "%u, %u, %zu, %zu, %d, %d},\n", node->line, node->last_line,
                   queue.count, node->members.count, (int)node->kind, node->is_quoted);
        FOR_EACH_MEMBER(member, node)
            VEC_PUSH(out->arena, &queue, member);
    }
    buf_printf(out, "static const char texts_%d[] = \"\\0\"%.*s;\n", number,
               STR_ARG(buf_text(&tables.texts)));
    buf_printf(out, "static const PackedNode nodes_%d[] = {\n%.*s};\n", number,
               STR_ARG(buf_text(&tables.nodes)));
    return queue.count;
}

static bool pack(Arena *arena, int count, char **arguments, Error *error)
{
    Buf out = buf_new(arena);
    Buf files = buf_new(arena);
    buf_add(&out, S("#include \"engine/config/packed.h\"\n"));
    for (int i = 2; i < count; i++) {
        Str path = str_from(arguments[i]);
        Str bytes;
        if (!file_read(&bytes, arena, path, error))
            return false;
        const Yaml *root = yaml_read(arena, path, bytes, &yaml_builtin_limits, error);
        if (!root)
            return false;
        buf_printf(&files, "{\"%s\", texts_%d, nodes_%d, %zu},\n", path.ptr, i, i,
                   add_tables(&out, root, i));
    }
    buf_printf(&out, "const PackedFile packed_files[] = {\n%.*s{NULL},\n};\n",
               STR_ARG(buf_text(&files)));
    return file_write_atomically(arena, str_from(arguments[1]), buf_text(&out), error);
}

int main(int count, char **arguments)
{
    Arena *arena = arena_new();
    Error error = {arena, S("usage: pack_rules OUTPUT.c rules/FILE.yaml...")};
    bool is_packed = count > 2 && pack(arena, count, arguments, &error);
    if (!is_packed)
        fprintf(stderr, "%.*s\n", STR_ARG(error.message));
    arena_free(arena);
    return is_packed ? 0 : 1;
}
