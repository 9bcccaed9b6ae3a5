#include "engine/model/cpp/value_type.h"
#include "tests/unit/support.h"
#include "tests/unit/support_outline.h"

enum {
    MAX_DEPTH = 200,
};

// The argument of the last `probe(...)` in the source.
static const Node *probe(const char *source)
{
    const Tree *tree = parse_cpp(test_arena(), str_from(source), MAX_DEPTH);
    assert_int_equal(tree->unknown_count, 0);
    const Node *found = NULL;
    FOR_DESCENDANT(node, tree->root) {
        if (str_is(call_name(node), "probe"))
            found = call_argument(node, 0);
    }
    assert_non_null(found);
    return found;
}

// Zero if the name is unknown.
static uint32_t declaring_line(const char *source)
{
    const Var *var = probe(source)->var;
    return var ? node_line(var->declaration) : 0;
}

static Str described(Type type)
{
    Buf text = buf_new(test_arena());
    buf_add(&text, type.name);
    outline_flags(&text, type.flags);
    return buf_text(&text);
}

static Codebase *codebase(void)
{
    static Codebase *shared;
    if (!shared) {
        Error error = {.arena = test_arena()};
        const Rules *rules =
            rules_load(test_arena(), &(RulesRequest){.profile = S("generic")}, &error);
        assert_non_null(rules);
        shared = codebase_new(test_arena(), rules, snapshot_overlay(test_arena(), NULL),
                              parse_cache_new(test_arena()));
    }
    return shared;
}

static Type inferred(const char *source)
{
    return expression_type(codebase(), probe(source));
}

static bool is_heavy(const char *type)
{
    Str source = str_format(test_arena(), "void f(%s x) { probe(x); }", type);
    return type_is_heavy(codebase()->rules, inferred(source.ptr));
}

TEST(inner_names_hide_outer_ones_for_a_while)
{
    assert_int_equal(declaring_line("int a;\nvoid f(int a) {\n{ int a; }\nprobe(a); }"), 2);
    assert_int_equal(declaring_line("int a;\nvoid f(int a) { probe(::a); }"), 1);
    assert_int_equal(declaring_line("void f() { for (int i;;) {}\nprobe(i); }"), 0);
    assert_int_equal(declaring_line("void f(V a) {\nfor (auto a : probe(a)) {} }"), 1);
    assert_int_equal(
        declaring_line("void f() { switch (x) {\ncase 1: int a;\ncase 2: probe(a); } }"), 2);
}

TEST(captures_bind_outside_and_declare_inside)
{
    assert_int_equal(declaring_line("void f(int a) {\n[a] { probe(a); }; }"), 1);
    assert_int_equal(declaring_line("void f(int a) {\n[a = probe(a)] {}; }"), 1);
    assert_int_equal(declaring_line("void f(int a) {\n[a = a] { probe(a); }; }"), 2);
}

TEST(members_are_seen_from_all_methods)
{
    assert_int_equal(declaring_line("struct A { void f() { probe(m); }\nint m; };"), 2);
    assert_int_equal(
        declaring_line("namespace n { struct A {\nint m; }; }\nvoid n::A::f() { probe(this->m); }"),
        2);
    assert_int_equal(declaring_line("struct B { int m; };\nstruct A : B {};\nA::A() { probe(m); }"),
                     1);
    assert_int_equal(declaring_line("struct A { int m; };\nvoid f() { probe(m); }"), 0);
}

TEST(namespaces_reopen_and_qualify)
{
    assert_int_equal(
        declaring_line("namespace a::b { int x; }\nnamespace a { int y = probe(b::x); }"), 1);
    assert_int_equal(declaring_line("namespace a { int x; }\nint y = probe(x);"), 0);
    assert_int_equal(
        declaring_line("namespace a { int x; }\nusing namespace a;\nint y = probe(x);"), 1);
    assert_int_equal(declaring_line("enum class E { A };\nint y = probe(E::A);"), 1);
}

TEST(a_definition_outranks_its_prototype)
{
    const Var *var = probe("void g();\nvoid f() { probe(g); }\nvoid g() {}")->var;
    assert_int_equal(node_line(var->declaration), 3);
    assert_int_equal(var->mentions.count, 2);
    assert_int_equal(node_line(var->mentions.items[0]), 1);
    assert_int_equal(node_line(var->mentions.items[1]), 2);
}

TEST(aliases_are_resolved_with_their_flags)
{
    Type type = var_type(
        probe("using V = std::vector<T *>; typedef const V W; void f(W *w) { probe(w); }")->var);
    assert_text(described(type), "std::vector +pointer +pointee_const");
    assert_text(described(type_argument(type, 0)), "T +pointer");
    type = var_type(probe("using std::vector; void f(vector<int> v) { probe(v); }")->var);
    assert_text(type.name, "std::vector");
    assert_text(type_argument(type, 0).name, "int");
    type = type_of_qualifier(probe("using V = Lanes<float>; int n = probe(V::size);"));
    assert_text(type.name, "Lanes");
    assert_text(type_argument(type, 0).name, "float");
}

TEST(auto_follows_its_initializer)
{
    assert_text(described(inferred("void f(const Tensor &t) { auto a = t; probe(a); }")), "Tensor");
    assert_text(described(inferred("void f(Tensor t) { auto &a = t.zero_(); probe(a); }")),
                "at::Tensor +reference");
    assert_text(described(inferred("void f(Tensor t) { auto a = t.to(x).size(0); probe(a); }")),
                "int64_t");
    assert_text(
        described(inferred("void f(Tensor t) { auto a = t.data_ptr<float>() + 1; probe(a); }")),
        "float +pointer");
    assert_text(described(inferred("void f(TensorList l) { for (auto t : l) probe(t); }")),
                "at::Tensor");
    assert_text(
        described(inferred("void f(std::map<int, V> m) { for (auto [k, v] : m) probe(v); }")), "V");
    assert_text(described(inferred("void f() { auto a = a + a; probe(a); }")), "");
}

TEST(own_functions_and_classes_give_types)
{
    assert_text(inferred("std::string g(); int x = probe(g());").name, "std::string");
    assert_text(inferred("int g(int); Tensor g(Tensor); int x = probe(g(y));").name, "");
    assert_text(
        inferred(
            "struct A { Tensor t; }; void f() { auto a = std::make_shared<A>(); probe(a->t); }")
            .name,
        "Tensor");
}

TEST(heavy_types_own_memory)
{
    assert_true(is_heavy("c10::optional<at::Tensor>"));
    assert_true(is_heavy("std::vector<int>"));
    assert_false(is_heavy("std::optional<Tensor *>"));
    assert_false(is_heavy("IntArrayRef"));
    assert_false(is_heavy("sycl::queue"));
    assert_false(is_heavy("Tensor<Engine, Layout>"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(inner_names_hide_outer_ones_for_a_while),
        cmocka_unit_test(captures_bind_outside_and_declare_inside),
        cmocka_unit_test(members_are_seen_from_all_methods),
        cmocka_unit_test(namespaces_reopen_and_qualify),
        cmocka_unit_test(a_definition_outranks_its_prototype),
        cmocka_unit_test(aliases_are_resolved_with_their_flags),
        cmocka_unit_test(auto_follows_its_initializer),
        cmocka_unit_test(own_functions_and_classes_give_types),
        cmocka_unit_test(heavy_types_own_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
