#include "report/markdown_text.h"
#include "report/safe_text.h"
#include "tests/unit/support.h"

static Str markdown(Str pattern, Str value, MarkdownPlace place)
{
    Buf out = buf_new(test_arena());
    markdown_add_text(&out, text_fill(test_arena(), pattern, TEXT_ARGS({"x", value})), place);
    return buf_text(&out);
}

static Str prose(const char *text)
{
    return markdown(S("{x}"), str_from(text), (MarkdownPlace){0});
}

TEST(bytes_that_are_not_utf8_are_spelt_out)
{
    assert_text(safe_utf8(test_arena(), S("é字😀")), "é字😀");
    assert_text(safe_utf8(test_arena(), S("\xc0\xaf")), "\\xc0\\xaf");
    assert_text(safe_utf8(test_arena(), S("\xed\xa0\x80")), "\\xed\\xa0\\x80");
    assert_text(safe_utf8(test_arena(), S("\xf4\x90\x80\x80")), "\\xf4\\x90\\x80\\x80");
    assert_text(safe_utf8(test_arena(), S("a\xe5\xad")), "a\\xe5\\xad");
}

TEST(log_commands_are_broken_only_where_they_would_run)
{
    assert_text(safe_lines(test_arena(), S("at::x\r\n  ::y::\n###[z")),
                "at::x\n  \\x3a:y::\n#\\x23#[z");
    assert_text(safe_line(test_arena(), S("a(\r\n    b)\r\0")), "a( b)\\x0d\\x00");
}

TEST(clipping_keeps_characters_whole)
{
    assert_text(safe_clip(test_arena(), S("a字b"), 3), "a…");
    assert_text(safe_clip(test_arena(), S("a字"), 4), "a字");
}

TEST(ordinary_prose_is_unchanged)
{
    const char *sentence = "Adds log_softmax (4 files, +42 -0): 50% of n < 2^31, N/A, \"fine\"!";
    assert_text(prose(sentence), sentence);
}

TEST(words_that_a_forge_would_act_on_become_code)
{
    assert_text(prose("Ask @all (see #1), or *x*."), "Ask `@all` (see `#1`), or `*x*`.");
    assert_text(prose("/merge"), "`/merge`");
    assert_text(prose("1. two"), "`1.` two");
}

TEST(code_cannot_close_its_span_or_block)
{
    assert_text(markdown(S("`{x}`"), S("a`b"), (MarkdownPlace){0}), "`` a`b ``");
    assert_text(markdown(S("`a`{x}"), S("@b"), (MarkdownPlace){0}), "`a@b`");
    assert_text(markdown(S("`{x}`"), S("a|b"), (MarkdownPlace){.is_in_cell = true}), "`a\\x7cb`");
    assert_text(markdown(S("Do:\n```mermaid\n{x}\n```"), S("```"), (MarkdownPlace){0}),
                "Do:\n ````\n ```\n ````\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bytes_that_are_not_utf8_are_spelt_out),
        cmocka_unit_test(log_commands_are_broken_only_where_they_would_run),
        cmocka_unit_test(clipping_keeps_characters_whole),
        cmocka_unit_test(ordinary_prose_is_unchanged),
        cmocka_unit_test(words_that_a_forge_would_act_on_become_code),
        cmocka_unit_test(code_cannot_close_its_span_or_block),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
