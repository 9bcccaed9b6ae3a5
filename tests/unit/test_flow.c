#include "tests/unit/support.h"

#include "engine/base/buf.h"
#include "engine/model/flow/access.h"
#include "engine/model/flow/definitions.h"
#include "engine/model/flow/search.h"
#include "engine/model/flow/spread.h"

enum {
    DEPTH_LIMIT = 200,
};

static Codebase *new_codebase(void)
{
    Arena *arena = test_arena();
    Error error = {0};
    const Rules *rules = rules_load(arena, &(RulesRequest){.profile = S("generic")}, &error);
    assert_non_null(rules);
    return codebase_new(arena, rules, snapshot_overlay(arena, NULL), parse_cache_new(arena));
}

static const Tree *cpp(const char *body)
{
    Str source = str_format(test_arena(), "void f() { %s }", body);
    return parse_cpp(test_arena(), source, DEPTH_LIMIT);
}

static const Tree *python(const char *source)
{
    return parse_python(test_arena(), str_from(source), DEPTH_LIMIT);
}

static const Node *last_name(const Tree *tree, const char *name)
{
    const Node *last = NULL;
    FOR_DESCENDANT(node, tree->root) {
        if (node_is_named(node, NODE_NAME, name))
            last = node;
    }
    assert_non_null(last);
    return last;
}

// The values that may reach the last `x`, sorted; `?` for a definition without one.
static Str reaching(Codebase *codebase, const Tree *tree)
{
    StrVec values = {0};
    DefinitionVec definitions = reaching_definitions(codebase, last_name(tree, "x"));
    FOR_EACH(definition, definitions)
        VEC_PUSH(test_arena(), &values, definition->value ? node_text(definition->value) : S("?"));
    strvec_sort(&values);
    return str_join(test_arena(), values, S(" "));
}

typedef struct {
    const char *code;
    const char *values;
} ReachCase;

TEST(definitions_follow_cpp_paths)
{
    static const ReachCase cases[] = {
        {"int x = 1; x = 2; use(x);", "2"},
        {"int x = 1; if (a) x = 2; use(x);", "1 2"},
        {"int x; if (a) x = 2; else x = 3; use(x);", "2 3"},
        {"int x = 1; if (a) { x = 2; return; } use(x);", "1"},
        {"int x = 1; if (a) { x = 2; AT_ERROR(m); } use(x);", "1"},
        {"int x = 1; if (a) { x = 2; TORCH_CHECK(false, m); } use(x);", "1"},
        {"int x = 1; if (a) { x = 2; TORCH_CHECK(b, m); } use(x);", "1 2"},
        {"int x = 1; while (true) { x = 2; if (a) break; x = 3; } use(x);", "2"},
        {"int x = 1; do { x = 2; } while (a); use(x);", "2"},
        {"int x = 1; for (auto i : r) { x = 2; if (a) continue; x = 3; } use(x);", "1 2 3"},
        {"int x = 1; switch (k) { case 0: x = 2; case 1: x = 3; break; default: x = 4; } use(x);",
         "3 4"},
        {"int x = 1; try { x = 2; g(); x = 3; } catch (...) { use(x); }", "1 2 3"},
        {"int x = 1; if (a) goto end; x = 2; end: use(x);", "1 2"},
        {"int x = 1; a && (x = 2); use(x);", "1 2"},
        {"int x = 1;\n#if A\nx = 2;\n#else\nx = 3;\n#endif\nuse(x);", "2 3"},
        {"int x;\n#ifdef A\nx = 2;\n#endif\nuse(x);", "2 ?"},
        {"int x = 1; AT_DISPATCH_ALL_TYPES(t, n, [&] { x = 2; return; }); use(x);", "2"},
        {"int x = 1; at::parallel_for(0, n, 1, [&] { x = 2; }); use(x);", "1 2"},
        {"int x = 1; auto later = [&] { x = 2; }; x = 3; use(x);", "2 3"},
        {"int x = 1; { int x = 2; } use(x);", "1"},
    };
    Codebase *codebase = new_codebase();
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_text(reaching(codebase, cpp(cases[i].code)), cases[i].values);
}

