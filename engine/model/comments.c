#include "engine/model/comments.h"

#include <ctype.h>

#include "engine/base/map.h"

static size_t hash_mark_in(Str line)
{
    char quote = 0;
    for (size_t i = 0; i < line.len; i++) {
        char c = line.ptr[i];
        bool starts_word = i == 0 || !char_is_word(line.ptr[i - 1]);
        if (quote && c == quote)
            quote = 0;
        else if (!quote && starts_word && (c == '"' || c == '\''))
            quote = c;
        else if (!quote && c == '#' && (i == 0 || isspace((unsigned char)line.ptr[i - 1])))
            return i;
    }
    return STR_NOT_FOUND;
}

static CommentVec hash_comments(Arena *arena, Str source)
{
    CommentVec comments = {0};
    Str rest = str_without_prefix(source, S("\xEF\xBB\xBF"));
    Str line;
    for (uint32_t number = 1; str_next_line(&line, &rest); number++) {
        size_t mark = hash_mark_in(line);
        if (mark == STR_NOT_FOUND)
            continue;
        Comment comment = {
            .text = str_skip(line, mark + 1),
            .offset = (uint32_t)(line.ptr + mark - source.ptr),
            .line = number,
            .last_line = number,
            .follows_code = str_trim(str_slice(line, 0, mark)).len > 0,
        };
        VEC_PUSH(arena, &comments, comment);
    }
    return comments;
}

static void *new_comment_index(Codebase *codebase)
{
    return NEW(codebase->arena, Map);
}

CommentVec codebase_comments(Codebase *codebase, Str path)
{
    if (path_language(codebase->rules, path) != LANG_NONE) {
        const Tree *tree = codebase_tree(codebase, path);
        return tree ? (CommentVec){tree->comments.items, tree->comments.count} : (CommentVec){0};
    }
    Map *index = codebase_model(codebase, new_comment_index);
    CommentVec *comments = map_get(index, path);
    if (!comments) {
        comments = NEW(codebase->arena, CommentVec);
        Str source;
        if (codebase_text(&source, codebase, path))
            *comments = hash_comments(codebase->arena, source);
        map_put(codebase->arena, index, str_copy(codebase->arena, path), comments);
    }
    return *comments;
}

static Str take_word(Str *rest)
{
    while (rest->len && !char_is_word(rest->ptr[0]))
        *rest = str_skip(*rest, 1);
    size_t end = 0;
    while (end < rest->len && char_is_word(rest->ptr[end]))
        end++;
    Str word = str_slice(*rest, 0, end);
    *rest = str_skip(*rest, end);
    return word;
}

static bool resembles(Str word, Str wanted)
{
    return str_nearest(word, (StrVec){&wanted, 1}).len > 0;
}

static bool take_prefix(Str *rest, Str prefix)
{
    *rest = str_trim(*rest);
    bool has_prefix = str_starts_with(*rest, prefix);
    *rest = str_without_prefix(*rest, prefix);
    return has_prefix;
}

// `rest` follows the word `prcheck`.
static WaiverComment read_directive(Str rest)
{
    if (take_prefix(&rest, S("/")) && !str_is(take_word(&rest), "1"))
        return (WaiverComment){WAIVER_OF_NEWER_VERSION};
    WaiverComment waiver = {WAIVER_MISSPELT};
    if (!take_prefix(&rest, S(":")) || !take_prefix(&rest, S("ignore"))
        || !take_prefix(&rest, S("[")) || !str_cut(&waiver.items, &rest, rest, S("]"))
        || str_trim(waiver.items).len == 0)
        return (WaiverComment){WAIVER_MISSPELT};
    while (rest.len && strchr(" \t:-", rest.ptr[0]))
        rest = str_skip(rest, 1);
    waiver.reason = str_trim(rest);
    waiver.form = waiver.reason.len ? WAIVER_WELL_FORMED : WAIVER_WITHOUT_REASON;
    return waiver;
}

WaiverComment waiver_comment_read(Str line)
{
    while (line.len) {
        Str word = take_word(&line);
        Str after = line;
        Str verb = take_word(&after);
        bool is_marked = str_starts_with(str_trim(line), S(":"));
        bool is_versioned = str_starts_with(line, S("/")) && str_starts_with(after, S(":"));
        bool asks_to_ignore = resembles(verb, S("ignore"));
        if (str_is(word, "prcheck") && (is_marked || is_versioned || asks_to_ignore))
            return read_directive(line);
        if (asks_to_ignore && str_starts_with(after, S("[")) && resembles(word, S("prcheck")))
            return (WaiverComment){WAIVER_MISSPELT};
    }
    return (WaiverComment){WAIVER_NONE};
}

bool text_may_hold_waiver(Str text)
{
    return str_contains(text, S("prcheck")) || str_contains(text, S("ignore["));
}
