#include "engine/model/python/names.h"
#include "tests/unit/support.h"

static const char *const FILES[][2] = {
    {"src/pkg/__init__.py", "from .ops import *\nfrom . import ops, late\n"},
    {"src/pkg/late.py", "def __getattr__(name): pass\nglobals().update(made())\n"},
    {"src/pkg/ops/__init__.py",
     "from .cos import cos, hidden, gone as renamed\nfrom .deleted import lost\n"
     "__all__ = ['cos', 'renamed', 'lost', 'promised']\n"},
    {"src/pkg/ops/cos.py", "def impl(): pass\ncos = impl\ndef hidden(): pass\n"},
    {"src/pkg/ops/math.py", "def floor(): pass\n"},
    {"src/pkg/ping.py", "from .pong import *\n"},
    {"src/pkg/pong.py", "from .ping import *\n"},
};

static const char USER[] = "src/pkg/user.py";

static Codebase *codebase_with(const char *user_source)
{
    static const Rules *rules;
    Arena *arena = test_arena();
    if (!rules)
        rules = rules_load(arena, &(RulesRequest){.profile = S("generic")}, &(Error){arena});
    Snapshot *snapshot = snapshot_overlay(arena, NULL);
    for (size_t i = 0; i < COUNT_OF(FILES); i++)
        snapshot_put(snapshot, str_from(FILES[i][0]), str_from(FILES[i][1]));
    snapshot_put(snapshot, str_from(USER), str_from(user_source));
    return codebase_new(arena, rules, snapshot, parse_cache_new(arena));
}

static const Node *last_expression(Codebase *codebase)
{
    const Node *last = NULL;
    const Node *root = codebase_tree(codebase, str_from(USER))->root;
    FOR_DESCENDANT(node, root)
        last = node->kind == NODE_EXPRESSION ? node->first_child : last;
    return last;
}

static Str qualified(const char *source)
{
    return python_qualified_name(test_arena(), last_expression(codebase_with(source)));
}

static PythonTarget target_of(const char *source)
{
    Codebase *codebase = codebase_with(source);
    return python_resolve(codebase, str_from(USER), last_expression(codebase));
}

static Str resolved(const char *source)
{
    static const char *const OUTCOMES[] = {"defined", "module", "external", "missing", "unknown"};
    PythonTarget target = target_of(source);
    return str_trim(str_format(test_arena(), "%s %.*s %.*s", OUTCOMES[target.found],
                               STR_ARG(target.name),
                               STR_ARG(str_without_prefix(target.site.path, S("src/pkg/")))));
}

TEST(names_are_qualified_through_imports_and_aliases)
{
    assert_text(qualified("import torch.nn.functional as F\nF.relu"), "torch.nn.functional.relu");
    assert_text(qualified("import a.b\nc = a.b.d\nc.e"), "a.b.d.e");
    assert_text(qualified("from .. import a as b\nb"), "..a");
    assert_text(qualified("print"), "print");
    assert_text(qualified("def f(torch):\n torch.cos"), "");
    assert_text(qualified("a = b\nb = a\nf().a"), "");
}

TEST(modules_are_found_from_the_importing_file)
{
    Codebase *codebase = codebase_with("");
    Str from = S("src/pkg/ops/cos.py");
    assert_text(python_module_path(codebase, from, S("pkg.ops")), "src/pkg/ops/__init__.py");
    assert_text(python_module_path(codebase, from, S("..ping")), "src/pkg/ping.py");
    assert_text(python_module_path(codebase, from, S("math")), "");
}

TEST(definitions_are_reached_through_every_kind_of_link)
{
    assert_text(resolved("from pkg import cos as c\nc"), "defined impl ops/cos.py");
    assert_text(resolved("import pkg\npkg.ops.hidden"), "defined hidden ops/cos.py");
    assert_text(resolved("from .ops import *\ncos"), "defined impl ops/cos.py");
    assert_text(resolved("from . import ops\nops.math"), "module math ops/math.py");
    assert_text(resolved("try:\n from .ops import cos\nexcept E:\n cos = None\ncos"),
                "defined impl ops/cos.py");
    assert_text(resolved("from torch import nn\nnn.Linear"), "external torch.nn.Linear");
    assert_text(resolved("len"), "external len");
    PythonTarget target = target_of("from pkg import cos\ncos");
    assert_int_equal(target.links.count, 3);
    assert_text(target.links.items[0].path, USER);
}

TEST(a_dangling_link_is_named)
{
    assert_text(resolved("from .ops import renamed\nrenamed"), "missing gone ops/__init__.py");
    assert_text(resolved("from .ops import *\npromised"), "missing promised ops/__init__.py");
    assert_text(resolved("from .ops import *\nhidden"), "missing hidden user.py");
    assert_text(resolved("from .ping import *\nball"), "missing ball user.py");
    assert_text(target_of("from pkg import lost\nlost").missing_from, "src/pkg/ops/deleted.py");
}

TEST(what_may_exist_is_not_missing)
{
    assert_text(resolved("from torch import *\ncos"), "unknown cos");
    assert_text(resolved("from ._C import kernel\nkernel"), "unknown kernel");
    assert_text(resolved("from .late import thing\nthing"), "unknown thing");
    assert_text(resolved("def f(g):\n g"), "unknown g");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_are_qualified_through_imports_and_aliases),
        cmocka_unit_test(modules_are_found_from_the_importing_file),
        cmocka_unit_test(definitions_are_reached_through_every_kind_of_link),
        cmocka_unit_test(a_dangling_link_is_named),
        cmocka_unit_test(what_may_exist_is_not_missing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
