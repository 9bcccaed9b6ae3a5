#include "engine/base/buf.h"
#include "engine/config/setting.h"
#include "engine/config/yaml_write.h"
#include "tests/unit/support.h"

static const YamlLimits limits = {.depth = 16, .alias_nodes = 1000};

static const Yaml *read_yaml(Str text)
{
    Error error = {.arena = test_arena()};
    const Yaml *root = yaml_read(test_arena(), S("f.yaml"), text, &limits, &error);
    assert_text(error.message, "");
    return root;
}

static void assert_refused(Str text, const char *start)
{
    Error error = {.arena = test_arena()};
    assert_null(yaml_read(test_arena(), S("f.yaml"), text, &limits, &error));
    assert_text(str_slice(error.message, 0, strlen(start)), start);
}

TEST(members_know_their_lines)
{
    const Yaml *root = read_yaml(S("a:\n  - x\n  - y\n\n# note\nb: |\n  one\n  two\nc:\n"));
    assert_int_equal(setting(root, "a")->line, 1);
    assert_int_equal(setting(root, "a")->last_line, 3);
    assert_int_equal(setting(root, "b")->line, 6);
    assert_int_equal(setting(root, "b")->last_line, 8);
    assert_int_equal(setting(root, "c")->kind, YAML_EMPTY);
}

TEST(own_keys_win_over_merged_ones)
{
    const Yaml *root = read_yaml(S("a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\n"
                                   "c: {<<: [*a, *b], x: 3}\n"));
    assert_text(yaml_write(test_arena(), setting(root, "c"), NULL), "x: 3\ny: 1\nz: 2\n");
}

TEST(mistakes_name_their_line)
{
    assert_refused(S("a: 1\nb: 2\na: 3\n"), "f.yaml:3: duplicate key `a`, first given on line 1");
    assert_refused(S("a: 1\n# caf\xe9\nb: 1\n"), "f.yaml:2: invalid");
    assert_refused(S("a:\u00a01\nb: 1\n"),
                   "f.yaml:2: mapping values are not allowed in this context; a no-break space");
    assert_refused(S("a: 1\n---\nb: 2\n"), "f.yaml:3: a second document");
    assert_refused(S("a: &a [*a]\n"), "f.yaml:1: `*a` refers to no complete anchor");
    assert_refused(S("a:\n\tb: 1\n"), "f.yaml:2: found character");
}

TEST(the_last_duplicate_wins_on_request)
{
    YamlLimits lenient = {.depth = limits.depth, .last_duplicate_wins = true};
    Error error = {.arena = test_arena()};
    const Yaml *root = yaml_read(test_arena(), S("f.yaml"), S("a: 1\na: 2\n"), &lenient, &error);
    assert_text(setting_text(root, "a"), "2");
}

TEST(depth_and_aliases_are_bounded)
{
    Buf deep = buf_new(test_arena());
    for (int i = 0; i < 50000; i++)
        buf_add_char(&deep, '[');
    assert_refused(buf_text(&deep), "f.yaml:1: nested more than 16 levels");

    Buf bomb = buf_new(test_arena());
    buf_add(&bomb, S("a0: &a0 [x, x]\n"));
    for (int i = 1; i < 12; i++)
        buf_printf(&bomb, "a%d: &a%d [*a%d, *a%d]\n", i, i, i - 1, i - 1);
    assert_refused(buf_text(&bomb), "f.yaml:8: aliases add more than 1000 nodes");
}

TEST(lists_match_names_and_paths)
{
    const Yaml *root = read_yaml(S("names: [Tensor, 'at::Half', 'cuda*', '*', '*=']\n"
                                   "all: ['*']\npaths: [src/, '!src/old/']\n"));
    assert_true(setting_lists(root, "names", S("cudaFree")));
    assert_true(setting_lists(root, "names", S("*")));
    assert_false(setting_lists(root, "names", S("+=")));
    assert_true(setting_lists(root, "all", S("anything")));
    assert_true(setting_lists_qualified(root, "names", S("at::Tensor")));
    assert_false(setting_lists_qualified(root, "names", S("Half")));
    assert_true(setting_selects(root, "paths", S("src/a.c")));
    assert_false(setting_selects(root, "paths", S("src/old/a.c")));
}

TEST(written_text_reads_back)
{
    const Yaml *root = read_yaml(S("a: ['no', '1', \"\\e[0m\\u2028\\0\", 'it''s \\d', ' x', '']\n"
                                   "b: \"  indented\\nblock\\n\"\n"));
    const Yaml *again = read_yaml(yaml_write(test_arena(), root, NULL));
    StrVec before = setting_texts(root, "a");
    StrVec after = setting_texts(again, "a");
    assert_int_equal(after.count, before.count);
    for (size_t i = 0; i < before.count; i++)
        assert_true(str_eq(after.items[i], before.items[i]));
    assert_text(setting_text(again, "b"), "  indented\nblock\n");
}

TEST(a_search_gives_groups_or_gives_up)
{
    const Yaml *root = read_yaml(S("pair: '(a)|(b)'\nslow: '(a+)+$'\nlong: '^(?:a|b)*c'\n"));
    RegexMatch match;
    assert_int_equal(regex_search(&match, setting_regex(root, "pair"), S("\xff-b")), REGEX_MATCH);
    assert_text(match.groups[1], "");
    assert_text(match.groups[2], "b");
    Buf text = buf_new(test_arena());
    for (int i = 0; i < 20000; i++)
        buf_add_char(&text, 'a');
    buf_add_char(&text, 'c');
    assert_int_equal(regex_search(NULL, setting_regex(root, "slow"), buf_text(&text)),
                     REGEX_GAVE_UP);
    assert_int_equal(regex_search(NULL, setting_regex(root, "long"), buf_text(&text)), REGEX_MATCH);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(members_know_their_lines),
        cmocka_unit_test(own_keys_win_over_merged_ones),
        cmocka_unit_test(mistakes_name_their_line),
        cmocka_unit_test(the_last_duplicate_wins_on_request),
        cmocka_unit_test(depth_and_aliases_are_bounded),
        cmocka_unit_test(lists_match_names_and_paths),
        cmocka_unit_test(written_text_reads_back),
        cmocka_unit_test(a_search_gives_groups_or_gives_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
