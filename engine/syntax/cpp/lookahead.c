// Finds where names and types end, without making nodes.
#include "engine/syntax/cpp/parser.h"

enum {
    SHORTEST_MACRO_NAME = 3, // `T` and `T1` are types
    LONGEST_RUN = 64,        // of qualifiers or name parts; keeps looking ahead linear
};

static bool is_lower_case(char c)
{
    return c >= 'a' && c <= 'z';
}

// By the convention that C and C++ code follows: `NAME`, `Library_NAME` or a reserved `__name__`.
bool cpp_is_macro_like(const Parser *p, uint32_t index)
{
    if (code_at(p, index) != T_WORD)
        return false;
    Str word = cpp_text_at(p, index);
    if (word.len < SHORTEST_MACRO_NAME)
        return false;
    if (word.ptr[0] == '_' && word.ptr[1] == '_' && word.ptr[word.len - 1] == '_')
        return true;
    size_t start = word.len;
    while (start > 0 && !is_lower_case(word.ptr[start - 1]))
        start--;
    return start == 0
           || (word.len - start > SHORTEST_MACRO_NAME + 1 && word.ptr[start] == '_'
               && !is_lower_case(word.ptr[0]));
}

// Whether it can only be the start of an operand, never a binary operator.
bool cpp_starts_operand(Code code)
{
    switch (code) {
    case T_WORD:
    case T_NUMBER:
    case T_STRING:
    case P_PAREN:
    case P_NOT:
    case P_TILDE:
    case K_CONSTANT:
    case K_CAST:
    case K_SIZEOF:
    case K_NEW:
    case K_BUILTIN:
        return true;
    default:
        return false;
    }
}

bool cpp_is_template_in_expression(const Parser *p, uint32_t less)
{
    if (!opens_angles(p, less))
        return false;
    uint32_t after = past(p, less);
    Code next = code_at(p, after);
    if (next == P_PAREN)
        return !item_has(p, less, ITEM_SPACED) || past(p, after) == after + 2
               || code_at(p, less + 1) == K_BUILTIN;
    if (next == P_GREATER)
        return !cpp_touches_next(p, after - 1); // `a < b >> c`
    if (next == P_SIGN || next == P_STAR || next == P_AMPERSAND || next == P_INCREMENT)
        return !item_has(p, less, ITEM_SPACED) && !cpp_touches_next(p, after);
    return !cpp_starts_operand(next);
}

uint32_t cpp_skip_attributes(const Parser *p, uint32_t index)
{
    for (;;) {
        Code code = code_at(p, index);
        if (code == K_ATTRIBUTE)
            index = code_at(p, index + 1) == P_PAREN ? past(p, index + 1) : index + 1;
        else if (code == P_SQUARE && code_at(p, index + 1) == P_SQUARE
                 && past(p, index + 1) + 1 == past(p, index))
            index = past(p, index);
        else
            return index;
    }
}

uint32_t cpp_skip_operator_name(const Parser *p, uint32_t index)
{
    uint32_t next = index + 1;
    Code code = code_at(p, next);
    if (code == P_PAREN || code == P_SQUARE)
        return past(p, next) == next + 2 ? next + 2 : next;
    if (code == K_NEW || code == K_DELETE)
        return code_at(p, next + 1) == P_SQUARE ? past(p, next + 1) : next + 1;
    if (code == P_GREATER)
        return code_at(p, next + 1) == P_GREATER ? next + 2 : next + 1;
    if (code == P_COMMA || (code >= P_LAUNCH && code <= P_NOT))
        return next + 1;
    // A conversion, a literal's suffix or a macro's parameter.
    for (int i = 0; i < LONGEST_RUN; i++, next = past(p, next)) {
        code = code_at(p, next);
        if (code != T_WORD && code != T_STRING && code != P_SCOPE && !opens_angles(p, next)
            && !is_declaration_keyword(code) && !is_pointer_operator(code))
            break;
    }
    return next;
}

static uint32_t skip_name_part(const Parser *p, uint32_t index)
{
    uint32_t at = index + (code_at(p, index) == K_TEMPLATE);
    at += code_at(p, at) == P_TILDE;
    if (code_at(p, at) == K_DECLTYPE && code_at(p, at + 1) == P_PAREN)
        return past(p, at + 1);
    if (code_at(p, at) == K_OPERATOR)
        at = cpp_skip_operator_name(p, at);
    else if (code_at(p, at) == T_WORD)
        at++;
    else
        return index;
    return opens_angles(p, at) ? past(p, at) : at;
}

uint32_t cpp_skip_name(const Parser *p, uint32_t index)
{
    uint32_t end = index;
    uint32_t part = index + (code_at(p, index) == P_SCOPE);
    for (int i = 0; i < LONGEST_RUN; i++) {
        uint32_t part_end = skip_name_part(p, part);
        if (part_end == part)
            break;
        end = part_end;
        if (code_at(p, end) != P_SCOPE)
            break;
        part = end + 1;
    }
    return end;
}

static bool is_qualifier(Code code)
{
    return code == K_CONST || code == K_QUALIFIER;
}

// Past `*`, `&`, `Class::*` and the qualifiers among them.
uint32_t cpp_skip_pointers(const Parser *p, uint32_t index)
{
    for (int i = 0; i < LONGEST_RUN; i++) {
        Code code = code_at(p, index);
        if (is_pointer_operator(code) || is_qualifier(code)) {
            index++;
            continue;
        }
        bool may_be_class =
            code == T_WORD && (code_at(p, index + 1) == P_SCOPE || opens_angles(p, index + 1));
        uint32_t end = may_be_class ? cpp_skip_name(p, index) : index;
        if (end == index || code_at(p, end) != P_SCOPE || code_at(p, end + 1) != P_STAR)
            break;
        index = end + 2;
    }
    return index;
}

// `*is_certain` tells that it could not be an expression instead.
uint32_t cpp_skip_type(const Parser *p, uint32_t index, bool *is_certain)
{
    uint32_t at = index;
    bool is_builtin = false;
    for (; at - index < LONGEST_RUN; at++) {
        Code code = code_at(p, at);
        if (code != K_BUILTIN && !is_qualifier(code) && (code < K_CLASS || code > K_TYPENAME))
            break;
        is_builtin |= code == K_BUILTIN;
    }
    uint32_t name_end = is_builtin ? at : cpp_skip_name(p, at);
    if (!is_builtin && (name_end == at || code_at(p, at) == P_TILDE))
        return index;
    uint32_t end = cpp_skip_pointers(p, name_end);
    *is_certain = at > index || end > name_end || code_at(p, index) == K_DECLTYPE;
    return end;
}

uint32_t cpp_skip_requires(const Parser *p, uint32_t index)
{
    if (code_at(p, index) != T_WORD || !cpp_word_is(p, index, "requires"))
        return index;
    do {
        index += code_at(p, index + 1) == P_NOT ? 2 : 1;
        if (cpp_word_is(p, index, "requires")) {
            index = code_at(p, index + 1) == P_PAREN ? past(p, index + 1) : index + 1;
            index = past(p, index);
        } else if (code_at(p, index) == P_PAREN || code_at(p, index) == K_CONSTANT) {
            index = past(p, index);
        } else {
            index = cpp_skip_name(p, index);
        }
    } while (code_at(p, index) == P_AND || code_at(p, index) == P_OR);
    return index < p->end ? index : p->end;
}
