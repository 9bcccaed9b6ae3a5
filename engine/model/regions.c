#include "engine/model/regions.h"

#include "engine/model/comments.h"

static void mark(Regions *regions, size_t start, size_t end, Region region)
{
    if (start < end && end <= regions->source.len)
        memset(regions->kinds + start, region, end - start);
}

static size_t comment_end(Str source, const Comment *comment)
{
    Str rest = str_skip(source, comment->offset);
    if (str_starts_with(rest, S("/*"))) {
        size_t close = str_find(str_skip(rest, strlen("/*")), S("*/"));
        return close == STR_NOT_FOUND ? source.len : comment->offset + close + strlen("/**/");
    }
    Str line = {rest.ptr, 0};
    for (uint32_t number = comment->line; number <= comment->last_line; number++)
        str_next_line(&line, &rest);
    return (size_t)(line.ptr + line.len - source.ptr);
}

// An arm starts at its directive and may end at the next one; both stay code.
static void mark_dead_arms(Regions *regions, Arena *arena, const Tree *tree)
{
    StrVec lines = {0};
    uint32_t done = 0;
    FOR_EACH(each, tree->branches) {
        const Branch *arm = *each;
        if (!arm->is_dead || arm->line < done)
            continue;
        if (lines.count == 0)
            lines = str_split(arena, regions->source, S("\n"));
        for (done = arm->line; done < arm->last_line && done < lines.count; done++) {
            Str line = lines.items[done];
            size_t start = (size_t)(line.ptr - regions->source.ptr);
            if (done + 1 < arm->last_line || !str_starts_with(str_trim(line), S("#")))
                mark(regions, start, start + line.len, REGION_DEAD);
        }
    }
}

bool node_is_docstring(const Node *node)
{
    return node_is(node, NODE_STRING) && node->tree->language == LANG_PYTHON
           && node_is(node->parent, NODE_EXPRESSION) && !node_has(node, FLAG_FORMATTED);
}

static void mark_from_tree(Regions *regions, Arena *arena, const Tree *tree)
{
    FOR_EACH(token, tree->tokens) {
        if (token->kind == TOKEN_STRING)
            mark(regions, token->offset, (size_t)token->offset + token->length, REGION_STRING);
    }
    if (tree->language == LANG_CPP) {
        mark_dead_arms(regions, arena, tree);
        return;
    }
    FOR_DESCENDANT(node, tree->root) {
        if (node_is_docstring(node))
            mark(regions, node_offset(node), node_offset(node) + node_text(node).len,
                 REGION_COMMENT);
    }
}

bool regions_read(Regions *regions, Arena *arena, Codebase *codebase, Str path)
{
    const Tree *tree = NULL;
    if (path_language(codebase->rules, path) != LANG_NONE) {
        tree = codebase_tree(codebase, path);
        if (!tree)
            return false;
        regions->source = tree->source;
    } else if (!codebase_text(&regions->source, codebase, path)) {
        return false;
    }
    regions->kinds = NEW_ARRAY(arena, uint8_t, regions->source.len + 1);
    if (tree)
        mark_from_tree(regions, arena, tree);
    CommentVec comments = codebase_comments(codebase, path);
    FOR_EACH(comment, comments)
        mark(regions, comment->offset, comment_end(regions->source, comment), REGION_COMMENT);
    return true;
}

Str regions_keep(Arena *arena, const Regions *regions, Str part, unsigned kept)
{
    char *copy = NEW_ARRAY(arena, char, part.len + 1);
    const uint8_t *kinds = regions->kinds + (part.ptr - regions->source.ptr);
    for (size_t i = 0; i < part.len; i++)
        copy[i] = (char)(kept & (1U << kinds[i]) ? part.ptr[i] : ' ');
    return (Str){copy, part.len};
}

bool regions_all_in(const Regions *regions, size_t start, size_t end, Region region)
{
    while (start < end && regions->kinds[start] == region)
        start++;
    return start == end;
}
