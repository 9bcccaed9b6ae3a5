// Builds a tree from libyaml's events, within the limits on depth and aliases.
#include <yaml.h>

#include "engine/config/yaml_build.h"

// A node with what it would come to if its aliases were written out.
typedef struct {
    Yaml *node;
    size_t size;
    unsigned height;
} Measured;

typedef struct {
    Arena *arena;
    Error *error;
    const YamlLimits *limits;
    Str bytes;
    Yaml here; // the place of the current event
    yaml_parser_t parser;
    yaml_event_t event;
    Map anchors; // to Measured
    size_t alias_nodes;
    uint32_t last_content_line;
} Reader;

static bool read_node(Measured *result, Reader *reader, unsigned depth);

static uint32_t line_at_offset(Str bytes, size_t offset)
{
    uint32_t line = 1;
    for (size_t i = 0; i < offset && i < bytes.len; i++)
        line += bytes.ptr[i] == '\n';
    return line;
}

// libyaml words its errors for those who know its grammar; these are the usual causes.
static const char *syntax_hint(const yaml_parser_t *parser, Str bytes)
{
    Str problem = str_from(parser->problem);
    Str rest = bytes;
    Str line = {0};
    for (size_t i = 0; i <= parser->problem_mark.line && str_next_line(&line, &rest); i++)
        continue;
    if (str_contains(str_slice(line, 0, parser->problem_mark.column + 1), S("\t")))
        return "; indent with spaces, not tabs";
    if (str_starts_with(line, S("```")))
        return "; remove the code fence around the YAML";
    if (str_contains(str_slice(bytes, 0, bytes.len - rest.len), S(":\u00a0")))
        return "; a no-break space follows a colon on or above this line: use a plain one";
    if (str_contains(problem, S("escape")))
        return "; put text with backslashes in single quotes";
    if (str_contains(str_from(parser->context), S("alias"))
        || str_contains(problem, S("cannot start any token")))
        return "; put a value that starts with `*`, `@`, `%` or a backtick in quotes";
    if (str_contains(problem, S("mapping values are not allowed")))
        return "; check the indentation, and put a value that holds `: ` in quotes";
    return "";
}

static bool fail_to_parse(Reader *reader)
{
    const yaml_parser_t *parser = &reader->parser;
    if (parser->error == YAML_MEMORY_ERROR)
        out_of_memory();
    if (parser->error == YAML_READER_ERROR) {
        reader->here.line = line_at_offset(reader->bytes, parser->problem_offset);
        return yaml_fail(reader->error, &reader->here, "%s; save the file as UTF-8 text",
                         parser->problem);
    }
    reader->here.line = (uint32_t)parser->problem_mark.line + 1;
    Str context = {0};
    if (parser->context) {
        context = str_format(reader->arena, " %s (from line %zu)", parser->context,
                             parser->context_mark.line + 1);
    }
    return yaml_fail(reader->error, &reader->here, "%s%.*s%s", parser->problem, STR_ARG(context),
                     syntax_hint(parser, reader->bytes));
}

static bool advance(Reader *reader)
{
    yaml_event_delete(&reader->event);
    if (!yaml_parser_parse(&reader->parser, &reader->event))
        return fail_to_parse(reader);
    reader->here.line = (uint32_t)reader->event.start_mark.line + 1;
    return true;
}

static Str copy_text(Reader *reader, const yaml_char_t *text)
{
    return text ? str_copy(reader->arena, str_from((const char *)text)) : (Str){0};
}

// The event of a block's end is empty and lies on the next line that has content.
static void note_content(Reader *reader)
{
    yaml_mark_t start = reader->event.start_mark;
    yaml_mark_t end = reader->event.end_mark;
    if (end.index > start.index)
        reader->last_content_line = (uint32_t)end.line + (end.column > 0);
}

static bool spells_null(Str text)
{
    return text.len == 0 || str_is(text, "~") || str_is(text, "null") || str_is(text, "Null")
           || str_is(text, "NULL");
}

static void read_scalar(Yaml *node, Reader *reader)
{
    const yaml_event_t *event = &reader->event;
    Str text = {(const char *)event->data.scalar.value, event->data.scalar.length};
    node->tag = copy_text(reader, event->data.scalar.tag);
    node->is_quoted = event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    node->text = str_copy(reader->arena, text);
    node->kind = !node->is_quoted && spells_null(text) ? YAML_EMPTY : YAML_TEXT;
}

static bool fail_too_deep(Reader *reader)
{
    return yaml_fail(reader->error, &reader->here,
                     "nested more than %u levels deep (`limits.yaml_depth`)",
                     reader->limits->depth);
}

static bool read_alias(Measured *result, Reader *reader, unsigned depth)
{
    const char *name = (const char *)reader->event.data.alias.anchor;
    const Measured *anchor = map_get(&reader->anchors, str_from(name));
    if (!anchor) {
        return yaml_fail(reader->error, &reader->here,
                         "`*%s` refers to no complete anchor above it; put a pattern in quotes",
                         name);
    }
    reader->alias_nodes += anchor->size;
    if (reader->alias_nodes > reader->limits->alias_nodes) {
        return yaml_fail(reader->error, &reader->here,
                         "aliases add more than %zu nodes (`limits.yaml_alias_nodes`)",
                         reader->limits->alias_nodes);
    }
    if (depth + anchor->height > reader->limits->depth)
        return fail_too_deep(reader);
    *result = *anchor;
    result->node = yaml_copy(reader->arena, anchor->node);
    result->node->key = (Str){0};
    result->node->line = result->node->last_line = reader->here.line;
    return true;
}

