#include "tests/unit/support.h"

#include <stdlib.h>

#include "engine/base/map.h"
#include "engine/base/parallel.h"
#include "engine/base/path.h"
#include "engine/base/text.h"
#include "engine/base/word_reader.h"
#include "engine/base/word_search.h"

TEST(words_are_found_only_whole)
{
    assert_true(str_contains_word(S("acos(cos)"), S("cos")));
    assert_false(str_contains_word(S("acos cos_"), S("cos")));
}

static Str random_text(unsigned *seed, const char *alphabet, size_t longest)
{
    size_t length = (size_t)rand_r(seed) % (longest + 1);
    char *text = NEW_ARRAY(test_arena(), char, length);
    for (size_t i = 0; i < length; i++)
        text[i] = alphabet[(size_t)rand_r(seed) % strlen(alphabet)];
    return (Str){text, length};
}

TEST(a_search_agrees_with_memmem)
{
    unsigned seed = 1;
    for (int round = 0; round < 3000; round++) {
        Str text = random_text(&seed, "ab\xe9", round % 10 ? 80 : 4000);
        Str needle = random_text(&seed, "ab\xe9", round % 10 ? 5 : 20);
        const char *found = memmem(text.ptr, text.len, needle.ptr, needle.len);
        assert_int_equal(str_find(text, needle),
                         found ? (size_t)(found - text.ptr) : STR_NOT_FOUND);
    }
}

TEST(words_are_read_across_blocks)
{
    unsigned seed = 1;
    for (int round = 0; round < 2000; round++) {
        WordReader reader = {random_text(&seed, "aZ_09az@[`{/:\xe9", 200)};
        Str word;
        for (size_t start = 0; start < reader.text.len; start++) {
            if (!char_is_word(reader.text.ptr[start]))
                continue;
            assert_true(word_reader_next(&word, &reader));
            assert_ptr_equal(word.ptr, reader.text.ptr + start);
            while (start < reader.text.len && char_is_word(reader.text.ptr[start]))
                start++;
            assert_ptr_equal(word.ptr + word.len, reader.text.ptr + start);
        }
        assert_false(word_reader_next(&word, &reader));
    }
}

TEST(a_filter_changes_no_answer)
{
    unsigned seed = 1;
    WordSearch search = {test_arena(), random_text(&seed, "aaaaabbb .", 20000)};
    for (int round = 0; round < 2000; round++) {
        Str word = random_text(&seed, "aaaaabbb.", 11);
        assert_int_equal(word_search_has(&search, word_to_seek(word)),
                         str_contains_word(search.text, word));
    }
    assert_true(search.filter && search.words.entries.count);
}

TEST(the_ends_of_a_path_never_rule_out_a_match)
{
    unsigned seed = 1;
    size_t matches = 0;
    size_t ruled_out = 0;
    for (int round = 0; round < 20000; round++) {
        Str pattern = random_text(&seed, "ab.*?/", 5);
        Str path = random_text(&seed, "ab./", 8);
        bool may_match = path_ends_cover(path_ends(path), path_pattern_ends(pattern));
        assert_true(may_match || !path_match(pattern, path));
        matches += path_match(pattern, path);
        ruled_out += !may_match;
    }
    assert_true(matches > 1000 && ruled_out > 1000);
}

TEST(lines_lose_either_line_end)
{
    Str rest = S("a\r\n\nb");
    Str line;
    const char *const expected[] = {"a", "", "b"};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_true(str_next_line(&line, &rest));
        assert_text(line, expected[i]);
    }
    assert_false(str_next_line(&line, &rest));
}

TEST(numbers_must_be_whole_texts)
{
    int64_t integer = 0;
    double real = 0;
    assert_true(str_to_integer(&integer, S("-12")) && integer == -12);
    assert_false(str_to_integer(&integer, S("12x")));
    assert_false(str_to_integer(&integer, S("99999999999999999999")));
    assert_true(str_to_double(&real, S("1e-5")) && real == 1e-5);
    assert_false(str_to_double(&real, S("inf")));
}

TEST(only_a_close_name_is_suggested)
{
    StrVec names = str_split(test_arena(), S("items,limits,paths"), S(","));
    assert_text(str_nearest(S("itmes"), names), "items");
    assert_text(str_nearest(S("verdict"), names), "");
}

// Fingerprints in posted comments are made from it.
TEST(the_hash_never_changes)
{
    assert_int_equal(str_hash(HASH_START, S("")), 0xaf63bd4c8601b7dfU);
    assert_int_not_equal(str_hash(str_hash(HASH_START, S("ab")), S("c")),
                         str_hash(str_hash(HASH_START, S("a")), S("bc")));
}

