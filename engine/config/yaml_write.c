#include "engine/config/yaml_write.h"

#include <ctype.h>

#include "engine/base/buf.h"
#include "engine/config/rules.h"

enum {
    INDENT = 2,
    WIDTH = 100,
    DELETE = 0x7f,
};

// The last `#` of a line that follows a space and is outside quotes.
static Str comment_beside(Str line)
{
    size_t mark = str_find_last(line, S(" # "));
    Str comment = mark == STR_NOT_FOUND ? (Str){0} : str_skip(line, mark + strlen(" # "));
    bool is_quoted = str_ends_with(comment, S("\"")) || str_ends_with(comment, S("'"));
    return is_quoted ? (Str){0} : comment;
}

Str yaml_comment_on(Arena *arena, const Yaml *node)
{
    if (!node)
        return (Str){0};
    Str rest = rules_embedded_file(str_without_prefix(node->path, S("rules/")));
    StrVec above = {0};
    Str line = {0};
    for (uint32_t number = 1; str_next_line(&line, &rest) && number < node->line; number++) {
        line = str_trim(line);
        if (str_starts_with(line, S("#")))
            VEC_PUSH(arena, &above, str_trim(str_skip(line, 1)));
        else
            above.count = 0;
    }
    // In `a: {b: 1}` the comment is about `a`.
    if (!str_starts_with(str_trim(line), node->key))
        return (Str){0};
    if (comment_beside(line).len)
        VEC_PUSH(arena, &above, comment_beside(line));
    return str_join(arena, above, S(" "));
}

static bool is_control(char c)
{
    return (unsigned char)c < ' ' || c == DELETE;
}

// YAML takes U+0085, U+2028 and U+2029 for line ends, and refuses U+0080 to U+009F.
static size_t special_character(unsigned *code, Str text)
{
    enum {
        LINE_SEPARATOR = 0x2028,
        LAST_CONTROL = 0x9f
    };
    if (is_control(text.ptr[0])) {
        *code = (unsigned char)text.ptr[0];
        return 1;
    }
    if (text.len > 1 && text.ptr[0] == '\xc2' && (unsigned char)text.ptr[1] <= LAST_CONTROL) {
        *code = (unsigned char)text.ptr[1];
        return 2;
    }
    *code = LINE_SEPARATOR + str_starts_with(text, S("\u2029"));
    bool is_separator = str_starts_with(text, S("\u2028")) || *code != LINE_SEPARATOR;
    return is_separator ? strlen("\u2028") : 0;
}

static bool needs_escapes(Str text, bool may_break_lines)
{
    unsigned code;
    for (size_t i = 0; i < text.len; i++) {
        if (special_character(&code, str_skip(text, i)) && !(may_break_lines && code == '\n'))
            return true;
    }
    return false;
}

static bool is_read_as_other_type(Str text)
{
    static const char *const words[] = {"null", "true", "false", "yes", "no", "on", "off"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (str_eq_ignoring_case(text, str_from(words[i])))
            return true;
    }
    return false;
}

static bool can_be_plain(Str text)
{
    if (!text.len
        || !(isalpha((unsigned char)text.ptr[0]) || text.ptr[0] == '_' || text.ptr[0] == '/'))
        return false;
    for (size_t i = 0; i < text.len; i++) {
        if (!char_is_word(text.ptr[i]) && !(text.ptr[i] && strchr(" ./+-*", text.ptr[i])))
            return false;
    }
    return !str_ends_with(text, S(" ")) && !is_read_as_other_type(text);
}

static Str double_quoted(Arena *arena, Str text)
{
    Buf out = buf_new(arena);
    buf_add_char(&out, '"');
    while (text.len) {
        unsigned code;
        size_t length = special_character(&code, text);
        if (length)
            buf_add(&out, code == '\n' ? S("\\n") : str_format(arena, "\\u%04x", code));
        else
            buf_printf(&out, strchr("\"\\", text.ptr[0]) ? "\\%c" : "%c", text.ptr[0]);
        text = str_skip(text, length ? length : 1);
    }
    buf_add_char(&out, '"');
    return buf_text(&out);
}

