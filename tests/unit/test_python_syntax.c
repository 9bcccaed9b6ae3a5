#include "tests/unit/support.h"
#include "tests/unit/support_outline.h"

enum {
    MAX_DEPTH = 50,
    DEEPEST_TREE = 5 * MAX_DEPTH,
    REPEATS = 20000,
};

static const Tree *parse(const char *source)
{
    return parse_python(test_arena(), str_from(source), MAX_DEPTH);
}

// Leaves are their names; other nodes are `(role:kind name +flags children)`, without `item:`.
static void add_outline(Buf *text, const Node *node)
{
    if (node->role != ROLE_ITEM)
        buf_printf(text, "%s:", outline_role(node->role));
    if (node->kind == NODE_NAME || node->kind == NODE_NUMBER) {
        buf_add(text, node->name);
        return;
    }
    buf_printf(text, "(%s%s%.*s", outline_kind(node->kind), node->name.len ? " " : "",
               STR_ARG(node->name));
    outline_flags(text, node->flags);
    FOR_CHILD(child, node) {
        buf_add_char(text, ' ');
        add_outline(text, child);
    }
    buf_add_char(text, ')');
}

static Str outline(const char *source)
{
    Buf text = buf_new(test_arena());
    const Node *first = parse(source)->root->first_child;
    add_outline(&text, first->kind == NODE_EXPRESSION ? first->first_child : first);
    return str_without_prefix(buf_text(&text), S("value:"));
}

static Str tokens(const char *source)
{
    const Tree *tree = parse(source);
    StrVec texts = {0};
    for (size_t i = 0; i < tree->tokens.count; i++)
        VEC_PUSH(test_arena(), &texts, token_text(tree, i));
    return str_join(test_arena(), texts, S(" "));
}

static Str statement_kinds(const char *source)
{
    StrVec kinds = {0};
    FOR_CHILD(statement, parse(source)->root)
        VEC_PUSH(test_arena(), &kinds, str_from(outline_kind(statement->kind)));
    return str_join(test_arena(), kinds, S(" "));
}

// For each `x` in turn, the line on which its Var is declared, or `-`.
static Str declarations(const char *source)
{
    Buf lines = buf_new(test_arena());
    const Node *root = parse(source)->root;
    FOR_DESCENDANT(node, root) {
        if (node_is_named(node, NODE_NAME, "x"))
            buf_add_char(&lines, (char)(node->var ? '0' + node_line(node->var->declaration) : '-'));
    }
    return buf_text(&lines);
}

static void assert_sound(const Node *node, unsigned depth)
{
    assert_true(depth <= DEEPEST_TREE);
    assert_true(node->first_token <= node->end_token
                && node->end_token <= node->tree->tokens.count);
    uint32_t position = node->first_token;
    FOR_CHILD(child, node) {
        assert_ptr_equal(child->parent, node);
        assert_true(child->first_token >= position && child->end_token <= node->end_token);
        position = child->end_token;
        assert_sound(child, depth + 1);
    }
}

// The bytes are copied, so that a sanitizer sees any read past their end.
static uint32_t parse_soundly(Str source)
{
    Arena *arena = arena_new();
    char *bytes = memcpy(arena_alloc(arena, source.len, 1), source.ptr, source.len);
    const Tree *tree = parse_python(arena, (Str){bytes, source.len}, MAX_DEPTH);
    assert_sound(tree->root, 0);
    uint32_t too_deep_line = tree->too_deep_line;
    arena_free(arena);
    return too_deep_line;
}

TEST(tokens_are_split_as_python_does)
{
    assert_text(tokens("a**=1.5e-3j if 0x1F else.5"), "a **= 1.5e-3j if 0x1F else .5");
    assert_text(tokens("rb'\\'' 1if x->y"), "rb'\\'' 1 if x -> y");
    assert_text(tokens("f'a{b!r:>{w}}{{'"), "f' a { b ! r : > { w } } {{ '");
}

