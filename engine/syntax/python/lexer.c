#include "engine/syntax/python/lexer.h"

#include "engine/syntax/python/scanner.h"

enum {
    TAB_WIDTH = 8,
    BYTES_PER_TOKEN = 4, // few files are denser, so the tokens seldom have to move
};

typedef struct {
    PyScanner scanner;
    VEC(size_t) indents;        // the columns of the open blocks, the margin aside
    const char *unclosed_reach; // how far a bracket that never closes has been read in vain
} Lexer;

// Passes blank lines and comments, and gives the column of the next token.
static size_t skip_to_code(PyScanner *scanner)
{
    for (;;) {
        size_t column = 0;
        for (; scanner->at < scanner->end; scanner->at++) {
            if (*scanner->at == ' ')
                column++;
            else if (*scanner->at == '\t')
                column += TAB_WIDTH - column % TAB_WIDTH;
            else if (*scanner->at == '\f')
                column = 0;
            else
                break;
        }
        py_scan_blanks(scanner);
        if (py_scan_peek(scanner, 0) != '\n')
            return column;
        scanner->at++;
        scanner->line++;
    }
}

static uint32_t level_of(Lexer *lexer, size_t column)
{
    while (lexer->indents.count && VEC_LAST(lexer->indents) >= column)
        lexer->indents.count--;
    if (column > 0)
        VEC_PUSH(lexer->scanner.scratch, &lexer->indents, column);
    return (uint32_t)lexer->indents.count;
}

static void scan_physical_line(PyScanner *scanner)
{
    while (scanner->at < scanner->end && *scanner->at != '\n') {
        py_scan_token(scanner);
        py_scan_blanks(scanner);
    }
}

// False if a bracket is still open at the end of the file, or where a statement clearly starts.
static bool scan_logical_line(PyScanner *scanner)
{
    scan_physical_line(scanner);
    while (scanner->open_brackets.count) {
        skip_to_code(scanner);
        if (scanner->at == scanner->end)
            return false;
        size_t first = scanner->tree->tokens.count;
        scan_physical_line(scanner);
        if (py_starts_statement_only(scanner->tree->tokens.items[first].code))
            return false;
    }
    return true;
}

static bool at_closing_bracket(const PyScanner *scanner)
{
    char c = py_scan_peek(scanner, 0);
    return c == ')' || c == ']' || c == '}';
}

// Where brackets cannot be trusted, a statement goes on only over lines that are indented further.
static void scan_line_by_indentation(PyScanner *scanner, size_t column)
{
    scan_physical_line(scanner);
    while (scanner->open_brackets.count && scanner->at < scanner->end) {
        PyScanMark line_end = py_scan_mark(scanner);
        if (skip_to_code(scanner) <= column && !at_closing_bracket(scanner)) {
            py_scan_rewind(scanner, line_end);
            break;
        }
        scan_physical_line(scanner);
    }
    scanner->open_brackets.count = 0;
}

static void scan_statement(Lexer *lexer, size_t column)
{
    PyScanner *scanner = &lexer->scanner;
    if (scanner->at >= lexer->unclosed_reach) {
        PyScanMark start = py_scan_mark(scanner);
        if (scan_logical_line(scanner))
            return;
        lexer->unclosed_reach = scanner->at;
        py_scan_rewind(scanner, start);
    }
    scan_line_by_indentation(scanner, column);
}

PyLineVec py_lex(Arena *arena, Arena *scratch, Tree *tree)
{
    PyLineVec lines = {0};
    Str code = str_without_prefix(tree->source, S("\xef\xbb\xbf"));
    if (code.len == 0)
        return lines;
    tree->tokens.capacity = code.len / BYTES_PER_TOKEN + 1;
    tree->tokens.items = NEW_ARRAY(scratch, Token, tree->tokens.capacity);
    Lexer lexer = {
        .scanner = {arena, scratch, tree, .at = code.ptr, .end = code.ptr + code.len, .line = 1,
                    .broken_fstring_reach = code.ptr},
        .unclosed_reach = code.ptr,
    };
    PyScanner *scanner = &lexer.scanner;
    for (;;) {
        size_t column = skip_to_code(scanner);
        if (scanner->at == scanner->end)
            break;
        PyLine line = {.first_token = (uint32_t)tree->tokens.count,
                       .level = level_of(&lexer, column)};
        scanner->level = line.level < UINT8_MAX ? (uint8_t)line.level : UINT8_MAX;
        scan_statement(&lexer, column);
        line.end_token = (uint32_t)tree->tokens.count;
        VEC_PUSH(scratch, &lines, line);
    }
    VEC_MOVE(arena, &tree->tokens);
    return lines;
}
