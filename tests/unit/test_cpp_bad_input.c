// Whatever the bytes, parsing ends, the tree is sound, and it is not deep.
#include "engine/base/buf.h"
#include "engine/syntax/node.h"
#include "tests/unit/support.h"

enum {
    MAX_DEPTH = 50,
    MAX_HEIGHT = 8 * MAX_DEPTH + 8,
    REPEATS = 20000,
    SHUFFLES = 3000,
    PIECES_PER_SHUFFLE = 40,
};

static const char SAMPLE[] =
    "\xEF\xBB\xBF#include <a.h>\r\n#define M(a, ...) a##b(#a, ##__VA_ARGS__) \\\n + 1\n"
    "namespace n { template <class T, int N = (1 > 2)> struct API A : public B<T> {\n"
    " A() try : m{1}, B<T>(2) {} catch (...) {}\n auto operator()(T &&...t) const -> int;\n"
    " enum class E : int { X = 1, Y }; typedef struct { int b : 3; } S, *P; using U = int "
    "(*)(int);\n"
    "}; }\n/* c */ IMPL(f)(const char *s = R\"x(a)x\" \"b\\n\") { // d\n#if A\n if (a < b) {\n"
    "#elif 0\n'\n#else\n for (auto [k, v] : m) {\n#endif\n"
    " k<T><<<1, 2>>>([=, &c, d = 1] MARK(int i) mutable { return (float)i ? new (p) T[2]{} : *x; "
    "});\n"
    " } switch (n) { case 1: goto end; default: asm volatile(\"\" : \"=r\"(a)); } do delete[] p; "
    "while (0);\n"
    "end: M(int x, return;, [1][2], {.a = sizeof(int)}) }\n";

static size_t checked_height(const Node *node)
{
    assert_true(node->first_token <= node->end_token);
    assert_true(node->end_token <= node->tree->tokens.count);
    size_t height = 0;
    FOR_CHILD(child, node) {
        assert_ptr_equal(child->parent, node);
        size_t below = checked_height(child);
        height = below > height ? below : height;
    }
    return height + 1;
}

// Returns the line at which it was too deep.
static uint32_t parse_soundly(Str source)
{
    Arena *arena = arena_new();
    // An exact copy, so that a sanitizer sees any read past its end.
    char *bytes = memcpy(NEW_ARRAY(arena, char, source.len), source.ptr, source.len);
    const Tree *tree = parse_cpp(arena, (Str){bytes, source.len}, MAX_DEPTH);
    assert_true(checked_height(tree->root) <= MAX_HEIGHT);
    uint32_t line = tree->too_deep_line;
    arena_free(arena);
    return line;
}

static uint32_t parse_repeated(const char *start, const char *opening, const char *closing)
{
    Arena *arena = arena_new();
    Buf text = buf_new(arena);
    buf_add(&text, str_from(start));
    for (int i = 0; i < 2 * REPEATS; i++)
        buf_add(&text, str_from(i < REPEATS ? opening : closing));
    uint32_t line = parse_soundly(buf_text(&text));
    arena_free(arena);
    return line;
}

TEST(every_prefix_and_suffix_parses)
{
    for (size_t cut = 0; cut < sizeof SAMPLE; cut++) {
        assert_int_equal(parse_soundly((Str){SAMPLE, cut}), 0);
        assert_int_equal(parse_soundly((Str){SAMPLE + cut, sizeof SAMPLE - 1 - cut}), 0);
    }
}

TEST(shuffled_pieces_parse)
{
    const Tree *sample = parse_cpp(test_arena(), str_from(SAMPLE), MAX_DEPTH);
    uint64_t random = HASH_START;
    for (int i = 0; i < SHUFFLES; i++) {
        Arena *arena = arena_new();
        Buf text = buf_new(arena);
        size_t token = 0;
        for (int piece = 0; piece < PIECES_PER_SHUFFLE; piece++) {
            random = str_hash(random, S("next"));
            uint32_t draw = (uint32_t)(random >> 32);
            token = (draw % 3 ? token + 1 : draw / 3) % sample->tokens.count;
            buf_add(&text, token_text(sample, token));
            buf_add_char(&text, draw % 7 ? ' ' : '\n');
        }
        parse_soundly(buf_text(&text));
        arena_free(arena);
    }
}

TEST(all_byte_values_parse)
{
    char bytes[2 * (UINT8_MAX + 1)];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (char)(i <= UINT8_MAX ? i : ~i);
    assert_int_equal(parse_soundly((Str){bytes, sizeof bytes}), 0);
}

TEST(deep_nesting_is_cut_and_named)
{
    static const char *const PAIRS[][2] = {
        {"(", ")"},
        {"{", "}"},
        {"f(", ")"},
        {"a[", "]"},
        {"-", "a"},
        {"a = ", ""},
        {"a ? b : ", ""},
        {"a + ", ""},
        {"a < ", ""},
        {"a.", ""},
        {"A<", ">"},
        {"[&] { ", "@ }();"},
        {"if (a) ", ""},
        {"(T)", ""},
        {"struct A {", "};"},
        {"namespace a {", "}"},
        {"f(a, {", "})"},
        {"decltype(", ") a, b;"},
        {"if (a) b; else ", ""},
        {"f(int a = ", ")"},
    };
    for (size_t i = 0; i < COUNT_OF(PAIRS); i++) {
        if (parse_repeated("\n", PAIRS[i][0], PAIRS[i][1]) != 2)
            fail_msg("`%s` is not found too deep", PAIRS[i][0]);
    }
}

TEST(long_runs_parse)
{
    static const char *const RUNS[][3] = {
        {"", "a ", ""},
        {"", "a::", ""},
        {"int ", "a, ", ""},
        {"", "const ", ""},
        {"f(", "a, ", ""},
        {"", "M(a) ", ""},
        {"", ")", "("},
        {"", "\"a\" ", ""},
        {"#define M a", "##a", ""},
        {"", "#if A\n{\n#else\n", "#endif\n"},
        {"", "#define A 1\n", ""},
        {"", "void f();", "void f() {}"},
        {"", "[[a]]", ""},
        {"A<", "b, ", "> a, "},
        {"", "case 1:", ""},
        {"", "requires a && ", ""},
        {"", "API(a) ", "@"},
        {"", "template ", ""},
        {"", "void f(M(", "))"},
        {"", "template <", "> class"},
        {"", "struct A : A {};", "int x = A::y;"},
    };
    for (size_t i = 0; i < COUNT_OF(RUNS); i++)
        parse_repeated(RUNS[i][0], RUNS[i][1], RUNS[i][2]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_prefix_and_suffix_parses),
        cmocka_unit_test(shuffled_pieces_parse),
        cmocka_unit_test(all_byte_values_parse),
        cmocka_unit_test(deep_nesting_is_cut_and_named),
        cmocka_unit_test(long_runs_parse),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
