#include "engine/change/change.h"
#include "engine/change/repository.h"
#include "engine/change/unified_diff.h"
#include "tests/unit/support.h"

static const ChangeLimits limits = {DEFAULT_FILE_SIZE_LIMIT, 1000000};

static Snapshot *with_file(const char *path, const char *text)
{
    Snapshot *snapshot = snapshot_overlay(test_arena(), NULL);
    snapshot_put(snapshot, str_from(path), str_from(text));
    return snapshot;
}

static Str found(Snapshot *snapshot, const char *pattern)
{
    StrVec patterns = str_split(test_arena(), str_from(pattern), S(" "));
    return str_join(test_arena(), snapshot_find(test_arena(), snapshot, patterns), S(" "));
}

TEST(an_overlay_leaves_what_is_under_it_alone)
{
    Snapshot *under = with_file("a/b/c.h", "old");
    snapshot_put(under, S("a/d.h"), S("d"));
    Snapshot *over = snapshot_overlay(test_arena(), under);
    snapshot_remove(over, S("a/b/c.h"));
    snapshot_put(over, S("a/d.h"), S("new"));
    snapshot_put(over, S("a.h"), S("d"));

    assert_text(found(under, "*.h"), "a/b/c.h a/d.h");
    assert_text(found(over, "*.h"), "a.h a/d.h");
    assert_text(found(over, "/a/*.h /b/"), "a/d.h");
    assert_false(snapshot_has(over, S("a/b")));
    assert_int_equal(snapshot_read(over, S("a")).status, BLOB_ABSENT);
    assert_int_equal(snapshot_list(test_arena(), under, S("a")).count, 1);
    assert_true(str_eq(snapshot_read(over, S("a.h")).id, snapshot_read(under, S("a/d.h")).id));
}

TEST(the_size_limit_can_be_raised_after_a_read)
{
    Snapshot *snapshot = with_file("a", "12345");
    snapshot_set_size_limit(snapshot, 4);
    assert_int_equal(snapshot_read(snapshot, S("a")).status, BLOB_TOO_LARGE);
    snapshot_set_size_limit(snapshot, 5);
    assert_text(snapshot_read(snapshot, S("a")).bytes, "12345");
}

TEST(lines_map_across_hunks)
{
    const Change *change = change_between(test_arena(), with_file("f", "a\nb\nc\nd\ne\n"),
                                          with_file("f", "a\nX\nY\nb\nc\ne\n"), &limits);
    const ChangedFile *file = change_file(change, S("f"));
    const uint32_t old_lines[] = {1, 0, 0, 2, 3, 5};
    const uint32_t new_lines[] = {1, 4, 5, 0, 6};
    for (uint32_t i = 0; i < COUNT_OF(old_lines); i++)
        assert_int_equal(changed_file_old_line(file, i + 1), old_lines[i]);
    for (uint32_t i = 0; i < COUNT_OF(new_lines); i++)
        assert_int_equal(changed_file_new_line(file, i + 1), new_lines[i]);
    assert_true(changed_file_touches(file, 3, 4));
    assert_true(changed_file_touches(file, 5, 6));
    assert_false(changed_file_touches(file, 4, 5));
    assert_false(changed_file_touches(file, 6, 6));
    assert_false(changed_file_touches(file, 1, 1));
}

// Every file shares a header with all others, changes its name, and gains a line.
static const Change *move_many(int count, size_t rename_pairs)
{
    Arena *arena = test_arena();
    Snapshot *base = snapshot_overlay(arena, NULL);
    Snapshot *head = snapshot_overlay(arena, NULL);
    for (int i = 0; i < count; i++) {
        Str text = str_format(arena, "// The same long header as everywhere.\nint f%d();\n", i);
        snapshot_put(base, str_format(arena, "old/%05d.h", i), text);
        snapshot_put(head, str_format(arena, "new/%05d.cc", i), str_concat(arena, text, S("x\n")));
    }
    return change_between(arena, base, head, &(ChangeLimits){limits.file_size, rename_pairs});
}