TEST(layout_gives_lines_levels_and_comments)
{
    const Tree *tree = parse("\xef\xbb\xbf"
                             "if a: # one\r\n\t# two\r\n\tb = (\r\n1)\\\r\n+ 2\r\n");
    assert_int_equal(tree->unknown_count, 0);
    assert_int_equal(tree->tokens.items[0].offset, 3);
    assert_int_equal(VEC_LAST(tree->tokens).line, 5);
    assert_int_equal(VEC_LAST(tree->tokens).depth, 1);
    assert_int_equal(tree->tokens.items[5].partner, 7);
    assert_text(tree->comments.items[0].text, " one");
    assert_true(tree->comments.items[0].follows_code);
    assert_false(tree->comments.items[1].follows_code);
}

TEST(strings_are_decoded_and_joined)
{
    assert_text(outline("'a\\t' \"\\x41\\101\\u00e9\" r'\\n'"), "(string a\tAA\xc3\xa9\\n)");
    assert_text(outline("f'{{{g(\"}\")=}'"),
                "(string {{g(\"}\")=} +formatted (call callee:g argument:(string })))");
    assert_text(outline("f'{d['k']:{w}}'"),
                "(string {d['k']:{w}} +formatted (index object:d value:(string k)) w)");
}

TEST(operators_nest_by_precedence)
{
    assert_text(outline("-a ** -b"), "(unary - value:(binary ** left:a right:(unary - value:b)))");
    assert_text(outline("a - b - c"), "(binary - left:(binary - left:a right:b) right:c)");
    assert_text(outline("not a not in b or c"),
                "(binary or left:(unary not value:(binary not in left:a right:b)) right:c)");
    assert_text(outline("a[:, 1::2]"),
                "(index object:a value:(tuple (slice) (slice left:1 step:2)))");
    assert_text(outline("a = b = c if (d := 1) else e"),
                "(assign = target:a target:b value:(conditional value:c "
                "condition:(assign := +parenthesized target:d value:1) else:e))");
}

TEST(statements_have_their_roles)
{
    assert_text(
        outline("async def f[T](a, /, *b, c=1, **d) -> r: pass"),
        "(function f +async template:(parameter T) parameter:(parameter a +positional_only) "
        "parameter:(parameter b +variadic) parameter:(parameter c +keyword_only value:1) "
        "parameter:(parameter d +keywords) type:r body:(block (empty)))");
    assert_text(outline("from ...a . b import (c as d, e,)"),
                "(import ...a.b (import_name c target:d) (import_name e))");
    assert_text(outline("with (a as b, c): pass"),
                "(with (with_item value:a target:b) (with_item value:c) body:(block (empty)))");
    assert_text(outline("with (a, b) as c: pass"),
                "(with (with_item value:(tuple a b) target:c) body:(block (empty)))");
    assert_text(outline("match a:\n case [b] as c if d: pass\n case _: pass"),
                "(switch value:a body:(block (case value:(assign as value:(list b) target:c) "
                "condition:d body:(block (empty))) (case body:(block (empty)))))");
    assert_text(statement_kinds("match(a); type = 1\ntype A = int"), "expression expression alias");
}

TEST(an_error_costs_one_statement)
{
    assert_text(statement_kinds("print 'a'\npass"), "unknown empty");
    assert_text(statement_kinds("a = f(1,\n  2\nb = g(\n  3)\npass"), "unknown expression empty");
    assert_text(statement_kinds("a = 'b\nc = f'{d'\npass"), "unknown unknown empty");
    assert_text(statement_kinds("    a()\n  b)\nreturn"), "expression unknown return");
    assert_text(outline("else:\n  pass"), "(unknown (block (empty)))");
}

TEST(names_follow_the_rules_of_scope)
{
    assert_text(declarations("x = 1\ndef f(a=x):\n print(x)\n x = 2"), "1144");
    assert_text(declarations("x = 1\nclass C:\n x = x\n y = x\n def f(s): return x"), "13131");
    assert_text(declarations("x = 1\n[x for\n x in x]"), "1331");
    assert_text(declarations("def f():\n [(x := a) for a in b]\n return x\nx"), "22-");
    assert_text(declarations("def f():\n global x\n x = 1\nx"), "333");
    assert_text(declarations("def f(x):\n def g():\n  nonlocal x\n  x = 1"), "11");
    assert_text(declarations("import x.y\nmatch x:\n case x.z: pass"), "11");
    assert_text(declarations("match a:\n case C(k=x): x"), "22");
}

