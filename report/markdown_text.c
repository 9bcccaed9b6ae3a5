// A backslash does not stop a mention, a reference or an autolink, but a code span does. So a word
// of prose that could mean anything to a forge is set as code, and all others stay as they are.
#include "report/markdown_text.h"

#include <ctype.h>

#include "report/safe_text.h"

enum {
    SHORTEST_COMMIT_ID = 7,
    SHORTEST_FENCE = 3,
};

// Code is held back until prose follows, because two spans that touch would read as one delimiter.
typedef struct {
    Buf *out;
    size_t start; // of this text in `out`
    Buf code;
    MarkdownPlace place;
} Writer;

static bool is_one_of(char c, const char *set)
{
    return c != '\0' && strchr(set, c);
}

static char char_at(Str text, size_t index)
{
    return (char)(index < text.len ? text.ptr[index] : '\0');
}

static bool is_letter_or_digit(char c)
{
    return isalnum((unsigned char)c);
}

static bool is_at_line_start(const Buf *out)
{
    size_t end = out->len;
    while (end > 0 && out->bytes[end - 1] == ' ')
        end--;
    return end == 0 || out->bytes[end - 1] == '\n';
}

static void add_repeated(Buf *out, char c, size_t count)
{
    for (size_t i = 0; i < count; i++)
        buf_add_char(out, c);
}

static size_t longest_backtick_run(Str text)
{
    size_t longest = 0;
    size_t run = 0;
    for (size_t i = 0; i < text.len; i++) {
        run = text.ptr[i] == '`' ? run + 1 : 0;
        longest = run > longest ? run : longest;
    }
    return longest;
}

static void flush_code(Writer *writer)
{
    if (writer->code.len == 0)
        return;
    Arena *arena = writer->out->arena;
    // Pieces that were harmless apart may spell a log command together.
    Str code = safe_line(arena, buf_text(&writer->code));
    if (writer->place.is_in_cell)
        code = str_join(arena, str_split(arena, code, S("|")), S("\\x7c"));
    size_t ticks = longest_backtick_run(code) + 1;
    add_repeated(writer->out, '`', ticks);
    buf_printf(writer->out, ticks > 1 ? " %.*s " : "%.*s", STR_ARG(code));
    add_repeated(writer->out, '`', ticks);
    writer->code.len = 0;
}

static void add_plain(Writer *writer, Str text)
{
    if (text.len == 0)
        return;
    flush_code(writer);
    buf_add(writer->out, text);
}

static bool is_plain_character(Str word, size_t index)
{
    char c = word.ptr[index];
    char before = char_at(word, index - 1);
    char after = char_at(word, index + 1);
    switch (c) {
    case '_':
        return is_letter_or_digit(before) && is_letter_or_digit(after);
    case '%':
        return isdigit((unsigned char)before) && after == '\0';
    case '/':
        return index > 0 || after == '\0';
    case '-': // GH-12 and PROJECT-12 are references
        return !isdigit((unsigned char)after) || !isupper((unsigned char)before);
    default:
        return !isascii(c) || is_letter_or_digit(c) || is_one_of(c, ".,;'\"()+=?^");
    }
}

static bool holds_commit_id(Str word)
{
    size_t run = 0;
    bool has_letter = false;
    for (size_t i = 0; i < word.len; i++) {
        bool is_hex = isxdigit((unsigned char)word.ptr[i]);
        run = is_hex ? run + 1 : 0;
        has_letter = is_hex && (has_letter || isalpha((unsigned char)word.ptr[i]));
        if (run >= SHORTEST_COMMIT_ID && has_letter)
            return true;
    }
    return false;
}

static bool is_plain_word(Str word)
{
    for (size_t i = 0; i < word.len; i++) {
        bool starts_link = str_eq_ignoring_case(str_slice(word, i, i + strlen("www.")), S("www."));
        bool starts_issue =
            !is_letter_or_digit(char_at(word, i - 1))
            && str_eq_ignoring_case(str_slice(word, i, i + strlen("gh-")), S("gh-"));
        if (starts_link || starts_issue || !is_plain_character(word, i))
            return false;
    }
    return !holds_commit_id(word);
}

static bool is_at_block_start(const Writer *writer)
{
    bool follows_list_marker = writer->place.indent > 0 && writer->out->len == writer->start;
    return writer->code.len == 0 && (follows_list_marker || is_at_line_start(writer->out));
}

// At the start of a block a word could open a list, a rule or a GitLab command.
static bool could_open_block(Str word)
{
    size_t digits = 0;
    while (isdigit((unsigned char)char_at(word, digits)))
        digits++;
    if (digits > 0)
        return digits + 1 == word.len && is_one_of(word.ptr[digits], ".)");
    return is_one_of(char_at(word, 0), "-+=/:<>*&");
}

static bool is_lone_operator(Str word)
{
    static const char *const operators[] = {"<", ">", "<=", ">=", "*", "&", "%", "!=", "->"};
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (str_is(word, operators[i]))
            return true;
    return false;
}

