#include "tests/unit/support.h"

#include "engine/model/explanation.h"

static Codebase *codebase_of(Str path, const char *source)
{
    Error error = {test_arena()};
    Snapshot *files = snapshot_overlay(test_arena(), NULL);
    snapshot_put(files, path, str_from(source));
    return codebase_new(test_arena(), rules_load(test_arena(), &(RulesRequest){0}, &error), files,
                        parse_cache_new(test_arena()));
}

static Topic copying(bool always_asks)
{
    return (Topic){str_split(test_arena(), S("copy,own"), S(",")), always_asks};
}

// Whether what is named `here` is explained.
static bool explains(const char *path, const char *source, bool always_asks)
{
    Codebase *codebase = codebase_of(str_from(path), source);
    const Node *root = codebase_tree(codebase, str_from(path))->root;
    FOR_DESCENDANT(node, root) {
        if (str_is(node->name, "here"))
            return comment_explains(codebase, node, copying(always_asks));
    }
    fail();
    return false;
}

TEST(prose_on_or_above_the_statement_explains)
{
    assert_true(explains("a.py", "here()  # the driver needs it\n", false));
    assert_true(explains("a.py", "# the driver\n# needs it\nx = f(\n  here)\n", false));
    assert_true(explains("a.py", "# 设备不支持这个形状\nhere()\n", false));
    assert_true(explains("a.py", "t = [\n  1,\n  # we own this one\n  (here, 2),\n]\n", true));
    assert_false(explains("a.py", "# the driver needs it\nhere()\n", true));
}

TEST(a_comment_elsewhere_does_not)
{
    assert_false(explains("a.py", "# the driver needs it\n\nhere()\n", false));
    assert_false(explains("a.py", "f()  # the driver needs it\nhere()\n", false));
}

TEST(marks_code_and_waivers_are_not_prose)
{
    assert_false(explains("a.py", "# TODO: fix this\nhere()\n", false));
    assert_false(explains("a.cc", "void f() { g(/*dim=*/here); }", false));
    assert_false(explains("a.py", "# y = move(x, to, host)\nhere()\n", false));
    assert_false(explains("a.py", "# prcheck: ignore[D1] the driver needs it\nhere()\n", false));
}

TEST(above_a_function_it_must_speak_of_the_matter)
{
    assert_true(explains("a.cc", "// Takes its own copy.\nvoid f(S here) {}", false));
    assert_false(explains("a.cc", "// Returns the length.\nvoid f(S here) {}", false));
    assert_true(explains("a.cc", "void f(\n  // kept for later\n  S here) {}", false));
    assert_true(explains("a.py", "def f():\n  'Makes a copy first.'\n  here()\n", false));
    assert_false(explains("a.py", "def f():\n  'Returns the length.'\n  here()\n", false));
}

TEST(yaml_entries_are_explained_by_line)
{
    Codebase *codebase =
        codebase_of(S("a.yaml"), "# avoids one more copy\n- a\n- '# one more copy'\n");
    assert_true(comment_explains_yaml_line(codebase, S("a.yaml"), 2, copying(true)));
    assert_false(comment_explains_yaml_line(codebase, S("a.yaml"), 3, copying(true)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(prose_on_or_above_the_statement_explains),
        cmocka_unit_test(a_comment_elsewhere_does_not),
        cmocka_unit_test(marks_code_and_waivers_are_not_prose),
        cmocka_unit_test(above_a_function_it_must_speak_of_the_matter),
        cmocka_unit_test(yaml_entries_are_explained_by_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
