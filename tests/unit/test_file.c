#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/base/file.h"
#include "tests/unit/support.h"

static Str new_folder(void)
{
    char pattern[] = "/tmp/prcheck-test-XXXXXX";
    assert_non_null(mkdtemp(pattern));
    return str_copy(test_arena(), str_from(pattern));
}

static Str content_of(Str path)
{
    Str bytes = {0};
    assert_true(file_read(&bytes, test_arena(), path, &(Error){test_arena()}));
    return bytes;
}

TEST(a_replaced_file_keeps_its_permissions)
{
    Error error = {test_arena()};
    Str folder = new_folder();
    Str path = str_concat(test_arena(), folder, S("/out"));
    assert_true(file_write_atomically(test_arena(), path, S("old"), &error));
    chmod(path.ptr, S_IRWXU);
    assert_true(file_write_atomically(test_arena(), path, S("new"), &error));
    struct stat status = {0};
    stat(path.ptr, &status);
    assert_int_equal(status.st_mode & ALLPERMS, S_IRWXU);
    assert_text(content_of(path), "new");
    unlink(path.ptr);
    assert_int_equal(rmdir(folder.ptr), 0);
}

TEST(a_failed_write_leaves_the_old_file_and_nothing_else)
{
    Error error = {test_arena()};
    Str folder = new_folder();
    Str path = str_concat(test_arena(), folder, S("/out"));
    assert_true(file_write_atomically(test_arena(), path, S("old"), &error));

    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, usual.rlim_max});
    bool is_written = file_write_atomically(test_arena(), path, S("too long"), &error);
    setrlimit(RLIMIT_FSIZE, &usual);

    assert_false(is_written);
    assert_true(str_contains(error.message, path));
    assert_text(content_of(path), "old");
    unlink(path.ptr);
    assert_int_equal(rmdir(folder.ptr), 0);
}

TEST(errors_name_the_file_and_the_cause)
{
    Error error = {test_arena()};
    Str bytes;
    assert_false(file_write_atomically(test_arena(), S("/dev/full"), S("x"), &error));
    assert_text(error.message, "cannot write /dev/full: No space left on device");
    assert_false(file_read(&bytes, test_arena(), S("/"), &error));
    assert_text(error.message, "cannot read /: Is a directory");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_replaced_file_keeps_its_permissions),
        cmocka_unit_test(a_failed_write_leaves_the_old_file_and_nothing_else),
        cmocka_unit_test(errors_name_the_file_and_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
