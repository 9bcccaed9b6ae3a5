#include "engine/base/buf.h"
#include "engine/syntax/node.h"
#include "tests/unit/support.h"

enum {
    MAX_DEPTH = 200,
};

static const Tree *parse(const char *source)
{
    return parse_cpp(test_arena(), str_from(source), MAX_DEPTH);
}

static Str tokens(const char *source)
{
    const Tree *tree = parse(source);
    Buf text = buf_new(test_arena());
    for (size_t i = 0; i < tree->tokens.count; i++)
        buf_printf(&text, "%s%.*s", i ? " " : "", STR_ARG(token_text(tree, i)));
    return buf_text(&text);
}

static Str string_value(const char *source)
{
    return node_name(node_child(parse(source)->root->first_child, ROLE_VALUE));
}

TEST(operators_are_taken_whole)
{
    assert_text(tokens("a<<=b->*c<=>d...e::f<<<g>>=h"),
                "a <<= b ->* c <=> d ... e :: f <<< g >>= h");
    assert_text(tokens("a+++b>>c"), "a ++ + b > > c");
}

TEST(numbers_keep_their_exponents_and_separators)
{
    assert_text(tokens("1e-5f+1'000ull-.5+0x1p+3"), "1e-5f + 1'000ull - .5 + 0x1p+3");
}

TEST(strings_hide_what_they_hold)
{
    assert_text(tokens("f(\"a\\\"//\", '\"', u8\"b\")"), "f ( \"a\\\"//\" , '\"' , u8\"b\" )");
    assert_text(tokens("R\"x(a)\" /*)x\" b"), "R\"x(a)\" /*)x\" b");
    assert_text(tokens("it's\nover"), "it 's over");
}

TEST(strings_are_decoded_and_joined)
{
    assert_text(string_value("\"a\\n\" \"b\\\"\";"), "a\nb\"");
    assert_text(string_value("R\"\"\"(a\\n)\"\"\";"), "a\\n");
    assert_text(string_value("\"%\" WIDTH \"d\";"), "%d");
}

TEST(comments_have_their_lines)
{
    const Tree *tree = parse("a; // one \\\n two\r\n/* three\n*/ b;");
    assert_int_equal(tree->comments.count, 2);
    assert_text(tree->comments.items[0].text, " one \\\n two");
    assert_true(tree->comments.items[0].follows_code);
    assert_false(tree->comments.items[1].follows_code);
    assert_int_equal(tree->comments.items[1].line, 3);
    assert_int_equal(tree->comments.items[1].last_line, 4);
    assert_int_equal(tree->tokens.items[2].line, 4);
}

TEST(byte_order_mark_and_crlf_are_layout)
{
    const Tree *tree = parse("\xEF\xBB\xBF#define A \\\r\n  1\r\nint x;\r\n");
    assert_true(node_is_named(tree->root->first_child, NODE_MACRO, "A"));
    assert_int_equal(node_last_line(tree->root->first_child), 2);
    assert_int_equal(node_line(tree->root->first_child->next), 3);
    assert_int_equal(tree->unknown_count, 0);
}

TEST(dead_arms_make_no_tokens)
{
    assert_text(tokens("#if 0\na don't\n#ifdef B\nb\n#endif\n#else\nc\n#endif"),
                "# if 0 # else c # endif");
    assert_text(tokens("#if 1\na\n#else\nb\n#endif"), "# if 1 a # else # endif");
}

TEST(arms_know_their_lines_and_kin)
{
    const Tree *tree =
        parse("#ifndef G\n#define G\n#if A && B // why\na;\n#elif C\nb;\n#endif\n#endif\n");
    assert_true(tree->branches.items[0]->is_include_guard);
    assert_null(tree_branch_at(tree, 2));
    assert_text(tree_branch_at(tree, 4)->condition, "A && B");
    assert_ptr_equal(tree_branch_at(tree, 6)->first, tree_branch_at(tree, 4));
    assert_false(
        parse("#ifndef G\n#define G\n#endif\nint x;")->branches.items[0]->is_include_guard);
}

TEST(brackets_know_their_mates)
{
    const Tree *tree = parse("f(a[1]) }");
    assert_int_equal(tree->tokens.items[1].partner, 6);
    assert_int_equal(tree->tokens.items[5].partner, 3);
    assert_int_equal(tree->tokens.items[7].partner, 7);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operators_are_taken_whole),
        cmocka_unit_test(numbers_keep_their_exponents_and_separators),
        cmocka_unit_test(strings_hide_what_they_hold),
        cmocka_unit_test(strings_are_decoded_and_joined),
        cmocka_unit_test(comments_have_their_lines),
        cmocka_unit_test(byte_order_mark_and_crlf_are_layout),
        cmocka_unit_test(dead_arms_make_no_tokens),
        cmocka_unit_test(arms_know_their_lines_and_kin),
        cmocka_unit_test(brackets_know_their_mates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
