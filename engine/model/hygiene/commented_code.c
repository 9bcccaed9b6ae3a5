#include "engine/model/hygiene/commented_code.h"

#include <ctype.h>

#include "engine/base/buf.h"

enum {
    DEEPEST_SNIPPET = 50,
    LONGEST_LINE = 400,
    // `Tensor result` is a declaration, so C++ prose starts at one word more than Python's.
    PYTHON_PROSE_WORDS = 2,
    CPP_PROSE_WORDS = 3,
};

typedef struct {
    Str text;
    uint32_t number;
} Line;

typedef VEC(Line) Lines;

typedef struct {
    Arena *arena;
    const Tree *tree;
    const Tree *earlier;
    const Yaml *settings;
    Map words; // the file's own identifiers; filled on first use
    CommentedCodeVec found;
} Finder;

static bool is_keyword(Language language, Str word)
{
    static const char python[] = " and as assert async await class def del elif else except for "
                                 "from global if import in is lambda not or raise return while "
                                 "with yield try finally pass break continue ";
    static const char cpp[] =
        " auto bool case char class const constexpr define delete double else "
        "extern float inline int long namespace new return short static "
        "struct template throw typedef typename unsigned using virtual void ";
    return str_contains_word(str_from(language == LANG_PYTHON ? python : cpp), word);
}

static size_t skip_quoted(Str text, size_t start)
{
    size_t end = start + 1;
    while (end < text.len && text.ptr[end] != text.ptr[start])
        end += text.ptr[end] == '\\' ? 2 : 1;
    return end < text.len ? end + 1 : start + 1;
}

// The line without the comment that it has of its own, and with empty strings.
static Str bare_code(Arena *arena, Language language, Str text)
{
    Buf code = buf_new(arena);
    text = str_slice(text, 0, LONGEST_LINE);
    Str mark = language == LANG_PYTHON ? S("#") : S("//");
    for (size_t i = 0; text.ptr && i < text.len && !str_starts_with(str_skip(text, i), mark);) {
        buf_add_char(&code, text.ptr[i]);
        i = text.ptr[i] == '"' || text.ptr[i] == '\'' ? skip_quoted(text, i) : i + 1;
    }
    return str_trim(buf_text(&code));
}

// The most words that follow each other with only spaces between them. Keywords do not count, and
// in C++ neither do the macros that mark a declaration.
static size_t longest_phrase(Language language, Str code)
{
    size_t longest = 0;
    size_t words = 0;
    for (size_t start = 0, end = 0; start<code.len; start = end> start ? end : start + 1) {
        for (end = start; end < code.len && char_is_word(code.ptr[end]);)
            end++;
        Str word = str_slice(code, start, end);
        if (word.len && is_keyword(language, word))
            words = language == LANG_PYTHON ? 0 : words;
        else if (word.len && (language == LANG_PYTHON || !str_contains(word, S("_"))))
            words++;
        else if (!word.len && code.ptr[start] != ' ')
            words = 0;
        longest = words > longest ? words : longest;
    }
    return longest;
}

static bool matches(const Finder *finder, const char *key, Str text)
{
    return regex_search(NULL, setting_regex(finder->settings, key), text) == REGEX_MATCH;
}

static bool ends_with_any(Str text, const char *characters)
{
    return text.len && text.ptr[text.len - 1] && strchr(characters, text.ptr[text.len - 1]);
}

static bool is_prose(const Finder *finder, Str text, Str code)
{
    Language language = finder->tree->language;
    if (text.len > LONGEST_LINE || matches(finder, "never_code", code))
        return true;
    size_t phrase = longest_phrase(language, code);
    if (language == LANG_PYTHON)
        return phrase >= PYTHON_PROSE_WORDS;
    return phrase >= CPP_PROSE_WORDS
           || (phrase == CPP_PROSE_WORDS - 1 && !ends_with_any(code, ";{(),=>")
               && !str_starts_with(code, S("#")));
}

static void add_words(Finder *finder, const Tree *tree)
{
    for (size_t i = 0; tree && i < tree->tokens.count; i++)
        map_put(finder->arena, &finder->words, token_text(tree, i), NULL);
}

static bool is_word_of_file(Finder *finder, Str word)
{
    if (finder->words.entries.count == 0) {
        add_words(finder, finder->tree);
        add_words(finder, finder->earlier);
    }
    return map_has(&finder->words, word);
}

