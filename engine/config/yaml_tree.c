#include "engine/config/yaml_build.h"

enum {
    LARGEST_UNINDEXED_MAP = 24,
};

const YamlLimits yaml_builtin_limits = {.depth = 64, .alias_nodes = 1000000};

const Yaml *yaml_get(const Yaml *map, Str key)
{
    if (!map || map->kind != YAML_MAP)
        return NULL;
    if (map->by_key)
        return map_get(map->by_key, key);
    FOR_EACH_MEMBER(member, map) {
        if (str_eq(member->key, key))
            return member;
    }
    return NULL;
}

Str yaml_text(const Yaml *scalar)
{
    return scalar && scalar->kind == YAML_TEXT ? scalar->text : S("");
}

YamlStore *yaml_store_new(Arena *arena)
{
    YamlStore *store = NEW(arena, YamlStore);
    store->arena = arena_child(arena);
    pthread_mutex_init(&store->lock, NULL);
    return store;
}

Yaml *yaml_new(Arena *arena, YamlKind kind, const Yaml *origin)
{
    Yaml *node = NEW(arena, Yaml);
    node->kind = kind;
    node->key = origin->key;
    node->text = S("");
    node->path = origin->path;
    node->line = origin->line;
    node->last_line = origin->last_line;
    node->store = origin->store;
    return node;
}

Yaml *yaml_new_text(Arena *arena, Str key, Str text, const Yaml *origin)
{
    Yaml *node = yaml_new(arena, YAML_TEXT, origin);
    node->key = key;
    node->text = str_copy(arena, text);
    node->is_quoted = true;
    return node;
}

void yaml_index_members(Arena *arena, Yaml *map)
{
    if (map->kind != YAML_MAP || map->members.count <= LARGEST_UNINDEXED_MAP)
        return;
    map->by_key = NEW(arena, Map);
    FOR_EACH_MEMBER(member, map)
        map_put(arena, map->by_key, member->key, member);
}

static Yaml *copy_without_members(Arena *arena, const Yaml *node)
{
    Yaml *copy = yaml_new(arena, node->kind, node);
    copy->text = node->text;
    copy->tag = node->tag;
    copy->is_quoted = node->is_quoted;
    return copy;
}

Yaml *yaml_copy(Arena *arena, const Yaml *node)
{
    Yaml *copy = copy_without_members(arena, node);
    FOR_EACH_MEMBER(member, node)
        VEC_PUSH(arena, &copy->members, member);
    yaml_index_members(arena, copy);
    return copy;
}

const Yaml *yaml_with_key(Arena *arena, const Yaml *node, Str key)
{
    if (str_eq(node->key, key))
        return node;
    Yaml *copy = copy_without_members(arena, node);
    copy->key = key;
    copy->members = node->members;
    copy->by_key = node->by_key;
    return copy;
}

void yaml_put(Arena *arena, Yaml *map, const Yaml *member)
{
    const Yaml *old = yaml_get(map, member->key);
    if (old) {
        FOR_EACH(slot, map->members) {
            if (*slot == old)
                *slot = member;
        }
    } else {
        VEC_PUSH(arena, &map->members, member);
    }
    if (map->by_key)
        map_put(arena, map->by_key, member->key, member);
    else
        yaml_index_members(arena, map);
}

StrVec yaml_keys(Arena *arena, const Yaml *map)
{
    StrVec keys = {0};
    FOR_EACH_MEMBER(member, map)
        VEC_PUSH(arena, &keys, member->key);
    return keys;
}

bool yaml_fail(Error *error, const Yaml *at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Str cause = str_vformat(error->arena, format, arguments);
    va_end(arguments);
    return error_set(error, "%.*s:%u: %.*s", STR_ARG(at->path), at->line, STR_ARG(cause));
}
