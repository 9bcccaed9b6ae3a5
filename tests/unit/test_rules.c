#include "engine/config/builtin.h"
#include "engine/config/embedded.h"
#include "engine/config/rules.h"
#include "engine/config/yaml_build.h"
#include "tests/unit/support.h"

static const Rules *load(RulesRequest request)
{
    Error error = {.arena = test_arena()};
    const Rules *rules = rules_load(test_arena(), &request, &error);
    assert_text(error.message, "");
    return rules;
}

static RulesRequest team(const char *text)
{
    return (RulesRequest){.config_path = S("t.yaml"), .config_text = str_from(text)};
}

static void assert_refused(const char *text, const char *start)
{
    Error error = {.arena = test_arena()};
    RulesRequest request = team(text);
    assert_null(rules_load(test_arena(), &request, &error));
    assert_text(str_slice(error.message, 0, strlen(start)), start);
}

// A run compiles only the embedded patterns that it uses, so nothing else would notice a bad one.
static void assert_patterns_compile(const Yaml *node)
{
    Error error = {.arena = test_arena()};
    StrVec patterns = str_is(node->tag, "!regex") ? setting_texts(node, "") : (StrVec){0};
    FOR_EACH(pattern, patterns) {
        if (!regex_compile(test_arena(), *pattern, &error))
            fail_msg("%s:%u: %s", node->path.ptr, node->line, error.message.ptr);
    }
    FOR_EACH_MEMBER(member, node)
        assert_patterns_compile(member);
}

TEST(every_profile_loads)
{
    StrVec names = builtin_profile_names(test_arena());
    assert_true(names.count > 1);
    FOR_EACH(name, names)
        assert_patterns_compile(load((RulesRequest){.profile = *name})->settings);
}

static void assert_same_tree(const Yaml *actual, const Yaml *expected)
{
    assert_int_equal(actual->kind, expected->kind);
    assert_true(str_eq(actual->key, expected->key) && str_eq(actual->tag, expected->tag));
    assert_string_equal(actual->text.ptr, expected->text.ptr);
    assert_int_equal(actual->is_quoted, expected->is_quoted);
    assert_int_equal(actual->line, expected->line);
    assert_int_equal(actual->members.count, expected->members.count);
    for (size_t i = 0; i < expected->members.count; i++)
        assert_same_tree(actual->members.items[i], expected->members.items[i]);
}

TEST(the_build_parses_the_rules_as_a_run_would)
{
    Arena *arena = test_arena();
    Error error = {.arena = arena};
    for (const EmbeddedFile *file = embedded_files; file->path; file++) {
        Str path = str_from(file->path);
        if (str_ends_with(path, S(".yaml")))
            assert_same_tree(
                builtin_file(arena, path, &error),
                yaml_read(arena, path, rules_embedded_file(path), &yaml_builtin_limits, &error));
    }
}

static Str detected(const char *first, const char *second)
{
    Snapshot *tree = snapshot_overlay(test_arena(), NULL);
    snapshot_put(tree, str_from(first), S(""));
    snapshot_put(tree, str_from(second), S(""));
    return load((RulesRequest){.tree = tree})->profile;
}

TEST(the_profile_is_detected)
{
    assert_text(detected("README.md", "src/a.cpp"), "generic");
    assert_text(detected("README.md", "src/aten/sycl/Copy.cpp"), "torch-xpu-ops");
    assert_text(detected("src/flag_gems/a.py", "torch_sipu/a.py"), "torch-sipu");
    assert_text(load(team("extends: Torch_NPU"))->profile, "torch-npu");
}

TEST(lists_are_replaced_or_extended)
{
    const Rules *rules = load(team("x-mine: &mine [b/, c/]\n"
                                   "usual_bases: trunk\n"
                                   "paths: {exclude+: [a/, *mine]}\n"
                                   "limits: {findings: 1_000}\n"));
    assert_text(str_join(test_arena(), setting_texts(rules->settings, "usual_bases"), S(" ")),
                "trunk");
    assert_true(setting_selects(rules->settings, "paths.exclude", S("c/x.c")));
    assert_true(setting_selects(rules->settings, "paths.exclude", S("third_party/x.c")));
    assert_int_equal(setting_count(rules->settings, "limits.findings"), 1000);
    assert_int_not_equal(setting_count(rules->settings, "limits.file_size"), 0);
}

