// Tells which of the words at the front of a declaration is the type and which the name, when
// any of them may be a macro.
#include "engine/syntax/cpp/parser.h"

enum {
    MAX_SPECIFIERS = 32,
};

typedef struct {
    uint32_t start;
    uint32_t end;
    bool is_call; // `M(a)`
} Word;

typedef struct {
    Word words[MAX_SPECIFIERS];
    size_t count;
    uint32_t end;
    bool has_builtin;
    bool has_keyword;
    bool ends_with_word; // no keyword follows the last word
} Specifiers;

static bool is_macro_word(const Parser *p, Word word)
{
    return word.is_call || (word.end == word.start + 1 && cpp_is_macro_like(p, word.start));
}

// `M(a)` with more of the declaration after it, as opposed to a function named M.
static bool is_macro_specifier(const Parser *p, uint32_t index)
{
    if (code_at(p, index + 1) != P_PAREN)
        return false;
    uint32_t after = past(p, index + 1);
    Code next = code_at(p, after);
    if (next == K_CONST)
        next = code_at(p, ++after);
    bool continues = next == T_WORD || next == K_OPERATOR || is_declaration_keyword(next);
    return continues && cpp_is_macro_like(p, index) && !cpp_word_is(p, after, "override")
           && !cpp_word_is(p, after, "final");
}

static void scan_specifiers(Specifiers *found, const Parser *p, uint32_t index)
{
    for (int i = 0; i < MAX_SPECIFIERS; i++) {
        index = cpp_skip_attributes(p, index);
        Code code = code_at(p, index);
        if (is_declaration_keyword(code)) {
            found->has_builtin |= code == K_BUILTIN;
            found->has_keyword = true;
            found->ends_with_word = false;
            Code next = code_at(p, ++index);
            if ((code == K_STATIC && next == T_STRING) || (code == K_SPECIFIER && next == P_PAREN))
                index = past(p, index); // extern "C", explicit(b)
            continue;
        }
        bool is_call = is_macro_specifier(p, index);
        uint32_t end = is_call ? past(p, index + 1) : cpp_skip_name(p, index);
        if (end == index || (code_at(p, end) == P_SCOPE && code_at(p, end + 1) == P_STAR))
            break;
        found->words[found->count++] = (Word){index, end, is_call};
        found->ends_with_word = true;
        index = end;
    }
    found->end = index;
}

static int type_rank(const Parser *p, Word word)
{
    if (!is_macro_word(p, word))
        return 3;
    if (str_starts_with(cpp_text_at(p, word.start), S("__")))
        return 0;
    return word.is_call ? 1 : 2;
}

static void choose_type(Head *head, const Parser *p, const Specifiers *found)
{
    head->has_type = found->has_builtin || found->count > 0;
    if (found->has_builtin || found->count == 0)
        return;
    Word best = found->words[0];
    for (size_t i = 1; i < found->count; i++) {
        if (type_rank(p, found->words[i]) >= type_rank(p, best))
            best = found->words[i];
    }
    head->type = best.start;
}

// Constructors, destructors and conversions have no type: all words before them are macros.
static bool names_special_member(const Parser *p, Word word)
{
    Str qualifier = p->class_name;
    Str last = {0};
    for (uint32_t at = word.start; at < word.end; at = past(p, at)) {
        Code code = code_at(p, at);
        if (code == P_TILDE)
            return true;
        if (code == K_OPERATOR)
            return (code_at(p, at + 1) == T_WORD && p->context != IN_MACRO)
                   || is_declaration_keyword(code_at(p, at + 1));
        if (code == P_SCOPE)
            qualifier = last;
        if (code == T_WORD)
            last = cpp_text_at(p, at);
    }
    return str_eq(last, qualifier);
}

// `int count UNUSED`
static bool ends_with_attribute_macro(const Parser *p, const Specifiers *found)
{
    size_t count = found->count;
    if (count < 2 || code_at(p, found->end) == P_PAREN)
        return false;
    bool has_other_type =
        found->has_builtin || (count > 2 && !is_macro_word(p, found->words[count - 3]));
    return has_other_type && is_macro_word(p, found->words[count - 1])
           && !is_macro_word(p, found->words[count - 2]);
}

