#include "engine/model/hygiene/prints.h"

#include <ctype.h>
#include <stdlib.h>

#include "engine/model/python/names.h"

static Str full_name(Arena *arena, const Node *expression)
{
    if (!expression)
        return (Str){0};
    if (expression->tree->language == LANG_PYTHON)
        return python_qualified_name(arena, expression);
    return node_is(expression, NODE_NAME) ? expression->name : (Str){0};
}

static bool is_console(Arena *arena, const Yaml *settings, const Node *stream)
{
    return setting_lists(settings, "consoles", full_name(arena, stream));
}

static bool call_prints(Arena *arena, const Yaml *settings, const Node *call)
{
    const Node *callee = node_child(call, ROLE_CALLEE);
    Str name = full_name(arena, callee);
    const Var *var = node_var(callee);
    if (var && node_is(var->declaration, NODE_FUNCTION) && node_child(var->declaration, ROLE_BODY))
        return false;
    if (setting_lists(settings, "prints_to_first_argument", name))
        return is_console(arena, settings, call_argument(call, 0));
    if (setting_lists(settings, "prints_to_second_argument", name))
        return is_console(arena, settings, call_argument(call, 1));
    if (!setting_lists(settings, "prints", name))
        return false;
    const Node *file = call_keyword(call, S("file"));
    // `fmt::print(file, "...")`
    if (call->tree->language == LANG_CPP && node_is(call_argument(call, 1), NODE_STRING)
        && node_is(call_argument(call, 0), NODE_NAME))
        file = call_argument(call, 0);
    return !file || is_console(arena, settings, file);
}

Str print_name(Arena *arena, const Yaml *settings, const Node *node)
{
    if (node_is(node, NODE_CALL))
        return call_prints(arena, settings, node)
                   ? node_excerpt(arena, node_child(node, ROLE_CALLEE))
                   : (Str){0};
    bool is_written_to = node->role == ROLE_LEFT && node_is_named(node->parent, NODE_BINARY, "<<");
    return is_written_to && is_console(arena, settings, node) ? node->name : (Str){0};
}

Str debugger_name(Arena *arena, const Yaml *settings, const Node *node)
{
    if (node_is(node, NODE_IMPORT_NAME)) {
        Str module = node_name(node->parent).len ? node->parent->name : node->name;
        // One that is used is reported there.
        const Var *var = node->var;
        bool is_used = var && var->mentions.count > (node_child(node, ROLE_TARGET) ? 1 : 0);
        return !is_used && setting_lists(settings, "debugger_modules", module) ? module : (Str){0};
    }
    const Node *callee = node_child(node, ROLE_CALLEE);
    Str name = full_name(arena, callee);
    // `__import__("pdb").set_trace()` has no qualified name.
    bool stops = setting_lists(settings, "debuggers", name.len ? name : call_name(node));
    return stops ? node_excerpt(arena, callee) : (Str){0};
}

// Words are parted by anything but letters, and start at a capital: `dumpGraph`, `PRINT_SHAPE`.
static bool has_listed_word(Arena *arena, const Yaml *settings, const char *key, Str text)
{
    for (size_t start = 0, end = 0; start<text.len; start = end> start ? end : start + 1) {
        for (end = start; end < text.len && isalpha((unsigned char)text.ptr[end]);) {
            end++;
            if (end < text.len && islower((unsigned char)text.ptr[end - 1])
                && isupper((unsigned char)text.ptr[end]))
                break;
        }
        if (end > start
            && setting_lists(settings, key, str_lower(arena, str_slice(text, start, end))))
            return true;
    }
    return false;
}

static bool is_named_for_printing(Arena *arena, const Yaml *settings, const Node *node)
{
    if (node->kind != NODE_FUNCTION && node->kind != NODE_MACRO && node->kind != NODE_CLASS)
        return false;
    return has_listed_word(arena, settings, "printing_words", node->name)
           || setting_lists_qualified(settings, "printing_functions", node->name);
}

static bool is_guard(Arena *arena, const Yaml *settings, const Node *node)
{
    return node->kind == NODE_IF
           && has_listed_word(arena, settings, "guard_words",
                              node_excerpt(arena, node_child(node, ROLE_CONDITION)));
}

static bool gives_up(Arena *arena, const Yaml *settings, const Node *statement)
{
    const Node *value =
        node_is(statement, NODE_EXPRESSION) ? node_child(statement, ROLE_VALUE) : statement;
    return node_is(value, NODE_THROW)
           || (node_is(value, NODE_CALL)
               && setting_lists(settings, "exits",
                                full_name(arena, node_child(value, ROLE_CALLEE))));
}

static bool reports_a_failure(Arena *arena, const Yaml *settings, const Node *print)
{
    enum {
        STATEMENTS_AHEAD = 6
    };
    if (node_enclosing(print, NODE_CATCH))
        return true;
    const Node *statement = node_statement(print);
    FOR_DESCENDANT(part, statement) {
        if (part->kind == NODE_STRING
            && has_listed_word(arena, settings, "failure_words", part->name))
            return true;
    }
    for (int i = 0; statement && i < STATEMENTS_AHEAD; i++, statement = statement->next) {
        if (gives_up(arena, settings, statement))
            return true;
    }
    return false;
}

bool print_is_meant(Arena *arena, const Yaml *settings, const Node *print)
{
    for (const Node *outer = print->parent; outer; outer = outer->parent) {
        if (is_named_for_printing(arena, settings, outer) || is_guard(arena, settings, outer))
            return true;
    }
    for (const Branch *arm = tree_branch_at(print->tree, node_line(print)); arm; arm = arm->outer) {
        if (!arm->is_include_guard
            && has_listed_word(arena, settings, "guard_words", arm->condition))
            return true;
    }
    return setting_flag(settings, "failures_may_print")
           && reports_a_failure(arena, settings, print);
}

static size_t count_word(const Tree *tree, Str word, uint32_t first_line, uint32_t line_count)
{
    size_t low = 0;
    for (size_t high = tree->tokens.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (tree->tokens.items[middle].line < first_line)
            low = middle + 1;
        else
            high = middle;
    }
    size_t count = 0;
    for (; low < tree->tokens.count && tree->tokens.items[low].line < first_line + line_count;
         low++)
        count += str_eq(token_text(tree, low), word);
    return count;
}

static int compare_line_with_hunk(const void *key, const void *element)
{
    uint32_t line = *(const uint32_t *)key;
    const Hunk *hunk = element;
    if (line < hunk->new_start)
        return -1;
    return line >= hunk->new_start + hunk->new_count;
}

bool print_was_there(const ChangedFile *file, const Tree *base, const Node *print, Str name)
{
    // In a long hunk the two are unlikely to be the same print.
    enum {
        LONGEST_REWRITE = 40
    };
    if (file->hunks.count == 0)
        return false;
    uint32_t line = node_line(print);
    const Hunk *hunk =
        bsearch(&line, file->hunks.items, file->hunks.count, sizeof *hunk, compare_line_with_hunk);
    Str word = name_last_part(name);
    return hunk && hunk->new_count + hunk->old_count <= LONGEST_REWRITE
           && count_word(print->tree, word, hunk->new_start, hunk->new_count)
                  <= count_word(base, word, hunk->old_start, hunk->old_count);
}
