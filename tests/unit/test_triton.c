// The Triton model on input that no fixture should have to spell out.
#include "engine/base/buf.h"
#include "engine/model/triton/triton.h"
#include "tests/unit/support.h"

enum {
    DEEP_LOOPS = 60,
    DOUBLINGS = 200,
};

static const char KERNEL[] =
    "import triton\nimport triton.language as tl\n"
    "@triton.jit\ndef k(X, n, B: tl.constexpr):\n"
    " i = tl.program_id(0) * B + tl.arange(0, B)\n x = tl.load(X + i, i < n)\n";

static const char WRAPPER[] = "def w(x):\n k[(x.numel() // 64,)](x, x.numel(), B=64)\n";

static size_t count_faults(Str source, TritonFaultKind kind)
{
    static const Rules *rules;
    if (!rules)
        rules = rules_load(test_arena(), &(RulesRequest){.profile = S("generic")},
                           &(Error){test_arena()});
    Arena *arena = arena_new();
    Snapshot *snapshot = snapshot_overlay(arena, NULL);
    snapshot_put(snapshot, S("k.py"), source);
    Codebase *codebase = codebase_new(arena, rules, snapshot, parse_cache_new(arena));
    TritonFaultVec faults = triton_review(codebase, S("k.py"))->faults;
    size_t count = 0;
    FOR_EACH(fault, faults)
        count += fault->kind == kind;
    arena_free(arena);
    return count;
}

static Str with_body(Str body)
{
    return str_format(test_arena(), "%s%.*s%s", KERNEL, STR_ARG(body), WRAPPER);
}

TEST(nested_loops_exhaust_the_budget_and_say_so)
{
    Buf body = buf_new(test_arena());
    for (int level = 1; level <= DEEP_LOOPS; level++)
        buf_printf(&body, "%*sfor _ in range(n):\n", level, "");
    buf_printf(&body, "%*sx = -x\n", DEEP_LOOPS + 1, "");
    assert_int_equal(count_faults(with_body(buf_text(&body)), FAULT_TOO_INTRICATE), 1);
}

TEST(values_that_double_stay_small)
{
    Buf body = buf_new(test_arena());
    for (int i = 0; i < DOUBLINGS; i++)
        buf_add(&body, S(" n = n * n\n i = i + i\n B = (B, B) if n else (B, n)\n"));
    buf_add(&body, S(" tl.exp(x)\n"));
    assert_int_equal(count_faults(with_body(buf_text(&body)), FAULT_HALF_MATH), 1);
}

TEST(recursion_ends)
{
    assert_int_equal(count_faults(with_body(S(" k(X, n, B)\n tl.exp(x)\n")), FAULT_HALF_MATH), 1);
}

TEST(any_call_may_lack_its_arguments)
{
    static const char *const CALLEES[] = {
        "tl.load",
        "tl.store",
        "tl.atomic_add",
        "x.to",
        "tl.cast",
        "tl.arange",
        "tl.program_id",
        "tl.make_block_ptr",
        "tl.zeros",
        "tl.where",
        "tl.max",
        "tl.reduce",
        "tl.sum",
        "tl.exp",
        "tl.cdiv",
        "tl.static_assert",
        "min",
        "map",
        "all",
        "divmod",
        "float",
        "len",
        "range",
        "torch.empty",
        "torch.empty_like",
        "torch.promote_types",
        "torch.sort",
        "x.size",
        "{}.get",
        "supported_dtypes",
        "k[n]",
        "k[k]",
        "w",
        "(lambda *a, **b: a)",
    };
    for (size_t i = 0; i < COUNT_OF(CALLEES); i++) {
        const char *f = CALLEES[i];
        Str calls =
            str_format(test_arena(), " %s(); %s(*n); %s(k=()); %s(k, (), None, '')\n", f, f, f, f);
        Str source = str_format(test_arena(), "%s%s%s%s", KERNEL, calls.ptr, WRAPPER, calls.ptr);
        assert_int_equal(count_faults(source, FAULT_NO_EMPTY_GUARD), 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nested_loops_exhaust_the_budget_and_say_so),
        cmocka_unit_test(values_that_double_stay_small),
        cmocka_unit_test(recursion_ends),
        cmocka_unit_test(any_call_may_lack_its_arguments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
