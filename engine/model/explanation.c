#include "engine/model/explanation.h"

#include <ctype.h>
#include <limits.h>

#include "engine/base/buf.h"
#include "engine/model/comments.h"

// The judging of comments in one file.
typedef struct {
    Arena *scratch;
    const Yaml *settings;
    CommentVec comments;
    Topic topic;
} Reader;

// The lead bytes of U+3000 to U+DFFF in UTF-8: kana, ideographs and hangul.
static bool starts_cjk_character(char c)
{
    return (unsigned char)c >= 0xE3 && (unsigned char)c <= 0xED;
}

static bool is_plain_word(const Reader *reader, Str word)
{
    while (word.len && ispunct((unsigned char)word.ptr[word.len - 1]))
        word.len--;
    bool has_letter = false;
    for (size_t i = 0; i < word.len; i++)
        has_letter |= isalpha((unsigned char)word.ptr[i]) || (unsigned char)word.ptr[i] > SCHAR_MAX;
    Str mark;
    str_cut(&mark, NULL, word, S("("));
    return has_letter && !setting_lists(reader->settings, "marks", mark);
}

static bool is_prose(const Reader *reader, Str text)
{
    size_t characters = 0;
    for (size_t i = 0; i < text.len; i++)
        characters += starts_cjk_character(text.ptr[i]);
    size_t words = 0;
    StrVec parts = str_split(reader->scratch, text, S(" "));
    FOR_EACH(part, parts)
        words += is_plain_word(reader, *part);
    return words >= setting_count(reader->settings, "words")
           || characters >= setting_count(reader->settings, "cjk_characters");
}

// Joins the lines that may explain: not waivers, licence text, tool directives or disabled code.
static void add_lines(const Reader *reader, Buf *out, Str text)
{
    const Regex *not_prose = setting_regex(reader->settings, "not_prose");
    Str line;
    while (str_next_line(&line, &text)) {
        line = str_trim(line);
        if (waiver_comment_read(line).form != WAIVER_NONE
            || regex_search(NULL, not_prose, line) == REGEX_MATCH)
            continue;
        buf_add(out, line);
        buf_add_char(out, ' ');
    }
}

static bool names_topic(const Reader *reader, Str text)
{
    Str lowered = str_lower(reader->scratch, text);
    FOR_EACH(word, reader->topic.words) {
        if (str_contains(lowered, *word))
            return true;
    }
    return false;
}

static bool text_explains(const Reader *reader, const Buf *lines, bool must_name_topic)
{
    Str text = buf_text(lines);
    return is_prose(reader, text) && (!must_name_topic || names_topic(reader, text));
}