static void take_last_word_as_name(Head *head, const Parser *p, Specifiers *found)
{
    if (ends_with_attribute_macro(p, found))
        found->count--;
    Word name = found->words[found->count - 1];
    bool is_special = code_at(p, found->end) == P_PAREN && p->context != IN_FUNCTION
                      && !found->has_builtin && names_special_member(p, name);
    if (is_special || found->count > 1 || found->has_builtin) {
        head->declarator = head->name = name.start;
        head->name_end = name.end;
        found->count = is_special ? 0 : found->count - 1;
    }
}

static bool is_nested_declarator(const Parser *p, uint32_t index)
{
    if (code_at(p, index) != P_PAREN)
        return false;
    uint32_t after = past(p, index);
    uint32_t inside = index + 1 + cpp_is_macro_like(p, index + 1); // a calling convention
    uint32_t name = cpp_skip_pointers(p, inside);
    if (name == inside || code_at(p, inside) == K_CONST)
        return false;
    uint32_t end = name + (code_at(p, name) == T_WORD);
    if (code_at(p, end) == P_SQUARE)
        end = past(p, end);
    return end + 1 == after && (code_at(p, after) == P_PAREN || code_at(p, after) == P_SQUARE);
}

static void scan_pointer_declarator(Head *head, const Parser *p)
{
    uint32_t at = cpp_skip_pointers(p, head->declarator);
    at = cpp_skip_attributes(p, at + (code_at(p, at) == P_ELLIPSIS));
    // `float *RESTRICT data`, but not `float *data UNUSED`
    for (int i = 0; i < MAX_SPECIFIERS && code_at(p, at) == T_WORD && code_at(p, at + 1) == T_WORD;
         i++) {
        if (!cpp_is_macro_like(p, at) && cpp_is_macro_like(p, at + 1)
            && code_at(p, at + 2) != P_PAREN)
            break;
        at++;
    }
    head->name = at;
    head->name_end = cpp_skip_name(p, at);
    head->end = cpp_skip_attributes(p, head->name_end + cpp_is_macro_like(p, head->name_end));
}

Head cpp_scan_head(const Parser *p, uint32_t index)
{
    Specifiers found;
    found.count = 0;
    found.has_builtin = found.has_keyword = found.ends_with_word = false;
    scan_specifiers(&found, p, index);
    uint32_t end = found.end;
    Head head = {NO_POSITION, end, end, end, end, .has_keyword = found.has_keyword};
    if (code_at(p, end) == P_ELLIPSIS || cpp_skip_pointers(p, end) > end)
        scan_pointer_declarator(&head, p);
    else if (found.ends_with_word && !is_nested_declarator(p, end))
        take_last_word_as_name(&head, p, &found);
    if (head.name == head.name_end && is_nested_declarator(p, head.end)) {
        head.is_nested = true;
        head.end = past(p, head.end);
    }
    head.is_binding = head.name == head.name_end && found.has_builtin
                      && code_at(p, head.end) == P_SQUARE && code_at(p, head.end + 1) == T_WORD;
    choose_type(&head, p, &found);
    return head;
}

// Whether a parameter starts here. `*is_certain` tells that it could not be an expression.
bool cpp_is_parameter(const Parser *p, uint32_t index, bool *is_certain)
{
    *is_certain = code_at(p, index) == P_ELLIPSIS;
    Head head = cpp_scan_head(p, index);
    if (!head.has_type)
        return *is_certain;
    bool is_named = head.name_end > head.name;
    Code next = code_at(p, head.end);
    bool ends = next == P_COMMA || next == P_CLOSE_PAREN || next == T_END;
    if (!ends && !head.is_nested && !(is_named && next == P_SQUARE) && next != P_ASSIGN
        && !(head.has_keyword && (next == P_SQUARE || is_named)))
        return false;
    *is_certain = head.has_keyword || (is_named && head.name == head.declarator)
                  || (!is_named && is_pointer_operator(code_at(p, head.declarator)));
    return true;
}
