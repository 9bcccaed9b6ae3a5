#include "engine/syntax/cpp/keywords.h"

typedef struct {
    Str text;
    Code code;
} Keyword;

// clang-format off
#define KEYWORD(text, code) {{(text), sizeof(text) - 1}, (code)}
// clang-format on

static const Keyword KEYWORDS[] = {
    KEYWORD("void", K_BUILTIN),
    KEYWORD("bool", K_BUILTIN),
    KEYWORD("char", K_BUILTIN),
    KEYWORD("short", K_BUILTIN),
    KEYWORD("int", K_BUILTIN),
    KEYWORD("long", K_BUILTIN),
    KEYWORD("float", K_BUILTIN),
    KEYWORD("double", K_BUILTIN),
    KEYWORD("signed", K_BUILTIN),
    KEYWORD("unsigned", K_BUILTIN),
    KEYWORD("auto", K_BUILTIN),
    KEYWORD("wchar_t", K_BUILTIN),
    KEYWORD("char8_t", K_BUILTIN),
    KEYWORD("char16_t", K_BUILTIN),
    KEYWORD("char32_t", K_BUILTIN),
    KEYWORD("__int128", K_BUILTIN),
    KEYWORD("_Bool", K_BUILTIN),
    KEYWORD("_Complex", K_BUILTIN),
    KEYWORD("const", K_CONST),
    KEYWORD("volatile", K_QUALIFIER),
    KEYWORD("__volatile__", K_QUALIFIER),
    KEYWORD("__restrict", K_QUALIFIER),
    KEYWORD("__restrict__", K_QUALIFIER),
    KEYWORD("constexpr", K_CONSTEXPR),
    KEYWORD("static", K_STATIC),
    KEYWORD("extern", K_STATIC),
    KEYWORD("thread_local", K_STATIC),
    KEYWORD("virtual", K_VIRTUAL),
    KEYWORD("inline", K_SPECIFIER),
    KEYWORD("explicit", K_SPECIFIER),
    KEYWORD("friend", K_SPECIFIER),
    KEYWORD("mutable", K_SPECIFIER),
    KEYWORD("register", K_SPECIFIER),
    KEYWORD("consteval", K_SPECIFIER),
    KEYWORD("constinit", K_SPECIFIER),
    KEYWORD("__attribute__", K_ATTRIBUTE),
    KEYWORD("__attribute", K_ATTRIBUTE),
    KEYWORD("__declspec", K_ATTRIBUTE),
    KEYWORD("alignas", K_ATTRIBUTE),
    KEYWORD("_Pragma", K_ATTRIBUTE),
    KEYWORD("__pragma", K_ATTRIBUTE),
    KEYWORD("class", K_CLASS),
    KEYWORD("struct", K_CLASS),
    KEYWORD("union", K_CLASS),
    KEYWORD("enum", K_ENUM),
    KEYWORD("typename", K_TYPENAME),
    KEYWORD("if", K_IF),
    KEYWORD("else", K_ELSE),
    KEYWORD("for", K_FOR),
    KEYWORD("while", K_WHILE),
    KEYWORD("do", K_DO),
    KEYWORD("switch", K_SWITCH),
    KEYWORD("case", K_CASE),
    KEYWORD("try", K_TRY),
    KEYWORD("catch", K_CATCH),
    KEYWORD("return", K_RETURN),
    KEYWORD("co_return", K_RETURN),
    KEYWORD("break", K_BREAK),
    KEYWORD("continue", K_CONTINUE),
    KEYWORD("using", K_USING),
    KEYWORD("typedef", K_TYPEDEF),
    KEYWORD("namespace", K_NAMESPACE),
    KEYWORD("goto", K_GOTO),
    KEYWORD("default", K_DEFAULT),
    KEYWORD("public", K_ACCESS),
    KEYWORD("private", K_ACCESS),
    KEYWORD("protected", K_ACCESS),
    KEYWORD("template", K_TEMPLATE),
    KEYWORD("operator", K_OPERATOR),
    KEYWORD("decltype", K_DECLTYPE),
    KEYWORD("__typeof__", K_DECLTYPE),
    KEYWORD("__typeof", K_DECLTYPE),
    KEYWORD("typeof", K_DECLTYPE),
    KEYWORD("noexcept", K_NOEXCEPT),
    KEYWORD("asm", K_ASM),
    KEYWORD("__asm", K_ASM),
    KEYWORD("__asm__", K_ASM),
    KEYWORD("true", K_CONSTANT),
    KEYWORD("false", K_CONSTANT),
    KEYWORD("nullptr", K_CONSTANT),
    KEYWORD("this", K_CONSTANT),
    KEYWORD("static_cast", K_CAST),
    KEYWORD("const_cast", K_CAST),
    KEYWORD("dynamic_cast", K_CAST),
    KEYWORD("reinterpret_cast", K_CAST),
    KEYWORD("sizeof", K_SIZEOF),
    KEYWORD("alignof", K_SIZEOF),
    KEYWORD("co_await", K_SIZEOF),
    KEYWORD("co_yield", K_SIZEOF),
    KEYWORD("new", K_NEW),
    KEYWORD("delete", K_DELETE),
    KEYWORD("throw", K_THROW),
    KEYWORD("and", P_AND),
    KEYWORD("or", P_OR),
    KEYWORD("not", P_NOT),
    KEYWORD("xor", P_BIT_XOR),
};

static size_t first_slot(Str word)
{
    size_t first = (uint8_t)word.ptr[0];
    size_t last = (uint8_t)word.ptr[word.len - 1];
    return ((first * 31 + last) * 31 + word.len) % KEYWORD_SLOTS;
}

void cpp_keywords_init(KeywordTable *table)
{
    *table = (KeywordTable){0};
    for (size_t i = 0; i < COUNT_OF(KEYWORDS); i++) {
        size_t slot = first_slot(KEYWORDS[i].text);
        while (table->slots[slot])
            slot = (slot + 1) % KEYWORD_SLOTS;
        table->slots[slot] = (uint8_t)(i + 1);
    }
}

Code cpp_keyword_code(const KeywordTable *table, Str word)
{
    for (size_t slot = first_slot(word); table->slots[slot]; slot = (slot + 1) % KEYWORD_SLOTS) {
        const Keyword *keyword = &KEYWORDS[table->slots[slot] - 1];
        if (str_eq(keyword->text, word))
            return keyword->code;
    }
    return T_WORD;
}