TEST(edited_renames_cost_a_few_comparisons_each)
{
    const int count = 2000;
    const Change *change = move_many(count, (size_t)count * 8);
    assert_int_equal(change->remarks.count, 0);
    assert_int_equal(change->files.count, count);
    for (int i = 0; i < count; i++)
        assert_ptr_equal(change_file_by_old_path(change, str_format(test_arena(), "old/%05d.h", i)),
                         &change->files.items[i]);
}

TEST(the_rename_limit_is_named)
{
    const Change *change = move_many(50, 10);
    assert_true(change->files.count > 50);
    assert_true(str_contains(change->remarks.items[0], S("limits.rename_pairs")));
}

TEST(equal_files_keep_their_names)
{
    Snapshot *base = with_file("a/one", "same");
    snapshot_put(base, S("a/two"), S("same"));
    Snapshot *head = with_file("b/two", "same");
    snapshot_put(head, S("c/one"), S("same"));
    const Change *change = change_between(test_arena(), base, head, &limits);
    assert_text(change_file(change, S("b/two"))->old_path, "a/two");
}

TEST(a_written_diff_joins_near_hunks)
{
    Buf out = buf_new(test_arena());
    unified_diff_write(&out, S("a b"), S("1\n2\n3\n4\n5\n6\n7"), S("1\n2\n3\n4\nV\n6\n7\n"));
    assert_text(buf_text(&out), "diff --git \"a/a b\" \"b/a b\"\n--- \"a/a b\"\n+++ \"b/a b\"\n"
                                "@@ -2,6 +2,6 @@\n 2\n 3\n 4\n-5\n+V\n 6\n"
                                "-7\n\\ No newline at end of file\n+7\n");
}

static bool reads_as_patch(Str text)
{
    Arena *arena = arena_new();
    Error error = {arena};
    ChangeEnds ends;
    ChangeRequest request = {.source = SOURCE_PATCH, .patch = str_copy(arena, text)};
    bool is_read = change_find_ends(&ends, arena, NULL, &request, &error)
                   && change_compare(ends.change, &limits, &error);
    assert_true(is_read || error.message.len > 0);
    arena_free(arena);
    return is_read;
}

TEST(any_part_of_a_patch_is_read_or_refused)
{
    Str patch = S("From 0123456789012345678901234567890123456789 Mon Sep 17 00:00:00 2001\n"
                  "Date: Wed, 1 Jan 2025 00:00:00 +0000\nSubject: [PATCH] =?UTF-8?q?caf=C3=A9?=\n\n"
                  "---\ndiff --git \"a/\\303\\251\" \"b/x\\t\"\nrename from \"\\303\\251\"\n"
                  "rename to \"x\\t\"\nindex 1..2 100644\n--- a\n+++ b\n"
                  "@@ -3,2 +3,2 @@\n a\n-b\n+c\n\\ No newline\n"
                  "--- a/y\t1970-01-01\n+++ b/y\n@@ -0,0 +1 @@\n+y\n"
                  "--- a/y\n+++ /dev/null\n@@ -1 +0,0 @@\n-y\nBinary files a/z and b/z differ\n");
    assert_true(reads_as_patch(patch));
    for (size_t at = 0; at < patch.len; at++) {
        reads_as_patch(str_slice(patch, 0, at));
        reads_as_patch(str_skip(patch, at));
        reads_as_patch(str_concat(test_arena(), str_slice(patch, 0, at), str_skip(patch, at + 1)));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_overlay_leaves_what_is_under_it_alone),
        cmocka_unit_test(the_size_limit_can_be_raised_after_a_read),
        cmocka_unit_test(lines_map_across_hunks),
        cmocka_unit_test(edited_renames_cost_a_few_comparisons_each),
        cmocka_unit_test(the_rename_limit_is_named),
        cmocka_unit_test(equal_files_keep_their_names),
        cmocka_unit_test(a_written_diff_joins_near_hunks),
        cmocka_unit_test(any_part_of_a_patch_is_read_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