static void add_word(Writer *writer, Str word, bool is_between_spaces)
{
    if (is_at_block_start(writer) && could_open_block(word)) {
        buf_add(&writer->code, word);
        return;
    }
    size_t start = 0;
    size_t end = word.len;
    while (start < end && is_one_of(word.ptr[start], "(\"'"))
        start++;
    while (end > start && is_one_of(word.ptr[end - 1], ".,;:!?)\"'"))
        end--;
    Str core = str_slice(word, start, end);
    bool is_plain = is_plain_word(core) && !str_contains(word, S("www."));
    if (is_plain || (is_between_spaces && is_lone_operator(word))) {
        add_plain(writer, word);
        return;
    }
    add_plain(writer, str_slice(word, 0, start));
    buf_add(&writer->code, core);
    add_plain(writer, str_skip(word, end));
}

static void add_prose(Writer *writer, Str prose)
{
    bool follows_space = false;
    while (prose.len > 0) {
        Str word;
        bool has_space = str_cut(&word, &prose, prose, S(" "));
        add_word(writer, word, follows_space && has_space);
        if (!has_space)
            return;
        flush_code(writer);
        if (writer->out->len > 0 && !is_one_of(writer->out->bytes[writer->out->len - 1], " \n"))
            buf_add_char(writer->out, ' ');
        follows_space = true;
    }
}

void markdown_end_line(Buf *out)
{
    while (out->len > 0 && out->bytes[out->len - 1] == ' ')
        out->len--;
    if (out->len > 0 && out->bytes[out->len - 1] != '\n')
        buf_add_char(out, '\n');
}

void markdown_add_block(Buf *out, Str lines, Str info, size_t indent)
{
    size_t ticks = longest_backtick_run(lines) + 1;
    ticks = ticks < SHORTEST_FENCE ? SHORTEST_FENCE : ticks;
    markdown_end_line(out);
    add_repeated(out, ' ', indent);
    add_repeated(out, '`', ticks);
    buf_printf(out, "%.*s\n", STR_ARG(info));
    for (Str line; str_next_line(&line, &lines);) {
        add_repeated(out, ' ', line.len > 0 ? indent : 0);
        buf_printf(out, "%.*s\n", STR_ARG(line));
    }
    add_repeated(out, ' ', indent);
    add_repeated(out, '`', ticks);
    buf_add_char(out, '\n');
}

// Forges run or draw blocks of some languages, so only those of source code keep their name.
static Str block_language(Str language)
{
    static const char *const inert[] = {"python", "cpp",  "c",  "cuda", "yaml",
                                        "cmake",  "diff", "sh", "bash", "text"};
    for (size_t i = 0; i < COUNT_OF(inert); i++)
        if (str_is(language, inert[i]))
            return language;
    return S("");
}

// Joins neighbouring prose, since a word may span parts, and makes each part safe to show.
static Text cleaned_parts(Arena *arena, Text text, bool is_inline)
{
    Text parts = {0};
    for (size_t i = 0; i < text.count;) {
        TextPart part = text.items[i++];
        Buf joined = buf_new(arena);
        buf_add(&joined, part.text);
        while (part.kind == TEXT_PROSE && i < text.count && text.items[i].kind == TEXT_PROSE)
            buf_add(&joined, text.items[i++].text);
        if (part.kind == TEXT_BLOCK && is_inline)
            part.kind = TEXT_CODE;
        part.text = part.kind == TEXT_BLOCK ? safe_lines(arena, buf_text(&joined))
                                            : safe_line(arena, buf_text(&joined));
        VEC_PUSH(arena, &parts, part);
    }
    return parts;
}

static void add_part(Writer *writer, TextPart part)
{
    if (part.kind == TEXT_BLOCK) {
        flush_code(writer);
        // Never at the margin, where GitLab could take a line for a command.
        size_t indent = writer->place.indent > 0 ? writer->place.indent : 1;
        markdown_add_block(writer->out, part.text, block_language(part.language), indent);
        return;
    }
    if (writer->code.len == 0 && is_at_line_start(writer->out)) {
        markdown_end_line(writer->out);
        add_repeated(writer->out, ' ', writer->place.indent);
    }
    if (part.kind == TEXT_PROSE)
        add_prose(writer, part.text);
    else
        buf_add(&writer->code, part.text.len > 0 ? part.text : S(" "));
}

void markdown_add_text(Buf *out, Text text, MarkdownPlace place)
{
    Writer writer = {.out = out, .start = out->len, .code = buf_new(out->arena), .place = place};
    Text parts = cleaned_parts(out->arena, text, place.is_inline);
    size_t room = place.size > 0 ? place.size : SIZE_MAX;
    FOR_EACH(part, parts) {
        size_t size = part->text.len + 1;
        part->text = safe_clip(out->arena, part->text, room);
        add_part(&writer, *part);
        if (size > room)
            break;
        room -= size;
    }
    flush_code(&writer);
}

void markdown_add_prose(Buf *out, Str prose)
{
    TextPart part = {.kind = TEXT_PROSE, .text = prose};
    markdown_add_text(out, (Text){.items = &part, .count = 1}, (MarkdownPlace){0});
}
