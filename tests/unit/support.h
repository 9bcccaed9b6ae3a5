// What the unit tests share.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "engine/base/str.h"

// An arena that lives until the test program ends.
Arena *test_arena(void);

#define assert_text(actual, expected)                                                              \
    assert_string_equal(str_copy(test_arena(), (actual)).ptr, (expected))

// Defines a test that needs no state.
#define TEST(name) static void name(__attribute__((unused)) void **state)
