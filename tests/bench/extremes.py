"""Code that repeats one construct n times, as additions to the files of the sample tree."""
from collections.abc import Callable

Additions = dict[str, str]

CPP = "torch_sipu/csrc/aten/native/sipu/SoftMax.su"
TRITON = "torch_sipu/backends/sipu_triton_kernels/ops/cos.py"
REGISTRY = "torch_sipu/backends/sipu_triton_kernels/__init__.py"
OPERATOR_LIST = "torch_sipu/csrc/aten/native/native_functions.yaml"
TEST = "test/test_unary.py"
NEST_DEPTH = 36  # within the limit, yet too deep for work that doubles with each level


def each(n: int, template: str) -> str:
    """The template n times, with `$0` as 0, 1, ... and `$1` as one more."""
    return "".join(template.replace("$0", str(i)).replace("$1", str(i + 1)) for i in range(n))


def nests(n: int, opening: str, core: str, closing: str) -> str:
    """About n levels in all, as lines that are each NEST_DEPTH deep."""
    return (opening * NEST_DEPTH + core + closing * NEST_DEPTH + ";\n") * (n // NEST_DEPTH)


def blocks(n: int, heading: str, core: str) -> str:
    """The same for Python's blocks, in a function."""
    lines = [heading] * NEST_DEPTH + [core]
    return "".join(f"    {' ' * i}{line}\n" for i, line in enumerate(lines)) * (n // NEST_DEPTH)


def cpp(text: str) -> Additions:
    return {CPP: text + "\n"}


def cpp_operator(body: str, helpers: str = "") -> Additions:
    return cpp(f"{helpers}\nTORCH_SIPU_IMPL_FUNC(sin_out)(const Tensor& x, const Tensor& out) {{\n"
               f"Tensor v0 = x.contiguous(); int a = 1;\n{body}\n}}")


def vector_loop(vector: str, scalar: str, helpers: str = "") -> Additions:
    return cpp(f"{helpers}\nvoid row(const float* src, float* dst, int64_t n) {{\n"
               "using Vec = vec::VectorizedM1<float>; int64_t i = 0;\n"
               "for (; i <= n - Vec::size(); i += Vec::size()) {\n"
               f"auto v0 = Vec::loadu(src + i);\n{vector}\nv0.store(dst + i); }}\n"
               f"for (; i < n; ++i) {{ float v0 = src[i];\n{scalar}\ndst[i] = v0; }}\n}}")


def triton(kernel: str = "", wrapper: str = "", helpers: str = "") -> Additions:
    return {TRITON: f"{helpers}\n@triton.jit\ndef sin_kernel(src, dst, n, B: tl.constexpr):\n"
                    "    i = tl.program_id(0) * B + tl.arange(0, B)\n"
                    f"    v0 = tl.load(src + i, mask=i < n)\n{kernel}\n"
                    "    tl.store(dst + i, tl.exp(v0), mask=i < n)\n"
                    f"def sin(v0):\n    out = torch.empty_like(v0)\n{wrapper}\n"
                    "    sin_kernel[(1,)](v0, out, v0.numel(), B=1024)\n    return out\n",
            REGISTRY: "    from .ops.cos import sin\n"
                      '    _sipu_lib_aten.impl("sin", sin, dispatch_key="PrivateUse1")\n'}


def test(body: str = "", above: str = "") -> Additions:
    return {**triton(), TEST: f"{above}def test_sin(**row):\n    v0 = torch.randn(4, 4)\n{body}\n"
                              "    compare_with_cpu(torch.sin, v0)\n"}


EXTREMES: dict[str, Callable[[int], Additions]] = {
    "C++ sum": lambda n: cpp_operator("v0 = v0" + " + v0\n" * n + ";"),
    "C++ less-than chain": lambda n: cpp_operator("a = a" + " < a\n" * n + ";"),
    "C++ stream": lambda n: cpp_operator("std::cout" + " << a\n" * n + ";"),
    "C++ method chain": lambda n: cpp_operator("v0 = x" + ".contiguous()\n" * n + ";"),
    "C++ brackets": lambda n: cpp_operator("a = " + "(\n" * n + "a" + ")\n" * n + ";"),
    "C++ else-if chain": lambda n: cpp_operator(each(n, "if (a == $0) v0 = v0.clone();\nelse ")
                                                + "a++;"),
    "C++ nested loops": lambda n: cpp_operator(
        nests(n, "for (int i = 0; i < a; ++i) {", "v0 = std::move(v0).contiguous();", "}")),
    "C++ nested lambdas": lambda n: cpp_operator(nests(n, "run([&] {", "use(v0);", "});")),
    "C++ nested calls": lambda n: cpp_operator(nests(n, "at::add(v0, ", "x.cpu()", ")")),
    "C++ nested templates": lambda n: cpp_operator(nests(n, "f<decltype(", "a", ")>(a)")),
    "C++ nested casts": lambda n: cpp_operator(nests(n, "(T)(", "a", ")")),
    "C++ nested choices": lambda n: cpp_operator(nests(n, "(a && x.dim() ? ", "v0", " : x)")),
    "C++ branches": lambda n: cpp_operator(each(n, "if (a == $0) keep(std::move(v0));\n")),
    "C++ cases": lambda n: cpp_operator("switch (a) {" + each(n, "case $0: a++; break;\n") + "}"),
    "C++ gotos": lambda n: cpp_operator(each(n, "l$1: if (a) goto l$0;\n")),
    "C++ locals": lambda n: cpp_operator(each(n, "Tensor v$1 = v$0.contiguous();\n")),
    "C++ assignments": lambda n: cpp_operator("v0 = v0.contiguous();\n" * n),
    "C++ aliases": lambda n: cpp_operator(each(n, "auto v$1 = v$0;\n") + f"v{n}.data_ptr();"),
    "C++ allocations": lambda n: cpp_operator(each(n, "int* p$0 = new int; if (a) return;\n")),
    "C++ loops": lambda n: cpp_operator("for (;;) { auto t = at::empty({4}); use(t); }\n" * n),
    "C++ lambdas": lambda n: cpp_operator(
        "sipu::parallel_for(0, 1, 1, [&] SIPU_LAMBDA(int i) { use(a, x); });\n" * n),
    "C++ checks": lambda n: cpp_operator(each(n, 'TORCH_CHECK(x.dim() != $0, "not $0");\n')),
    "C++ arguments": lambda n: cpp_operator("use(" + "std::move(v0),\n" * n + "a);"),
    "C++ parameters": lambda n: cpp("void f(" + each(n, "Tensor v$0,\n") + "int a) { use(v0); }"),
    "C++ functions": lambda n: cpp(each(n, "int f$0(Tensor x) { return x.dim(); }\n")),
    "C++ overloads": lambda n: cpp_operator(
        "f(x);", each(n, "void f(Tensor x, T$0 y) { f(x); }\n")),
    "C++ members": lambda n: cpp("struct S {" + each(n, "int* m$0; void f$0() { m$0 = new int; }\n")
                                 + "};"),
    "C++ call chain": lambda n: cpp_operator(
        f"f{n}(x);", each(n, "Tensor f$1(const Tensor& x) { return f$0(x) + f$0(x); }\n")),
    "C++ recursion": lambda n: cpp_operator(
        "f(x);", "Tensor f(const Tensor& x) {\n" + "f(x).data_ptr();\n" * n + "return f(x); }"),
    "C++ type aliases": lambda n: cpp_operator(
        f"T{n} t; use(std::move(t));", each(n, "using T$1 = std::pair<T$0, T$0>;\n")),
    "C++ conditionals": lambda n: cpp_operator(each(n, "#if A$0\na++;\n#else\na--;\n#endif\n")),
    "C++ open conditionals": lambda n: cpp_operator(each(n, "#if A$0\na++;\n")),
    "C++ macros": lambda n: cpp_operator(f"M{n}(a);", each(n, "#define M$1(x) M$0(x) M$0(x)\n")),
    "C++ includes": lambda n: cpp_operator(each(n, "f$0(x);\n"), each(n, '#include "h$0.h"\n')),
    "C++ comments": lambda n: cpp_operator(each(n, "// int v$0 = f(a);\n")),
    "C++ waivers": lambda n: cpp_operator('printf("a"); // prcheck: ignore[E2] meant\n' * n),
    "C++ registrations": lambda n: cpp("TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) {\n"
                                       + each(n, 'm.impl("op$0", f$0);\n') + "}"),
    "Vector formula": lambda n: vector_loop("v0 = v0 * v0 + v0;\n" * n, "v0 = v0 * v0 - v0;\n" * n),
    "Vector nested loops": lambda n: vector_loop(
        *[nests(n, "for (int k = 0; k < 4; ++k) {", "v0 = v0 + v0;", "}")] * 2),
    "Vector helpers": lambda n: vector_loop(
        f"v0 = f{n}(v0);", f"v0 = f{n}(v0);",
        each(n, "template <class T> T f$1(T x) { return f$0(x) + f$0(-x); }\n")),
    "Triton sum": lambda n: triton("    v0 = (v0" + " + v0\n" * n + ")"),
    "Triton formula": lambda n: triton("    v0 = tl.exp(v0) * v0 + v0\n" * n),
    "Triton branches": lambda n: triton(each(n, "    if n == $0:\n        v0 = tl.exp(v0)\n")),
    "Triton nested loops": lambda n: triton(blocks(n, "for k in range(n):", "v0 += tl.exp(v0)")),
    "Triton loads": lambda n: triton(each(n, "    v$1 = tl.load(src + i + $0)\n")),
    "Triton recursion": lambda n: triton(
        "    v0 = f(v0)", "", "@triton.jit\ndef f(x):\n" + "    x = f(x) + f(x)\n" * n),
    "Triton launches": lambda n: triton(wrapper="    sin_kernel[(1,)](v0, out, 9, B=7)\n" * n),
    "Python method chain": lambda n: triton(wrapper="    v0 = (v0" + ".cpu()\n" * n + ")"),
    "Python nested loops": lambda n: triton(wrapper=blocks(n, "while v0.dim():", "v0 = v0.cpu()")),
    "Python nested calls": lambda n: triton(wrapper="    v0 = [" + nests(
        n, "torch.add(v0, ", "v0.cpu()", ")").replace(";", ",") + "]"),
    "Python locals": lambda n: triton(wrapper=each(n, "    v$1 = v$0.contiguous()\n")),
    "Python elif chain": lambda n: triton(
        wrapper="    if v0: pass\n" + each(n, "    elif v0.dim() == $0: v0 = v0.clone()\n")),
    "Python call chain": lambda n: triton(
        wrapper=f"    f{n}(v0)", helpers=each(n, "def f$1(x):\n    return f$0(x) + f$0(x)\n")),
    "Python aliases": lambda n: triton(wrapper=f"    f{n}(v0)", helpers=each(n, "f$1 = f$0\n")),
    "Python imports": lambda n: triton(helpers=each(n, "from .cos import f$0 as f$1\n")),
    "Python prints": lambda n: triton(wrapper='    print("/home/a/b")\n' * n),
    "Python registrations": lambda n: {
        REGISTRY: each(n, '    _sipu_lib_aten.impl("op$0", cos, dispatch_key="PrivateUse1")\n')},
    "Test parameter product": lambda n: test(
        above=each(n, '@pytest.mark.parametrize("p$0", [1, 2, 3])\n')),
    "Test parameter rows": lambda n: test(
        above='@pytest.mark.parametrize("p", [' + each(n, "($0, 2),\n") + "])\n"),
    "Test ranges": lambda n: test(
        f"    for a in itertools.product(range({n}), range({n}), range({n})): v0 = v0.sin()",
        "import itertools\n"),
    "Test nested loops": lambda n: test(blocks(n, "for k in (1, 2):", "v0 = torch.sin(v0)")),
    "Test nested conditions": lambda n: test(blocks(n, "if unknown():", "v0 = torch.sin(v0)")),
    "Test doubling": lambda n: test('    s = "ab"; t = [v0]\n' + "    s += s; t = t + [t, t]\n" * n
                                    + "    assert t == t[:], f'{t}'"),
    "Test recursion": lambda n: test("    f(v0)", "def f(x):\n" + "    f(torch.sin(x))\n" * n),
    "Test operations": lambda n: test("    v0 = torch.sin(v0) + v0\n" * n),
    "Test comparisons": lambda n: test(
        each(n, "    assert torch.allclose(v0.to('sipu').sin().cpu(), v0.sin(), atol=$1)\n")),
    "Test functions": lambda n: test(
        above=each(n, "def test_$0():\n    compare_with_cpu(torch.sin, torch.randn($0))\n")),
    "Test endless loops": lambda n: test(
        above=each(n, "def test_$0():\n    while True: torch.sin(torch.randn($0))\n")),
    "Test fixtures": lambda n: test(above=each(
        n, "@pytest.fixture(params=[1, 2], autouse=True)\ndef f$1(f$0):\n    return f$0\n")),
    "Test classes": lambda n: test(above=each(
        n, "class Test$1(Test$0):\n    def test_it(self): torch.sin(self.x)\n")),
    "Operator list": lambda n: {OPERATOR_LIST: each(n, "  - op$0.out\n")},
}