TEST(modes_follow_paths)
{
    const Rules *rules = load(team("items:\n  e1: BLOCKING\n  E2:\n    mode: off\n    overrides:\n"
                                   "      - {paths: src/, mode: blocking}\n"
                                   "      - {paths: src/old/, mode: advisory}\n"));
    assert_int_equal(rules_item(rules, S("E1"))->mode, MODE_BLOCKING);
    const Item *item = rules_item(rules, S("E2"));
    assert_int_equal(item_mode_at(item, S("a.c")), MODE_OFF);
    assert_int_equal(item_mode_at(item, S("src/a.c")), MODE_BLOCKING);
    assert_int_equal(item_mode_at(item, S("src/old/a.c")), MODE_ADVISORY);
    assert_int_equal(item_strictest_mode(item), MODE_BLOCKING);
}

TEST(items_are_in_natural_order)
{
    const Rules *rules = load(team("sections: {T: Team}\nitems:\n"
                                   "  T10: &own {title: t, calls: f}\n  T5a: *own\n  T5: *own\n"));
    const Item *first = rules_item(rules, S("T5"));
    assert_text(first[1].id, "T5a");
    assert_text(first[2].id, "T10");
    assert_text(first->section->title, "Team");
}

TEST(mistakes_are_named)
{
    assert_refused("version: 2\nnew: 1", "t.yaml:1: the file has version 2");
    assert_refused("extends: torch-sipo",
                   "t.yaml:1: unknown profile `torch-sipo`; did you mean `torch-sipu`?");
    assert_refused("\nlimit: {}", "t.yaml:2: unknown key `limit`; did you mean `limits`?");
    assert_refused("E2: off", "t.yaml:1: `E2` belongs under `items:`");
    assert_refused("limits: {findings: 8 MB}", "t.yaml:1: `findings` takes a number, not `8 MB`");
    assert_refused("limits: {findings: -1}", "t.yaml:1: `findings` takes a number that is zero");
    assert_refused("limits: {findings+: 1}", "t.yaml:1: `+` adds to a list");
    assert_refused("paths:\n  exclude:\n    - !keep/\n", "t.yaml:3: put `!keep/` in quotes");
    assert_refused("items: {E22: off}", "t.yaml:1: unknown item `E22`; did you mean `E2`?");
    assert_refused("items: {E2: {checks+: stray_edits}}", "t.yaml:1: `stray_edits` is not one of");
    assert_refused("items: {E2: loud}", "t.yaml:1: `mode` takes one of `blocking`");
    assert_refused("items:\n  E2: off\n  e2: off", "t.yaml:3: duplicate key `e2`");
    assert_refused("items: {E2: {overrides: {paths: a/}}}", "t.yaml:1: an override needs");
    assert_refused("commits: {ticket: '(a'}", "t.yaml:1: `ticket`: missing closing parenthesis");
    assert_refused("items: {E2: {messages: {print: {text: '{nme}'}}}}",
                   "t.yaml:1: unknown placeholder `{nme}`");
    assert_refused("messages: {needs-tree: {text: fine}}", "t.yaml:1: this message must start");
}

TEST(mistakes_in_own_items_are_named)
{
    assert_refused("items: {T1: {title: t, calls: f}}", "t.yaml:1: unknown section `T`");
    assert_refused("items: {E9: {title: t}}", "t.yaml:1: the new item `E9` needs one of `pattern`");
    assert_refused("items: {E9: {title: t, patern: a}}", "t.yaml:1: unknown key `patern`; did you");
    assert_refused("items: {E9: {calls: f}}", "t.yaml:1: the item `E9` needs a value for `title`");
    assert_refused("items: {E9: {title: t, calls: f, pattern: a}}", "t.yaml:1: `E9` has both");
    assert_refused("items: {E9: {title: t, approvers: a}}",
                   "t.yaml:1: the item `E9` needs a value");
    assert_refused("items: {E9: {title: t, calls: f, message: '{x}'}}",
                   "t.yaml:1: unknown placeholder");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_profile_loads),
        cmocka_unit_test(the_build_parses_the_rules_as_a_run_would),
        cmocka_unit_test(the_profile_is_detected),
        cmocka_unit_test(lists_are_replaced_or_extended),
        cmocka_unit_test(modes_follow_paths),
        cmocka_unit_test(items_are_in_natural_order),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(mistakes_in_own_items_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
