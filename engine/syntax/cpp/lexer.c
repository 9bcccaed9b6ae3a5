#include "engine/syntax/cpp/lexer.h"

#include "engine/syntax/cpp/branches.h"
#include "engine/syntax/cpp/keywords.h"
#include "engine/syntax/node.h"

enum {
    LONGEST_RAW_DELIMITER = 16,
    TYPICAL_BYTES_PER_TOKEN = 5,
    FIRST_NON_ASCII = 0x80,
};

#define NO_DIRECTIVE UINT32_MAX

typedef struct {
    Arena *arena;
    Tree *tree;
    Str source;
    size_t at;
    uint32_t line;
    bool line_has_code;
    bool is_skipping;
    uint32_t directive; // the `#` token of the directive being read
    Preprocessor preprocessor;
    KeywordTable keywords;
    bool is_word_byte[UINT8_MAX + 1];
} Lexer;

static char peek(const Lexer *lexer, size_t ahead)
{
    if (lexer->at + ahead >= lexer->source.len)
        return '\0';
    return lexer->source.ptr[lexer->at + ahead];
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_word_byte(const Lexer *lexer, char c)
{
    return lexer->is_word_byte[(uint8_t)c];
}

// Moves on over text that may hold line ends.
static void advance_to(Lexer *lexer, size_t end)
{
    const char *stop = lexer->source.ptr + end;
    for (const char *at = lexer->source.ptr + lexer->at;
         (at = memchr(at, '\n', (size_t)(stop - at))); at++)
        lexer->line++;
    lexer->at = end;
}

// Moves past the next `terminator`, or to the end.
static void advance_past(Lexer *lexer, Str terminator)
{
    size_t found = str_find(str_skip(lexer->source, lexer->at), terminator);
    advance_to(lexer,
               found == STR_NOT_FOUND ? lexer->source.len : lexer->at + found + terminator.len);
}

static bool skip_line_splice(Lexer *lexer)
{
    size_t length = 1;
    while (peek(lexer, length) == ' ' || peek(lexer, length) == '\r')
        length++;
    if (peek(lexer, length) != '\n')
        return false;
    advance_to(lexer, lexer->at + length + 1);
    return true;
}

static Str scan_line_comment(Lexer *lexer)
{
    size_t start = lexer->at;
    for (;;) {
        const char *end =
            memchr(lexer->source.ptr + lexer->at, '\n', lexer->source.len - lexer->at);
        lexer->at = end ? (size_t)(end - lexer->source.ptr) : lexer->source.len;
        Str text = str_without_suffix(str_slice(lexer->source, start, lexer->at), S("\r"));
        if (!end || !str_ends_with(text, S("\\")))
            return text;
        advance_to(lexer, lexer->at + 1);
    }
}

static void lex_comment(Lexer *lexer)
{
    Comment comment = {
        .offset = (uint32_t)lexer->at, .line = lexer->line, .follows_code = lexer->line_has_code};
    bool is_block = peek(lexer, 1) == '*';
    lexer->at += 2;
    if (is_block) {
        size_t start = lexer->at;
        advance_past(lexer, S("*/"));
        comment.text = str_without_suffix(str_slice(lexer->source, start, lexer->at), S("*/"));
    } else {
        comment.text = scan_line_comment(lexer);
    }
    comment.last_line = lexer->line;
    if (!lexer->is_skipping)
        VEC_PUSH(lexer->arena, &lexer->tree->comments, comment);
}

// An unclosed literal ends with its line, so a stray apostrophe costs no more than that.
static void scan_quoted(Lexer *lexer, char closer)
{
    lexer->at++;
    while (lexer->at < lexer->source.len && peek(lexer, 0) != '\n') {
        char c = peek(lexer, 0);
        if (c == '\\' && skip_line_splice(lexer))
            continue;
        lexer->at += c == '\\' && lexer->at + 1 < lexer->source.len ? 2 : 1;
        if (c == closer)
            return;
    }
}

static void scan_raw_string(Lexer *lexer)
{
    char terminator[LONGEST_RAW_DELIMITER + 2] = {')'};
    size_t length = 1;
    for (; length <= LONGEST_RAW_DELIMITER && !strchr("() \n", peek(lexer, length)); length++)
        terminator[length] = peek(lexer, length);
    if (peek(lexer, length) != '(') {
        scan_quoted(lexer, '"');
        return;
    }
    terminator[length] = '"';
    lexer->at += length + 1;
    advance_past(lexer, (Str){terminator, length + 1});
}

static bool is_encoding_prefix(Str word)
{
    return word.len == 0 || str_is(word, "L") || str_is(word, "u") || str_is(word, "U")
           || str_is(word, "u8");
}

static Code scan_word(Lexer *lexer)
{
    size_t end = lexer->at + 1;
    while (end < lexer->source.len && is_word_byte(lexer, lexer->source.ptr[end]))
        end++;
    Str word = {lexer->source.ptr + lexer->at, end - lexer->at};
    lexer->at = end;
    char next = peek(lexer, 0);
    if ((next == '"' || next == '\'') && is_encoding_prefix(word)) {
        scan_quoted(lexer, next);
        return T_STRING;
    }
    if (next == '"' && is_encoding_prefix(str_without_suffix(word, S("R")))) {
        scan_raw_string(lexer);
        return T_STRING;
    }
    return cpp_keyword_code(&lexer->keywords, word);
}

static void scan_number(Lexer *lexer)
{
    for (;;) {
        char previous = lexer->source.ptr[lexer->at++];
        char c = peek(lexer, 0);
        bool is_exponent_sign = (c == '+' || c == '-') && strchr("eEpP", previous);
        bool is_separator = c == '\'' && is_word_byte(lexer, peek(lexer, 1));
        if (!is_word_byte(lexer, c) && c != '.' && !is_exponent_sign && !is_separator)
            return;
    }
}

static Code take(Lexer *lexer, size_t length, Code code)
{
    lexer->at += length;
    return code;
}

// `c=`, `cc` or `c` alone. `doubled` is T_END if there is no such operator.
static Code take_operator(Lexer *lexer, Code alone, Code with_equals, Code doubled)
{
    if (peek(lexer, 1) == '=')
        return take(lexer, 2, with_equals);
    if (doubled != T_END && peek(lexer, 1) == peek(lexer, 0))
        return take(lexer, 2, doubled);
    return take(lexer, 1, alone);
}

static Code take_less(Lexer *lexer)
{
    char second = peek(lexer, 1);
    char third = peek(lexer, 2);
    if (second == '<' && third == '<')
        return take(lexer, 3, P_LAUNCH);
    if (second == '<' && third == '=')
        return take(lexer, 3, P_COMPOUND_ASSIGN);
    if (second == '=' && third == '>')
        return take(lexer, 3, P_ORDER);
    return take_operator(lexer, P_LESS, P_ORDER, P_SHIFT);
}

static Code take_dot(Lexer *lexer)
{
    if (peek(lexer, 1) == '.' && peek(lexer, 2) == '.')
        return take(lexer, 3, P_ELLIPSIS);
    return peek(lexer, 1) == '*' ? take(lexer, 2, P_MEMBER_POINTER) : take(lexer, 1, P_DOT);
}

static Code take_minus(Lexer *lexer)
{
    if (peek(lexer, 1) != '>')
        return take_operator(lexer, P_SIGN, P_COMPOUND_ASSIGN, P_INCREMENT);
    return peek(lexer, 2) == '*' ? take(lexer, 3, P_MEMBER_POINTER) : take(lexer, 2, P_ARROW);
}

static Code scan_punctuation(Lexer *lexer)
{
    static const uint8_t SINGLES[UINT8_MAX + 1] = {
        ['('] = P_PAREN,    [')'] = P_CLOSE_PAREN, ['['] = P_SQUARE,    [']'] = P_CLOSE_SQUARE,
        ['{'] = P_BRACE,    ['}'] = P_CLOSE_BRACE, [';'] = P_SEMICOLON, [','] = P_COMMA,
        ['?'] = P_QUESTION, ['~'] = P_TILDE,
    };
    char c = peek(lexer, 0);
    if (SINGLES[(uint8_t)c])
        return take(lexer, 1, SINGLES[(uint8_t)c]);
    switch (c) {
    case ':':
        return peek(lexer, 1) == ':' ? take(lexer, 2, P_SCOPE) : take(lexer, 1, P_COLON);
    case '#':
        return peek(lexer, 1) == '#' ? take(lexer, 2, P_PASTE) : take(lexer, 1, P_HASH);
    case '.':
        return take_dot(lexer);
    case '-':
        return take_minus(lexer);
    case '<':
        return take_less(lexer);
    case '>':
        if (peek(lexer, 1) == '>' && peek(lexer, 2) == '=')
            return take(lexer, 3, P_COMPOUND_ASSIGN);
        return take_operator(lexer, P_GREATER, P_ORDER, T_END);
    case '+':
        return take_operator(lexer, P_SIGN, P_COMPOUND_ASSIGN, P_INCREMENT);
    case '*':
        return take_operator(lexer, P_STAR, P_COMPOUND_ASSIGN, T_END);
    case '/':
    case '%':
        return take_operator(lexer, P_DIVIDE, P_COMPOUND_ASSIGN, T_END);
    case '&':
        return take_operator(lexer, P_AMPERSAND, P_COMPOUND_ASSIGN, P_AND);
    case '|':
        return take_operator(lexer, P_BIT_OR, P_COMPOUND_ASSIGN, P_OR);
    case '^':
        return take_operator(lexer, P_BIT_XOR, P_COMPOUND_ASSIGN, T_END);
    case '=':
        return take_operator(lexer, P_ASSIGN, P_EQUALITY, T_END);
    case '!':
        return take_operator(lexer, P_NOT, P_EQUALITY, T_END);
    default:
        return take(lexer, 1, T_OTHER);
    }
}

static bool expects_header_name(const Lexer *lexer)
{
    return lexer->directive != NO_DIRECTIVE && lexer->tree->tokens.count == lexer->directive + 2
           && str_starts_with(token_text(lexer->tree, lexer->directive + 1), S("include"));
}

static void scan_token(Lexer *lexer, Token *token)
{
    char c = peek(lexer, 0);
    if (is_digit(c) || (c == '.' && is_digit(peek(lexer, 1)))) {
        scan_number(lexer);
        token->kind = TOKEN_NUMBER;
        token->code = T_NUMBER;
    } else if (is_word_byte(lexer, c)) {
        token->code = scan_word(lexer);
        token->kind = token->code == T_STRING ? TOKEN_STRING : TOKEN_WORD;
    } else if (c == '"' || c == '\'' || (c == '<' && expects_header_name(lexer))) {
        scan_quoted(lexer, (char)(c == '<' ? '>' : c));
        token->kind = TOKEN_STRING;
        token->code = T_STRING;
    } else {
        token->kind = TOKEN_PUNCTUATION;
        token->code = scan_punctuation(lexer);
    }
}

static void lex_token(Lexer *lexer)
{
    uint32_t index = (uint32_t)lexer->tree->tokens.count;
    Token token = {.offset = (uint32_t)lexer->at, .line = lexer->line, .partner = index};
    scan_token(lexer, &token);
    token.length = (uint32_t)lexer->at - token.offset;
    if (token.code == P_HASH && !lexer->line_has_code)
        lexer->directive = index;
    lexer->line_has_code = true;
    if (!lexer->is_skipping || lexer->directive != NO_DIRECTIVE)
        VEC_PUSH(lexer->preprocessor.scratch, &lexer->tree->tokens, token);
}

static void end_line(Lexer *lexer)
{
    if (lexer->directive != NO_DIRECTIVE) {
        cpp_add_directive(&lexer->preprocessor, lexer->directive);
        lexer->is_skipping = cpp_is_skipping(&lexer->preprocessor);
        lexer->directive = NO_DIRECTIVE;
    }
    lexer->line_has_code = false;
}

static void skip_blanks(Lexer *lexer)
{
    size_t at = lexer->at;
    const char *text = lexer->source.ptr;
    while (at < lexer->source.len && (uint8_t)text[at] <= ' ' && text[at] != '\n')
        at++;
    lexer->at = at;
}

static void lex_all(Lexer *lexer)
{
    for (skip_blanks(lexer); lexer->at < lexer->source.len; skip_blanks(lexer)) {
        char c = peek(lexer, 0);
        if (c == '\n') {
            end_line(lexer);
            lexer->at++;
            lexer->line++;
        } else if (c == '/' && (peek(lexer, 1) == '/' || peek(lexer, 1) == '*')) {
            lex_comment(lexer);
        } else if (c != '\\' || !skip_line_splice(lexer)) {
            lex_token(lexer);
        }
    }
    end_line(lexer);
}

DirectiveVec cpp_lex(Arena *arena, Arena *scratch, Tree *tree)
{
    Lexer lexer = {.arena = arena,
                   .tree = tree,
                   .source = str_slice(tree->source, 0, INT32_MAX),
                   .line = 1,
                   .directive = NO_DIRECTIVE,
                   .preprocessor = {.arena = arena, .scratch = scratch, .tree = tree}};
    cpp_keywords_init(&lexer.keywords);
    for (int c = 0; c <= UINT8_MAX; c++)
        lexer.is_word_byte[c] = c >= FIRST_NON_ASCII || c == '$' || char_is_word((char)c);
    tree->tokens.capacity = lexer.source.len / TYPICAL_BYTES_PER_TOKEN + 1;
    tree->tokens.items = NEW_ARRAY(scratch, Token, tree->tokens.capacity);

    Str byte_order_mark = S("\xEF\xBB\xBF");
    if (str_starts_with(lexer.source, byte_order_mark))
        lexer.at = byte_order_mark.len;
    lex_all(&lexer);
    VEC_MOVE(arena, &tree->tokens);
    cpp_finish_branches(&lexer.preprocessor, lexer.line);
    return lexer.preprocessor.directives;
}
