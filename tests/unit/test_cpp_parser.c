#include "tests/unit/support.h"
#include "tests/unit/support_outline.h"

enum {
    MAX_DEPTH = 200,
};

static void add_node(Buf *text, const Node *node)
{
    bool is_leaf = !node->first_child && !node->flags
                   && (node->kind == NODE_NAME || node->kind == NODE_NUMBER);
    if (is_leaf) {
        buf_add(text, node->name);
        return;
    }
    buf_printf(text, "(%s%s%.*s", outline_kind(node->kind), node->name.len ? " " : "",
               STR_ARG(node->name));
    outline_flags(text, node->flags & ~(uint32_t)FLAG_PARENTHESIZED);
    FOR_CHILD(child, node) {
        buf_add_char(text, ' ');
        add_node(text, child);
    }
    buf_add_char(text, ')');
}

static Str outline_of_items(const Node *parent)
{
    Buf text = buf_new(test_arena());
    FOR_CHILD(item, parent) {
        add_node(&text, item->kind == NODE_EXPRESSION ? item->first_child : item);
        buf_add(&text, item->next ? S(" ") : S(""));
    }
    return buf_text(&text);
}

static const Node *first_item(Str source)
{
    return parse_cpp(test_arena(), source, MAX_DEPTH)->root->first_child;
}

static Str in_file(const char *source)
{
    return outline_of_items(parse_cpp(test_arena(), str_from(source), MAX_DEPTH)->root);
}

static Str in_function(const char *body)
{
    return outline_of_items(
        node_child(first_item(str_format(test_arena(), "void f() {\n%s\n}", body)), ROLE_BODY));
}

TEST(operators_bind_by_precedence)
{
    assert_text(in_function("x = a + b * c - d >> 1;"),
                "(assign = x (binary >> (binary - (binary + a (binary * b c)) d) 1))");
    assert_text(in_function("a or not b ? c : d = e;"),
                "(conditional (binary || a (unary ! b)) c (assign = d e))");
    assert_text(in_function("*p->q++;"), "(unary * (unary ++ +postfix (member q +pointer p)))");
}

TEST(angles_are_comparisons_or_templates)
{
    assert_text(in_function("f(a < b, c > d);"), "(call f (binary < a b) (binary > c d))");
    assert_text(in_function("f(a<b, c>(d));"), "(call f (call (name a (type b) (type c)) d))");
    assert_text(in_function("return i < n >> 1;"), "(return (binary < i (binary >> n 1)))");
    assert_text(in_function("return a < b && c > (d);"),
                "(return (binary && (binary < a b) (binary > c (name d))))");
    assert_text(in_function("x.template get<N + 1>();"), "(call (member get x (binary + N 1)))");
    assert_text(in_function("k<A<B>><<<g, n>>>(x);"), "(call (name k (type A (type B))) g n x)");
}

TEST(parentheses_are_casts_or_groups)
{
    assert_text(in_function("y = (float)-x;"), "(assign = y (cast (type float) (unary - x)))");
    assert_text(in_function("y = (a) - x;"), "(assign = y (binary - (name a) x))");
    assert_text(in_function("y = (Index)x + (size_t)(z);"),
                "(assign = y (binary + (cast (type Index) x) (cast (type size_t) (name z))))");
    const Node *product = first_item(S("((a + b)) * c;"))->first_child;
    assert_text(node_text(product), "((a + b)) * c");
    assert_text(node_text(product->first_child), "a + b");
}

TEST(each_variable_has_its_whole_type)
{
    assert_text(in_function("const unsigned int a = 1, *b, c[2];"),
                "(declaration (variable a (type unsigned int +const) 1) "
                "(variable b (type unsigned int +pointer +pointee_const)) "
                "(variable c (type unsigned int +const +array) 2))");
    assert_text(in_function("Tensor t(a, b);"), "(declaration (variable t (type Tensor) a b))");
    assert_text(in_function("F f(a, rest...);"), "(declaration (variable f (type F) a rest))");
    assert_text(in_function("auto &[k, v] = p;"),
                "(declaration (variable (type auto +reference) (variable k) (variable v) p))");
    assert_text(in_function("int (*g)(int) = h;"),
                "(declaration (variable g (type int +pointer) h))");
    const Node *parameter = node_child(first_item(S("void f(const A<B> &a);")), ROLE_PARAMETER);
    assert_text(node_text(node_child(parameter, ROLE_TYPE)), "const A<B> &");
}

TEST(macros_among_specifiers_are_decorators)
{
    assert_text(in_file("API Tensor f(float *RESTRICT p) NOTHROW;"),
                "(function f API (type Tensor) (parameter p (type float +pointer)))");
    assert_text(in_file("template <class T> BOUNDS(8)\n__global__ void k() {}"),
                "(function k (parameter T) (call BOUNDS 8) __global__ (type void) (block))");
    assert_text(in_file("REGISTER(a)\nvoid g();"), "(call REGISTER a) (function g (type void))");
    assert_text(
        in_file("struct API A final : B { HOST A(int x) : y(x) {} };"),
        "(class A (type B) (block (function A HOST (parameter x (type int)) (call y x) (block))))");
}

