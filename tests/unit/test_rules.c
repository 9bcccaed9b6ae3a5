#include "engine/config/builtin.h"
#include "engine/config/rules.h"
#include "tests/unit/support.h"

TEST(every_profile_loads)
{
    StrVec names = builtin_profile_names(test_arena());
    assert_true(names.count > 1);
    FOR_EACH(name, names) {
        Error error = {.arena = test_arena()};
        const Rules *rules = rules_load(test_arena(), &(RulesRequest){.profile = *name}, &error);
        assert_text(error.message, "");
        assert_non_null(rules_item(rules, S("e4")));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_profile_loads)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
