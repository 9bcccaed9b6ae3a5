#include "engine/config/packed.h"

#include "engine/config/yaml_build.h"

static Str unpack_text(const PackedFile *file, PackedText text)
{
    return (Str){file->texts + text.offset, text.length};
}

const Yaml *packed_file_tree(Arena *arena, const PackedFile *file)
{
    Yaml *nodes = NEW_ARRAY(arena, Yaml, file->node_count);
    const Yaml **addresses = NEW_ARRAY(arena, const Yaml *, file->node_count);
    YamlStore *store = yaml_store_new(arena);
    Str path = str_from(file->path);
    // Backwards, so that a map's members are ready when it is indexed.
    for (size_t i = file->node_count; i-- > 0;) {
        const PackedNode *packed = &file->nodes[i];
        Yaml *node = &nodes[i];
        node->kind = packed->kind;
        node->key = unpack_text(file, packed->key);
        node->text = unpack_text(file, packed->text);
        node->tag = unpack_text(file, packed->tag);
        node->is_quoted = packed->is_quoted;
        node->members.items = addresses + packed->first_member;
        node->members.count = node->members.capacity = packed->member_count;
        node->path = path;
        node->line = packed->line;
        node->last_line = packed->last_line;
        node->store = store;
        yaml_index_members(arena, node);
        addresses[i] = node;
    }
    return nodes;
}