TEST(macros_define_functions_and_loops)
{
    assert_text(in_file("IMPL(add)(int x) {}"),
                "(function IMPL (call IMPL add) (parameter x (type int)) (block))");
    assert_text(
        in_file("KERNEL(a, ns::F, float, c<float>) {}"),
        "(function KERNEL (call KERNEL a ns::F (type float) (name c (type float))) (block))");
    assert_text(in_function("LOOP(i, n) { g(); }"),
                "(for_each +macro (call LOOP i n) (block (expression (call g))))");
    assert_text(in_function("BEGIN_ERRORS\nx = 1;\nEND(a)"),
                "BEGIN_ERRORS (assign = x 1) (call END a)");
}

TEST(macros_take_anything_as_arguments)
{
    assert_text(in_function("M(const T &, +, , int x);"),
                "(call M (type T +const +reference) + (empty) (parameter x (type int)))");
    assert_text(in_function("M(a, return b;);"), "(call M a (block (return b)))");
    assert_text(in_function("M(CASE(a) CASE(b));"),
                "(call M (block (expression (call CASE a)) (expression (call CASE b))))");
}

TEST(lambdas_take_markers)
{
    assert_text(in_function("g([=, &a, b = c] MARK(int i) mutable -> int { return i; });"),
                "(call g (lambda (capture) (capture a +reference) (capture b c) MARK (parameter i "
                "(type int)) (type int) (block (return i))))");
    assert_text(in_function("g([] __device__ () {});"), "(call g (lambda __device__ (block)))");
}

TEST(control_statements_have_their_parts)
{
    assert_text(
        in_function("if constexpr (int a = 1; a) b; else if (c) {}"),
        "(if +constexpr (declaration (variable a (type int) 1)) a (expression b) (if c (block)))");
    assert_text(in_function("for (auto i : a ? b : c) continue;"),
                "(for_each (variable i (type auto)) (conditional a b c) (continue))");
    assert_text(in_function("switch (a) { case 1: case 2: break; default: b; }"),
                "(switch a (block (case 1 (block)) (case 2 (block (break))) (case (block "
                "(expression b)))))");
    assert_text(in_function("try { throw e; } catch (E &x) {} catch (...) {}"),
                "(try (block (expression (throw e))) (catch (parameter x (type E +reference)) "
                "(block)) (catch (block)))");
}

TEST(newer_syntax_is_known)
{
    const Tree *tree = parse_cpp(
        test_arena(),
        S("template <class T> concept C = requires(T a) { a + a; };\n"
          "template <C... T> requires (sizeof...(T) > 0) auto f(T &&...a) -> int {\n"
          "  Point p{.x = 1};\n"
          "  if (p.x) [[likely]] return (a + ... + 0);\n"
          "  return []<class U>(U u) { return u <=> 0; }(1);\n"
          "}\n"
          "struct A { explicit operator bool() const; A &operator=(A &&) = default; int b : 3; };\n"
          "typedef struct { int a; } B, *P;\n"),
        MAX_DEPTH);
    assert_int_equal(tree->unknown_count, 0);
}

TEST(directives_stand_where_they_are_written)
{
    assert_text(in_file("#include <a//b.h>\nint x;\n#define M(a) a##_f(#a);\n"),
                "(include a//b.h) (declaration (variable x (type int))) "
                "(macro M (parameter a) (block (expression (call a##_f (string +formatted)))))");
    assert_text(in_function("a;\n#pragma unroll\n#define N 2\nb;"),
                "a (macro N (block (expression 2))) b");
}

TEST(every_arm_is_parsed)
{
    assert_text(in_function("#if A\na;\n#else\nb;\n#endif"), "a b");
    assert_text(in_function("#if A\nONE(a)\n#else\nTWO(b)\n#endif"), "(call ONE a) (call TWO b)");
    assert_text(in_function("#if A\nif (a) {\n#else\nif (b) {\n#endif\nc;\n}\nd;"),
                "(if a (block (unknown (if b (block))) (expression c))) d");
    assert_text(in_function("g(\n#if A\na\n#else\nb\n#endif\n);"),
                "(call g a) (unknown (expression b))");
}

TEST(a_fault_costs_one_statement)
{
    assert_text(in_function("a; b @ g([] {}); c;"),
                "a (unknown (expression b) (call g (lambda (block)))) c");
    assert_text(in_function("g(a @, b);"), "(call g (unknown a) b)");
}

TEST(fragments_recover_at_the_first_column)
{
    assert_text(in_file("  a);\n}\n\nvoid f() {\n  g(b,\n\n\nTEST(A, B) {\n}\n"),
                "a (function f (type void) (block (expression (call g b)))) (function TEST (call "
                "TEST A B) (block))");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operators_bind_by_precedence),
        cmocka_unit_test(angles_are_comparisons_or_templates),
        cmocka_unit_test(parentheses_are_casts_or_groups),
        cmocka_unit_test(each_variable_has_its_whole_type),
        cmocka_unit_test(macros_among_specifiers_are_decorators),
        cmocka_unit_test(macros_define_functions_and_loops),
        cmocka_unit_test(macros_take_anything_as_arguments),
        cmocka_unit_test(lambdas_take_markers),
        cmocka_unit_test(control_statements_have_their_parts),
        cmocka_unit_test(newer_syntax_is_known),
        cmocka_unit_test(directives_stand_where_they_are_written),
        cmocka_unit_test(every_arm_is_parsed),
        cmocka_unit_test(a_fault_costs_one_statement),
        cmocka_unit_test(fragments_recover_at_the_first_column),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