static bool read_member(Measured *member, Measured *parent, Reader *reader, unsigned depth)
{
    if (!read_node(member, reader, depth + 1))
        return false;
    parent->size += member->size;
    if (member->height >= parent->height)
        parent->height = member->height + 1;
    return true;
}

static bool read_list(Measured *list, Reader *reader, unsigned depth)
{
    list->node->kind = YAML_LIST;
    list->node->tag = copy_text(reader, reader->event.data.sequence_start.tag);
    while (advance(reader)) {
        if (reader->event.type == YAML_SEQUENCE_END_EVENT)
            return true;
        Measured member;
        if (!read_member(&member, list, reader, depth))
            return false;
        VEC_PUSH(reader->arena, &list->node->members, member.node);
    }
    return false;
}

static bool merge_map(Yaml *map, const Yaml *source, Reader *reader)
{
    if (source->kind != YAML_MAP)
        return yaml_fail(reader->error, source, "`<<` takes a map or a list of maps");
    FOR_EACH_MEMBER(member, source) {
        if (!yaml_get(map, member->key))
            yaml_put(reader->arena, map, member);
    }
    return true;
}

// The map's own keys win, then those of the earlier source.
static bool merge_sources(Yaml *map, const Yaml *sources, Reader *reader)
{
    if (sources->kind != YAML_LIST)
        return merge_map(map, sources, reader);
    FOR_EACH_MEMBER(source, sources) {
        if (!merge_map(map, source, reader))
            return false;
    }
    return true;
}

static bool read_pair(Measured *map, const Yaml **merged, Reader *reader, unsigned depth)
{
    Measured key;
    Measured value;
    if (!read_member(&key, map, reader, depth))
        return false;
    if (key.node->kind == YAML_LIST || key.node->kind == YAML_MAP) {
        return yaml_fail(reader->error, key.node,
                         "a key must be text; put a value that starts with `{` in quotes");
    }
    if (!advance(reader) || !read_member(&value, map, reader, depth))
        return false;
    value.node->key = key.node->text;
    value.node->line = key.node->line;

    bool is_merge = !key.node->is_quoted && str_is(key.node->text, "<<");
    const Yaml *first = is_merge ? *merged : yaml_get(map->node, key.node->text);
    if (first && !reader->limits->last_duplicate_wins) {
        return yaml_fail(reader->error, key.node, "duplicate key `%s`, first given on line %u",
                         key.node->text.ptr, first->line);
    }
    if (is_merge)
        *merged = value.node;
    else
        yaml_put(reader->arena, map->node, value.node);
    return true;
}

static bool read_map(Measured *map, Reader *reader, unsigned depth)
{
    const Yaml *merged = NULL;
    map->node->kind = YAML_MAP;
    map->node->tag = copy_text(reader, reader->event.data.mapping_start.tag);
    while (advance(reader)) {
        if (reader->event.type == YAML_MAPPING_END_EVENT)
            return !merged || merge_sources(map->node, merged, reader);
        if (!read_pair(map, &merged, reader, depth))
            return false;
    }
    return false;
}

static const yaml_char_t *anchor_of(const yaml_event_t *event)
{
    if (event->type == YAML_SCALAR_EVENT)
        return event->data.scalar.anchor;
    if (event->type == YAML_SEQUENCE_START_EVENT)
        return event->data.sequence_start.anchor;
    return event->data.mapping_start.anchor;
}

// Starts at the node's first event and stops at its last.
static bool read_node(Measured *result, Reader *reader, unsigned depth)
{
    *result = (Measured){.node = yaml_new(reader->arena, YAML_EMPTY, &reader->here), .size = 1};
    if (depth > reader->limits->depth)
        return fail_too_deep(reader);
    note_content(reader);
    yaml_event_type_t type = reader->event.type;
    if (type == YAML_ALIAS_EVENT)
        return read_alias(result, reader, depth);

    Str anchor = copy_text(reader, anchor_of(&reader->event));
    if (type == YAML_SCALAR_EVENT)
        read_scalar(result->node, reader);
    else if (!(type == YAML_SEQUENCE_START_EVENT ? read_list : read_map)(result, reader, depth))
        return false;
    note_content(reader);
    result->node->last_line = reader->last_content_line;
    if (anchor.len) {
        Measured *kept = NEW(reader->arena, Measured);
        *kept = *result;
        map_put(reader->arena, &reader->anchors, anchor, kept);
    }
    return true;
}

// Empty documents, as a trailing `---` makes, are passed over.
static const Yaml *read_stream(Reader *reader)
{
    const Yaml *root = yaml_new(reader->arena, YAML_EMPTY, &reader->here);
    while (advance(reader)) {
        if (reader->event.type == YAML_STREAM_END_EVENT)
            return root;
        if (reader->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        Measured document;
        if (!advance(reader) || !read_node(&document, reader, 0))
            return NULL;
        if (document.node->kind == YAML_EMPTY)
            continue;
        if (root->kind != YAML_EMPTY) {
            yaml_fail(reader->error, document.node,
                      "a second document starts here; remove the `---` above it");
            return NULL;
        }
        root = document.node;
    }
    return NULL;
}

const Yaml *yaml_read(Arena *arena, Str path, Str bytes, const YamlLimits *limits, Error *error)
{
    Reader reader = {
        .arena = arena,
        .error = error,
        .limits = limits,
        .bytes = bytes,
        .here = {.path = str_copy(arena, path), .line = 1, .store = yaml_store_new(arena)},
    };
    if (!yaml_parser_initialize(&reader.parser))
        out_of_memory();
    yaml_parser_set_input_string(&reader.parser,
                                 (const unsigned char *)(bytes.ptr ? bytes.ptr : ""), bytes.len);
    const Yaml *root = read_stream(&reader);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    return root;
}

Str yaml_library_version(void)
{
    return str_from(yaml_get_version_string());
}