// `dx = (1 / N) * dy` is a formula unless it reads only what the code around it has.
static bool reads_known_names(Finder *finder, const Node *root)
{
    FOR_DESCENDANT(node, root) {
        if (node->kind == NODE_NAME && !node->var && node->role != ROLE_TARGET
            && !is_word_of_file(finder, node->name))
            return false;
    }
    return true;
}

// In `shape (B, H)`, the space shows that the parentheses call nothing.
static bool is_aside(const Node *call)
{
    Str after_callee = str_skip(node_text(call), node_text(node_child(call, ROLE_CALLEE)).len);
    return str_starts_with(after_callee, S(" "));
}

static bool only_code_has(const Node *node)
{
    switch (node->kind) {
    case NODE_IMPORT:
    case NODE_FUNCTION:
    case NODE_CLASS:
    case NODE_ASSERT:
    case NODE_THROW:
    case NODE_WITH:
    case NODE_TRY:
    case NODE_FOR_EACH:
    case NODE_KEYWORD:
        return true;
    case NODE_CALL:
        // The functions of a formula have plain names.
        return node_is(node_child(node, ROLE_CALLEE), NODE_MEMBER)
               || (str_contains(call_name(node), S("_")) && !is_aside(node))
               || (node_is(node->parent, NODE_EXPRESSION) && !is_aside(node));
    case NODE_STRING:
        return !node_is(node->parent, NODE_EXPRESSION);
    default:
        return false;
    }
}

static bool does_something(const Node *node)
{
    // `rows: n = m / 2` is more often a legend than an annotation.
    return (node->kind == NODE_ASSIGN && !node_child(node, ROLE_TYPE)) || node->kind == NODE_RETURN
           || node->kind == NODE_IF || node_is_loop(node);
}

// `sizes: (batch, 2)` on every line
static bool is_legend(const Node *root)
{
    FOR_CHILD(statement, root) {
        const Node *entry = statement->first_child;
        if (!node_is(entry, NODE_ASSIGN) || node_child(entry, ROLE_VALUE))
            return false;
    }
    return true;
}

static bool parses_as_python(Finder *finder, Str snippet)
{
    const Tree *tree = parse_python(finder->arena, snippet, DEEPEST_SNIPPET);
    if (tree->unknown_count)
        return false;
    bool has_effect = false;
    if (is_legend(tree->root))
        return false;
    FOR_DESCENDANT(node, tree->root) {
        if (only_code_has(node))
            return true;
        has_effect |= does_something(node);
    }
    return has_effect && reads_known_names(finder, tree->root);
}

static size_t indentation(Str text)
{
    size_t count = 0;
    while (count < text.len && isblank((unsigned char)text.ptr[count]))
        count++;
    return count;
}

static Str dedented(Arena *arena, const Line *lines, size_t count)
{
    Buf out = buf_new(arena);
    size_t margin = indentation(lines[0].text);
    for (size_t i = 0; i < count; i++) {
        size_t own = indentation(lines[i].text);
        buf_add(&out, str_skip(lines[i].text, own < margin ? own : margin));
        buf_add_char(&out, '\n');
    }
    return buf_text(&out);
}

// Whole statements, a part of one with what it lacks put around it, or the entries of a list.
static bool is_python(Finder *finder, Str snippet, Str last)
{
    Arena *arena = finder->arena;
    if (str_ends_with(last, S(",")))
        return parses_as_python(finder, str_format(arena, "_ = [%s]\n", snippet.ptr))
               || parses_as_python(finder, str_format(arena, "_ = {%s}\n", snippet.ptr))
               || parses_as_python(finder, str_format(arena, "_ = len(%s)\n", snippet.ptr));
    if (str_starts_with(snippet, S("elif ")) || str_starts_with(snippet, S("else:")))
        snippet = str_concat(arena, S("if 1: pass\n"), snippet);
    if (str_ends_with(last, S(":")))
        snippet = str_format(arena, "%.*s pass\n", STR_ARG(str_trim(snippet)));
    return parses_as_python(finder, snippet)
           || (str_starts_with(snippet, S("@"))
               && parses_as_python(finder, str_concat(arena, snippet, S("def _(): pass\n"))));
}