TEST(a_map_keeps_the_order_of_insertion_as_it_grows)
{
    Map map = {0};
    for (int i = 0; i < 1000; i++)
        map_put(test_arena(), &map, str_format(test_arena(), "%d", 999 - i), &map);
    map_put(test_arena(), &map, S("999"), NULL);
    assert_int_equal(map.entries.count, 1000);
    assert_text(map.entries.items[0].key, "999");
    assert_true(map_has(&map, S("999")) && !map_get(&map, S("999")));
    assert_ptr_equal(map_get(&map, S("0")), &map);
    assert_false(map_has(&map, S("1000")));
}

TEST(path_patterns_work_as_in_gitignore)
{
    assert_true(path_match(S("*.su"), S("a/b/c.su")));
    assert_true(path_match(S("test/"), S("a/test/b.py")));
    assert_false(path_match(S("/test/"), S("a/test/b.py")));
    assert_false(path_match(S("a/*.py"), S("a/b/c.py")));
    assert_true(path_match(S("a/**/c.py"), S("a/c.py")));
    assert_true(path_match(S("a/**/b/c.py"), S("a/b/b/c.py")));
    assert_false(path_match(S("test/"), S("latest/b.py")));
    assert_true(path_may_match_below(S("a/*/c.py"), S("a/b")));
    assert_false(path_may_match_below(S("a/*/c.py"), S("b")));
}

TEST(paths_are_joined_and_taken_apart)
{
    assert_text(path_join(test_arena(), S("/a//b/"), S("../../..")), "/..");
    assert_text(path_join(test_arena(), S("/a"), S("..")), "/");
    assert_text(path_join(test_arena(), S("a"), S("../../../b/.")), "../../b");
    assert_text(path_join(test_arena(), S(""), S("")), "");
    assert_text(path_join(test_arena(), S("a/b"), S("../c/./d.h")), "a/c/d.h");
    assert_text(path_join(test_arena(), S(""), S("../d.h")), "../d.h");
    assert_text(path_extension(S("a.b/.hidden")), "");
    assert_text(path_stem(S("a/b.tar.gz")), "b.tar");
}

TEST(a_value_cannot_add_markup_to_a_template)
{
    Text text = text_fill(test_arena(), S("drop `{a}` {b} {c}\n```py\nx = {b}\n```"),
                          TEXT_ARGS({"a", S("`{b}`")}, {"b", S("```")}));
    assert_int_equal(text.count, 4);
    assert_int_equal(text.items[1].kind, TEXT_CODE);
    assert_text(text.items[1].text, "`{b}`");
    assert_text(text.items[2].text, " ``` {c}");
    assert_int_equal(text.items[3].kind, TEXT_BLOCK);
    assert_text(text.items[3].text, "x = ```");
}

static void count_visit(void *visits, size_t index)
{
    ((int *)visits)[index]++;
}

TEST(parallel_work_is_done_exactly_once)
{
    int visits[500] = {0};
    parallel_for_each(COUNT_OF(visits), 4, 4, count_visit, visits);
    for (size_t i = 0; i < COUNT_OF(visits); i++)
        assert_int_equal(visits[i], 1);
}

static void count_release(void *releases)
{
    ++*(int *)releases;
}

TEST(an_arena_releases_what_its_children_deferred)
{
    int releases = 0;
    Arena *arena = arena_new();
    arena_defer(arena_child(arena), count_release, &releases);
    arena_reset(arena);
    assert_int_equal(*NEW(arena, int), 0);
    arena_free(arena);
    assert_int_equal(releases, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(words_are_found_only_whole),
        cmocka_unit_test(a_search_agrees_with_memmem),
        cmocka_unit_test(the_ends_of_a_path_never_rule_out_a_match),
        cmocka_unit_test(words_are_read_across_blocks),
        cmocka_unit_test(a_filter_changes_no_answer),
        cmocka_unit_test(lines_lose_either_line_end),
        cmocka_unit_test(numbers_must_be_whole_texts),
        cmocka_unit_test(only_a_close_name_is_suggested),
        cmocka_unit_test(the_hash_never_changes),
        cmocka_unit_test(a_map_keeps_the_order_of_insertion_as_it_grows),
        cmocka_unit_test(path_patterns_work_as_in_gitignore),
        cmocka_unit_test(paths_are_joined_and_taken_apart),
        cmocka_unit_test(a_value_cannot_add_markup_to_a_template),
        cmocka_unit_test(parallel_work_is_done_exactly_once),
        cmocka_unit_test(an_arena_releases_what_its_children_deferred),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