static Str spell_text(Arena *arena, Str text)
{
    if (can_be_plain(text))
        return text;
    if (needs_escapes(text, false) || !str_contains(text, S("\\")))
        return double_quoted(arena, text);
    return str_format(arena, "'%s'", str_join(arena, str_split(arena, text, S("'")), S("''")).ptr);
}

// On one line.
static Str spell(Arena *arena, const Yaml *node)
{
    double number;
    if (node->kind == YAML_EMPTY)
        return S("null");
    if (node->kind == YAML_TEXT) {
        bool is_typed = str_is(node->text, "true") || str_is(node->text, "false")
                        || str_to_double(&number, node->text);
        return is_typed && !node->is_quoted ? node->text : spell_text(arena, node->text);
    }
    StrVec parts = {0};
    FOR_EACH_MEMBER(member, node) {
        Str key = node->kind == YAML_MAP
                      ? str_concat(arena, spell_text(arena, member->key), S(": "))
                      : S("");
        VEC_PUSH(arena, &parts, str_concat(arena, key, spell(arena, member)));
    }
    return str_format(arena, node->kind == YAML_MAP ? "{%s}" : "[%s]",
                      str_join(arena, parts, S(", ")).ptr);
}

static size_t column_of(const Buf *out)
{
    size_t start = out->len;
    while (start > 0 && out->bytes[start - 1] != '\n')
        start--;
    return out->len - start;
}

static void write_comment(Buf *out, Str comment, int indent)
{
    StrVec words = comment.len ? str_split(out->arena, comment, S(" ")) : (StrVec){0};
    FOR_EACH(word, words) {
        if (column_of(out) + word->len >= WIDTH)
            buf_add_char(out, '\n');
        if (column_of(out) == 0)
            buf_printf(out, "%*s#", indent, "");
        buf_printf(out, " %.*s", STR_ARG(*word));
    }
    if (words.count)
        buf_add_char(out, '\n');
}

static void write_list(Buf *out, const Yaml *list, int indent)
{
    if (list->members.items[0]->kind == YAML_MAP) {
        FOR_EACH_MEMBER(member, list)
            buf_printf(out, "\n%*s- %.*s", indent, "", STR_ARG(spell(out->arena, member)));
        return;
    }
    const char *separator = " [";
    FOR_EACH_MEMBER(member, list) {
        Str entry = spell(out->arena, member);
        if (separator[0] == ',' && column_of(out) + entry.len + strlen(", ]") > WIDTH)
            buf_printf(out, ",\n%*s", indent, "");
        else
            buf_add(out, str_from(separator));
        buf_add(out, entry);
        separator = ", ";
    }
    buf_add_char(out, ']');
}

static bool can_be_block(Str text)
{
    return str_ends_with(text, S("\n")) && !str_ends_with(text, S("\n\n"))
           && !isspace((unsigned char)text.ptr[0]) && !needs_escapes(text, true);
}

static void write_block(Buf *out, Str text, int indent)
{
    buf_add(out, S(" |"));
    for (Str line; str_next_line(&line, &text);)
        buf_printf(out, "\n%*s%.*s", line.len ? indent : 0, "", STR_ARG(line));
}

static void write_members(Buf *out, const Yaml *map, const Yaml *defaults, int indent)
{
    FOR_EACH_MEMBER(member, map) {
        const Yaml *original = yaml_get(defaults, member->key);
        write_comment(out, yaml_comment_on(out->arena, original), indent);
        buf_printf(out, "%*s%.*s:", indent, "", STR_ARG(spell_text(out->arena, member->key)));
        if (member->kind == YAML_MAP && member->members.count) {
            buf_add_char(out, '\n');
            write_members(out, member, original, indent + INDENT);
            continue;
        }
        if (member->kind == YAML_LIST && member->members.count)
            write_list(out, member, indent + INDENT);
        else if (can_be_block(yaml_text(member)))
            write_block(out, member->text, indent + INDENT);
        else
            buf_printf(out, " %.*s", STR_ARG(spell(out->arena, member)));
        buf_add_char(out, '\n');
    }
}

Str yaml_write(Arena *arena, const Yaml *map, const Yaml *defaults)
{
    Buf out = buf_new(arena);
    write_members(&out, map, defaults, 0);
    return buf_text(&out);
}