static bool ends_cpp_statement(Str code)
{
    return ends_with_any(code, ";{") || str_starts_with(code, S("#include"))
           || str_starts_with(code, S("#define"));
}

static bool is_cpp(Finder *finder, const Line *lines, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (ends_cpp_statement(bare_code(finder->arena, LANG_CPP, lines[i].text)))
            return true;
    }
    return false;
}

static Str code_of(const Finder *finder, Line line)
{
    return bare_code(finder->arena, finder->tree->language, line.text);
}

// A heading or a lone word at either end of a run is no part of the code.
static bool could_bound_code(const Finder *finder, Line line)
{
    Str code = code_of(finder, line);
    for (size_t i = 0; i < code.len; i++) {
        if (code.ptr[i] && strchr("=;(){}[]#@,\"'", code.ptr[i]))
            return true;
    }
    Str first_word = code;
    str_cut(&first_word, NULL, str_without_suffix(code, S(":")), S(" "));
    return first_word.len && is_keyword(finder->tree->language, first_word);
}

static void judge_lines(Finder *finder, const Line *lines, size_t count)
{
    while (count && !could_bound_code(finder, lines[0])) {
        lines++;
        count--;
    }
    while (count && !could_bound_code(finder, lines[count - 1]))
        count--;
    size_t code_lines = 0;
    for (size_t i = 0; i < count; i++)
        code_lines += code_of(finder, lines[i]).len > 0;
    if (count == 0 || code_lines < setting_count(finder->settings, "least_lines"))
        return;
    Str snippet = dedented(finder->arena, lines, count);
    if (finder->tree->language == LANG_PYTHON
            ? is_python(finder, snippet, code_of(finder, lines[count - 1]))
            : is_cpp(finder, lines, count))
        VEC_PUSH(finder->arena, &finder->found,
                 (CommentedCode){lines[0].number, lines[count - 1].number, code_lines, snippet});
}

static size_t parentheses_open_after(Str code, size_t open)
{
    for (size_t i = 0; i < code.len; i++) {
        if (code.ptr[i] == '(')
            open++;
        else if (code.ptr[i] == ')' && open)
            open--;
    }
    return open;
}

// Prose parts the run. Once it introduces an example, the rest of the comment is that example.
static void judge_run(Finder *finder, Lines run)
{
    size_t start = 0;
    size_t open = 0;
    for (size_t i = 0; i < run.count; i++) {
        Str text = str_trim(run.items[i].text);
        Str code = code_of(finder, run.items[i]);
        // A message among a call's arguments, which wrapping may have cut anywhere.
        bool is_string = open && str_starts_with(text, S("\""));
        bool is_text = !is_string && is_prose(finder, text, code);
        open = is_text ? 0 : parentheses_open_after(code, open);
        if (!is_text && could_bound_code(finder, run.items[i]))
            continue;
        bool introduces =
            !matches(finder, "postponed", text) && matches(finder, "introduction", text);
        if (is_text || introduces) {
            judge_lines(finder, run.items + start, i - start);
            start = i + 1;
        }
        if (introduces)
            return;
    }
    if (start < run.count)
        judge_lines(finder, run.items + start, run.count - start);
}

static bool is_documentation(const Tree *tree, const Comment *comment)
{
    Str start = str_skip(tree->source, comment->offset);
    return str_starts_with(start, S("///")) || str_starts_with(start, S("//!"))
           || str_starts_with(start, S("/**")) || str_starts_with(start, S("/*!"));
}

CommentedCodeVec commented_code_in(Arena *arena, const Tree *tree, const Tree *earlier,
                                   const Yaml *settings)
{
    Finder finder = {.arena = arena, .tree = tree, .earlier = earlier, .settings = settings};
    Lines run = {0};
    FOR_EACH(comment, tree->comments) {
        if (comment->follows_code || is_documentation(tree, comment))
            continue;
        if (run.count && VEC_LAST(run).number + 1 != comment->line) {
            judge_run(&finder, run);
            run.count = 0;
        }
        Str rest = comment->text;
        for (Line line = {.number = comment->line}; line.number <= comment->last_line;
             line.number++) {
            if (!str_next_line(&line.text, &rest))
                line.text = S("");
            VEC_PUSH(arena, &run, line);
        }
    }
    judge_run(&finder, run);
    return finder.found;
}