TEST(definitions_follow_python_paths)
{
    static const ReachCase cases[] = {
        {"def f(x):\n if a: x = 2\n use(x)", "2 ?"},
        {"def f():\n x = 1\n x, y = 2, 3\n use(x)", "2"},
        {"def f():\n x = 1\n for i in r:\n  if a: break\n else:\n  x = 2\n use(x)", "1 2"},
        {"def f():\n x = 1\n if a:\n  x = 2\n  raise E\n use(x)", "1"},
        {"def f():\n x = 1\n with g as x:\n  use(x)", "g"},
        {"def f():\n x = 1\n y = [x for x in r]\n use(x)", "1"},
        {"def f():\n x = 1\n match k:\n  case 0: x = 2\n  case 1: x = 3\n use(x)", "1 2 3"},
        {"x = 1\nx = 2\ndef f():\n use(x)", "1 2"},
    };
    Codebase *codebase = new_codebase();
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_text(reaching(codebase, python(cases[i].code)), cases[i].values);
}

TEST(a_name_resolves_through_temporaries)
{
    Codebase *codebase = new_codebase();
    const Node *x = last_name(cpp("auto a = g(1); auto x = a; use(x);"), "x");
    assert_text(node_text(resolved_value(codebase, x)), "g(1)");
    x = last_name(cpp("auto x = g(1); x += 2; use(x);"), "x");
    assert_ptr_equal(resolved_value(codebase, x), x);
}

TEST(accesses_are_told_apart)
{
    static const struct {
        const char *code;
        Access access;
    } cases[] = {
        {"std::vector<int> x; (void)x;", ACCESS_NONE},
        {"std::vector<int> x; int n = x.size() + 1;", ACCESS_READ},
        {"std::vector<int> x; for (auto& v : x) n += v;", ACCESS_READ},
        {"int* x; x[0] = 1;", ACCESS_READ},
        {"std::vector<int> x; unseen(x);", ACCESS_PASS},
        {"std::vector<int> x; auto p = &x;", ACCESS_ESCAPE},
        {"std::vector<int> x; auto g = [](std::vector<int>& v) {}; g(x);", ACCESS_ESCAPE},
        {"std::vector<int> x; x.back() /= 2;", ACCESS_MODIFY},
        {"std::vector<int> x; std::copy(a, b, x.begin());", ACCESS_MODIFY},
        {"int x; ++x;", ACCESS_MODIFY},
        {"std::vector<int> x; g(std::move(x));", ACCESS_MOVE},
        {"int x; std::tie(x, y) = g();", ACCESS_WRITE},
    };
    Codebase *codebase = new_codebase();
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(access_of(codebase, last_name(cpp(cases[i].code), "x")), cases[i].access);
}

static const Node *carry_through_sums(Spread *spread, const Node *value)
{
    (void)spread;
    return node_is_named(value->parent, NODE_BINARY, "+") ? value->parent : NULL;
}

TEST(a_value_spreads_to_what_is_computed_from_it)
{
    const Tree *tree = python("def f():\n b = 0\n while c:\n  use(b)\n  a = seed + 1\n"
                              "  d = seed2\n  e = a * 2\n  late = a\n use(a, d, e, late)\n");
    Spread spread = {
        .codebase = new_codebase(), .arena = test_arena(), .carrier = carry_through_sums};
    const Node *seed = last_name(tree, "seed");
    spread_from(&spread, seed);
    assert_ptr_equal(spread_origin(&spread, last_name(tree, "late")), seed);
    assert_null(spread_origin(&spread, last_name(tree, "d")));
    assert_null(spread_origin(&spread, last_name(tree, "e")));
}

TEST(work_is_linear_in_a_long_function)
{
    enum {
        STATEMENTS = 5000,
        WORK_PER_STEP = 4,
    };
    Buf body = buf_new(test_arena());
    buf_add(&body, S("int x = 0; x = 1;"));
    for (size_t i = 0; i < STATEMENTS; i++)
        buf_add(&body, S("if (a) use(x); use(x);"));
    const Tree *tree = cpp(buf_text(&body).ptr);
    Codebase *codebase = new_codebase();
    FOR_DESCENDANT(node, tree->root) {
        if (node_is_named(node, NODE_NAME, "x") && !node_defines(node))
            assert_int_equal(reaching_definitions(codebase, node).count, 1);
    }
    const Flow *flow = flow_around(codebase, last_name(tree, "x"));
    assert_false(flow->gave_up);
    assert_true(flow->work < WORK_PER_STEP * flow->step_count);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(definitions_follow_cpp_paths),
        cmocka_unit_test(definitions_follow_python_paths),
        cmocka_unit_test(a_name_resolves_through_temporaries),
        cmocka_unit_test(accesses_are_told_apart),
        cmocka_unit_test(a_value_spreads_to_what_is_computed_from_it),
        cmocka_unit_test(work_is_linear_in_a_long_function),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