// The index of the first comment that ends on or after `line`.
static size_t first_comment_from(const Reader *reader, uint32_t line)
{
    size_t low = 0;
    size_t high = reader->comments.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (reader->comments.items[middle].last_line < line)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Judges, as one text, the comments on these lines and the unbroken run directly above them.
static bool lines_are_explained(const Reader *reader, uint32_t first_line, uint32_t last_line,
                                bool must_name_topic)
{
    const Comment *comments = reader->comments.items;
    size_t first = first_comment_from(reader, first_line);
    for (uint32_t top = first_line; first > 0; first--) {
        const Comment *above = &comments[first - 1];
        if (above->follows_code || above->last_line + 1 < top)
            break;
        top = above->line;
    }
    Buf lines = buf_new(reader->scratch);
    for (size_t i = first; i < reader->comments.count && comments[i].line <= last_line; i++)
        add_lines(reader, &lines, comments[i].text);
    return text_explains(reader, &lines, must_name_topic);
}

static bool docstring_explains(const Reader *reader, const Node *function)
{
    const Node *first = node_first_child(node_child(function, ROLE_BODY));
    const Node *value = node_is(first, NODE_EXPRESSION) ? node_child(first, ROLE_VALUE) : NULL;
    if (!node_is(value, NODE_STRING))
        return false;
    Buf lines = buf_new(reader->scratch);
    // What it says of each parameter describes the interface, not a decision.
    const Regex *section = setting_regex(reader->settings, "docstring_sections");
    Str rest = value->name;
    for (Str line; str_next_line(&line, &rest) && regex_search(NULL, section, line) != REGEX_MATCH;)
        add_lines(reader, &lines, line);
    return text_explains(reader, &lines, true);
}

// A sequence in a decorator whose rows have lines of their own, as those of `parametrize` do.
static const Node *table_in(const Node *decorator)
{
    FOR_DESCENDANT(node, decorator) {
        bool is_sequence = node->kind == NODE_LIST || node->kind == NODE_TUPLE;
        if (is_sequence && node_line(node->first_child) > node_line(node))
            return node;
    }
    return NULL;
}

// A comment may stand above the decorators, between them, or above the signature. One inside a
// table speaks of its own row.
static bool function_is_explained(const Reader *reader, const Node *function)
{
    const Node *start = node_child(function, ROLE_PARAMETER);
    uint32_t first_line = node_line(function);
    uint32_t last_line = node_line(start ? start : function);
    FOR_ROLE(decorator, function, ROLE_DECORATOR) {
        const Node *table = table_in(decorator);
        if (table && lines_are_explained(reader, first_line, node_line(table), true))
            return true;
        if (table)
            first_line = node_last_line(decorator) + 1;
        if (node_last_line(decorator) > last_line)
            last_line = node_last_line(decorator);
    }
    return lines_are_explained(reader, first_line, last_line, true)
           || docstring_explains(reader, function);
}

// Whatever is said about `ATOL = 0.05` is said about a tolerance.
static bool assigns_to_topic(const Reader *reader, const Node *statement)
{
    const Node *assignment = statement ? statement->first_child : NULL;
    if (!node_is(assignment, NODE_ASSIGN))
        return false;
    return names_topic(reader, node_text(node_child(assignment, ROLE_TARGET)));
}

static bool statement_is_explained(const Reader *reader, const Node *node)
{
    const Node *statement = node_statement(node);
    bool asks = reader->topic.always_asks && !assigns_to_topic(reader, statement);
    bool is_signature = node_is(statement, NODE_FUNCTION);
    // Each line on which a part of the statement around the node begins: entries of a table too.
    for (const Node *part = node; part && part != statement; part = part->parent) {
        uint32_t line = node_line(part);
        bool opens_function = is_signature && line == node_line(statement);
        if (!opens_function && lines_are_explained(reader, line, line, asks))
            return true;
    }
    if (is_signature) {
        size_t first = first_comment_from(reader, node_line(node));
        Buf beside = buf_new(reader->scratch);
        if (first < reader->comments.count && reader->comments.items[first].line == node_line(node))
            add_lines(reader, &beside, reader->comments.items[first].text);
        return text_explains(reader, &beside, asks);
    }
    // A wrapped statement keeps its comment at the end of its last line.
    bool is_simple = node_is(statement, NODE_EXPRESSION) || node_is(statement, NODE_RETURN)
                     || node_is(statement, NODE_DECLARATION);
    uint32_t end = node_last_line(statement);
    return lines_are_explained(reader, node_line(statement), node_line(statement), asks)
           || (is_simple && lines_are_explained(reader, end, end, asks));
}

static bool node_is_explained(const Reader *reader, const Node *node)
{
    if (!node_is(node, NODE_FUNCTION) && statement_is_explained(reader, node))
        return true;
    for (const Node *outer = node; outer; outer = outer->parent) {
        if (outer->kind == NODE_FUNCTION && function_is_explained(reader, outer))
            return true;
        if (outer->kind == NODE_IF && reader->topic.always_asks
            && lines_are_explained(reader, node_line(outer), node_line(outer), true))
            return true;
    }
    return false;
}

static Reader open_reader(const Codebase *codebase, CommentVec comments, Topic topic)
{
    return (Reader){arena_new(), setting(codebase->rules->settings, "explanations"), comments,
                    topic};
}

bool comment_explains(Codebase *codebase, const Node *node, Topic topic)
{
    if (!node)
        return false;
    CommentVec comments = {node->tree->comments.items, node->tree->comments.count};
    Reader reader = open_reader(codebase, comments, topic);
    bool explains = node_is_explained(&reader, node);
    arena_free(reader.scratch);
    return explains;
}

bool comment_explains_yaml_line(Codebase *codebase, Str path, uint32_t line, Topic topic)
{
    Reader reader = open_reader(codebase, codebase_comments(codebase, path), topic);
    bool explains = lines_are_explained(&reader, line, line, topic.always_asks);
    arena_free(reader.scratch);
    return explains;
}