static const char SAMPLE[] =
    "from . import a as b\n@d(1)\nclass C(B, m=M):\n  '''doc\n'''\n"
    "  async def f(s, *, k: int = 0x1) -> T:\n    try:\n      async with a as (b, c): yield\n"
    "    except* E as e: raise X from e\n    finally: del a[1:2], b.c\n"
    "    if a: pass\n    elif lambda q=1: q: x += [i async for i in j if i]\n"
    "    else: return f'{a!r:{w}} \\N{DASH} {f\"{b}\"}' '\\x41\\\n'\n"
    "match {**a, 1: -2.e3}:\n  case {'k': [*r]} | None if r: global g\n"
    "while not a: a \\\n = b; assert c, d # end\n";

TEST(every_prefix_and_suffix_parses)
{
    Str sample = str_from(SAMPLE);
    assert_int_equal(parse(SAMPLE)->unknown_count, 0);
    for (size_t cut = 0; cut <= sample.len; cut++) {
        parse_soundly((Str){sample.ptr, cut});
        parse_soundly((Str){sample.ptr + cut, sample.len - cut});
    }
}

TEST(any_byte_may_stand_anywhere)
{
    static const char BYTES[] = "\0\n\\'{}(:\xff";
    char changed[sizeof SAMPLE];
    for (size_t at = 0; at + 1 < sizeof SAMPLE; at++) {
        for (size_t i = 0; i + 1 < sizeof BYTES; i++) {
            memcpy(changed, SAMPLE, sizeof SAMPLE);
            changed[at] = BYTES[i];
            parse_soundly((Str){changed, sizeof SAMPLE - 1});
        }
    }
}

static Str repeated(const char *start, const char *piece, const char *end)
{
    Buf text = buf_new(test_arena());
    buf_add(&text, str_from(start));
    for (int i = 0; i < REPEATS; i++)
        buf_add(&text, str_from(piece));
    buf_add(&text, str_from(end));
    return buf_text(&text);
}

TEST(deep_nesting_is_cut_off)
{
    static const char *const PIECES[] = {"(",   "[",  "-",       "not ",         "a+",
                                         "a**", "a.", "lambda:", "a if b else ", "[a for a in "};
    for (size_t i = 0; i < COUNT_OF(PIECES); i++)
        assert_int_equal(parse_soundly(repeated("", PIECES[i], "a")), 1);
    assert_int_not_equal(parse_soundly(repeated("if a: b\n", "elif a: b\n", "")), 0);
    Buf staircase = buf_new(test_arena());
    for (int level = 0; level < 2 * DEEPEST_TREE; level++)
        buf_printf(&staircase, "%*s%s\n", level, "", level % 2 ? "if a:" : "broken broken:");
    assert_int_not_equal(parse_soundly(buf_text(&staircase)), 0);
}

TEST(long_damage_is_read_once)
{
    static const char *const PIECES[] = {"a(\n",      "f'{\n", "f'{(' '\n", "f'''{a}\n",
                                         "with (a\n", "@a\n",  ")",         "'\\"};
    for (size_t i = 0; i < COUNT_OF(PIECES); i++)
        parse_soundly(repeated("", PIECES[i], ""));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tokens_are_split_as_python_does),
        cmocka_unit_test(layout_gives_lines_levels_and_comments),
        cmocka_unit_test(strings_are_decoded_and_joined),
        cmocka_unit_test(operators_nest_by_precedence),
        cmocka_unit_test(statements_have_their_roles),
        cmocka_unit_test(an_error_costs_one_statement),
        cmocka_unit_test(names_follow_the_rules_of_scope),
        cmocka_unit_test(every_prefix_and_suffix_parses),
        cmocka_unit_test(any_byte_may_stand_anywhere),
        cmocka_unit_test(deep_nesting_is_cut_off),
        cmocka_unit_test(long_damage_is_read_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
