#include "engine/forge/api.h"
#include "engine/forge/suggestion.h"
#include "tests/unit/support.h"

static Moment moment(const char *text)
{
    return field_moment(field_keep(test_arena(), json_pack("{s{ss}}", "a", "at", text)), "a.at");
}

TEST(moments_are_read_in_any_zone)
{
    assert_int_equal(moment("1970-01-01T00:00:01Z"), 1000);
    assert_int_equal(moment("1970-01-01T08:00:01.25+08:00"), 1250);
    assert_int_equal(moment("1969-12-31T20:30:01.000999-03:30"), 1000);
    assert_int_equal(moment("1970-01-01T00:00:01"), 0);
    assert_int_equal(moment("yesterday"), 0);
}

TEST(only_a_plain_web_address_has_an_origin)
{
    assert_text(api_origin(S("https://forge.invalid:8443/api/v4")), "https://forge.invalid:8443");
    assert_text(api_origin(S("https://forge.invalid@other.invalid/")), "");
    assert_text(api_origin(S("file:///tmp/x")), "");
    assert_text(api_origin(S("forge.invalid/api")), "");
}

// The change adds lines 2 to 4. The result reads `first-last:lines`, or is empty.
static Str suggest(uint32_t line, TextEdit edit)
{
    Arena *arena = test_arena();
    Snapshot *base = snapshot_overlay(arena, NULL);
    Snapshot *head = snapshot_overlay(arena, NULL);
    snapshot_put(base, S("f"), S("a\ne\n"));
    snapshot_put(head, S("f"), S("a\nb\nc\nd\ne\n"));
    const Change *change = change_between(arena, base, head, &(ChangeLimits){.file_size = 100});
    Finding finding = {.path = S("f"), .line = line, .fix = {.items = &edit, .count = 1}};
    Suggestion found;
    if (!suggestion_for(&found, arena, change, &finding))
        return S("");
    return str_format(arena, "%u-%u:%.*s", found.first_line, found.last_line, STR_ARG(found.lines));
}

TEST(a_suggestion_covers_the_finding_and_its_edits_in_whole_lines)
{
    assert_text(suggest(2, (TextEdit){2, 3, S("x")}), "2-2:x\n");
    assert_text(suggest(4, (TextEdit){2, 2, S("x\n")}), "2-4:x\nb\nc\nd\n");
    assert_text(suggest(3, (TextEdit){4, 6, S("")}), "3-3:");
    assert_text(suggest(2, (TextEdit){3, 4, S(" ")}), "2-3:b c\n");
}

TEST(there_is_no_suggestion_beyond_the_added_lines)
{
    assert_text(suggest(2, (TextEdit){0, 1, S("x")}), "");
    assert_text(suggest(4, (TextEdit){7, 8, S(" ")}), "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(moments_are_read_in_any_zone),
        cmocka_unit_test(only_a_plain_web_address_has_an_origin),
        cmocka_unit_test(a_suggestion_covers_the_finding_and_its_edits_in_whole_lines),
        cmocka_unit_test(there_is_no_suggestion_beyond_the_added_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
