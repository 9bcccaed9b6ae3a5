"""`prcheck kernels`, and the approval that G1 waits for."""
import json
import unittest

from harness import Repo, item, run_prcheck

CPU_FILE = "paddle/phi/kernels/cpu/shape_kernel.cc"
GPU_FILE = "paddle/phi/kernels/gpu/shape_kernel.cu"
BASE = {
    ".prcheck.yaml": "version: 1\nkernels:\n  approvers: [keeper]\n",
    CPU_FILE: """\
PD_REGISTER_KERNEL(trim, CPU, ALL_LAYOUT, phi::TrimKernel, float, int32_t) {}
PD_REGISTER_KERNEL(trim_grad, CPU, ALL_LAYOUT, phi::TrimGradKernel, float) {}
PD_REGISTER_KERNEL(fold, CPU, ALL_LAYOUT, phi::FoldKernel, double) {}
PD_REGISTER_GENERAL_KERNEL(peek, CPU, ALL_LAYOUT, phi::Peek<phi::CPUContext>, ALL_DTYPE) {}
""",
    GPU_FILE: """\
#ifdef WITH_CUDA
PD_REGISTER_KERNEL(trim, GPU, ALL_LAYOUT, phi::TrimKernel, float
#if NEW_ENOUGH
                   , phi::bfloat16
#endif
) {}
#endif
""",
    "paddle/phi/ops/yaml/ops.yaml": """\
- op : trim
  args : (Tensor x, IntArray axes = {0, 1}, str mode = "a,b")
  infer_meta : {func : TrimInferMeta, param : [x, axes, mode]}
  kernel : {func : trim}
- api : fold
  args : (Tensor x, int times)
  infer_meta : {func : SameInferMeta, param : [x]}
  kernel : {func : fold}
- op : warp
  kernel : {func : warp_raw}
""",
}
ADDITIONS = {GPU_FILE: """\
PD_REGISTER_KERNEL(trim, GPU, ALL_LAYOUT, phi::TrimKernel, float, bfloat16, float16) {}
PD_REGISTER_KERNEL(fold, GPU, ALL_LAYOUT, phi::FoldKernel, double) {}
PD_REGISTER_KERNEL(spin, KPS, ALL_LAYOUT, phi::SpinKernel, float) {}
"""}
ADDED = {"new_kernels_with_gpu": ["spin"], "kernels_with_new_gpu_support": ["fold", "trim"],
         "gpu_kernels_with_new_data_types": {"trim": ["::phi::dtype::float16"]}}


def key(dtype, place="gpu:0", library="PLAIN"):
    return (f"{{data_type[{dtype}]; data_layout[Undefined(AnyLayout)]; place[Place({place})]; "
            f"library_type[{library}]}}")


class KernelTest(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        self.repo = Repo(self, BASE)

    def kernels(self, *arguments, code=0):
        done = self.repo.run("kernels", *arguments)
        self.assertEqual(done.returncode, code, done.stderr)
        return done

    def as_json(self, *arguments, code=0):
        return json.loads(self.kernels(*arguments, "--format", "json", code=code).stdout)

    def save(self, name, content):
        path = self.repo.scratch / name
        path.write_text(content if isinstance(content, str) else json.dumps(content))
        return path

    def reviews(self, *states, login="keeper"):
        head = self.repo.git("rev-parse", "HEAD")
        return self.save("reviews.json", [
            {"user": {"login": login}, "state": state, "commit_id": head} for state in states])


class Listing(KernelTest):
    def test_rows(self):
        self.assertEqual(self.kernels("list", "--format", "tsv", "--no-grad").stdout.splitlines(), [
            "name\tbackend\tlayout\tfunction\tdtypes\tplace",
            f"fold\tCPU\tALL_LAYOUT\tphi::FoldKernel\tdouble\t{CPU_FILE}:3",
            f"peek\tCPU\tALL_LAYOUT\tphi::Peek<phi::CPUContext>\tALL_DTYPE\t{CPU_FILE}:4",
            f"trim\tCPU\tALL_LAYOUT\tphi::TrimKernel\tfloat,int\t{CPU_FILE}:1",
            f"trim\tGPU\tALL_LAYOUT\tphi::TrimKernel\tfloat,bfloat16\t{GPU_FILE}:2"])

    def test_the_working_copy_or_a_revision(self):
        self.repo.write(ADDITIONS)
        self.assertIn("spin", self.kernels("list").stdout)
        [kernel] = self.as_json("list", "--rev", "HEAD", "--backend", "gpu")["kernels"]
        self.assertEqual((kernel["name"], kernel["condition"]), ("trim", "#ifdef WITH_CUDA"))

    def test_manifest(self):
        manifest = json.loads(self.kernels("list", "--format", "manifest").stdout)
        self.assertEqual(manifest["trim"], [key("float", "cpu"), key("int", "cpu"), key("float"),
                                            key("::phi::dtype::bfloat16")])
        self.assertIn(key("bool", "cpu"), manifest["peek"])

    def test_operators_of_a_pytorch_back_end(self):
        done = Repo(self).run("kernels", "list", "--format", "json")
        rows = json.loads(done.stdout)["kernels"]
        self.assertIn("_softmax", [row["name"] for row in rows])
        self.assertTrue(all(row["path"] and row["line"] for row in rows))

    def test_macros_that_cannot_be_followed_never_open_the_gate(self):
        doubling = "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(30))
        torn = "PD_REGISTER_KERNEL(a, GPU, ANY, A,\n#if X\nint) {}\n#else\nbool) {}\n#endif\n"
        for macros in (f"#define M0 x\n{doubling}M30\n", "#define A B\n#define B A A\nA\n", torn):
            self.repo.commit("macros", {GPU_FILE: macros + ADDITIONS[GPU_FILE]})
            self.assertIn(GPU_FILE, self.kernels("list", code=2).stderr)
            self.assertEqual(self.repo.run("--only", "G1").returncode, 2)


class Comparing(KernelTest):
    def test_revisions_and_manifests_agree(self):
        old = self.save("old.json", self.kernels("list", "--format", "manifest").stdout)
        self.repo.commit("add", ADDITIONS)
        new = self.save("new.json", self.kernels("list", "--format", "manifest").stdout)
        for sides in (("develop", "HEAD"), (old, new), (old, "HEAD")):
            self.assertEqual(self.as_json("compare", *sides, code=6), ADDED)
        self.assertIn("2^31-1", self.kernels("compare", old, new, code=6).stderr)
        self.assertFalse(any(self.as_json("compare", "HEAD", "develop").values()))

    def test_ignoring_dtypes_excuses_nothing_else(self):
        old = self.save("old.json", {"trim": [key("float")]})
        wider = {"trim": [key("float"), key("double")]}
        new = self.save("new.json", wider)
        self.assertEqual(run_prcheck("kernels", "compare", old, new, cwd="/").returncode, 6)
        self.kernels("compare", old, new, "--ignore-data-type-changes")
        self.save("new.json", {"trim": [*wider["trim"], key("float", library="CUDNN")]})
        self.kernels("compare", old, new, "--ignore-data-type-changes", code=6)

    def test_only_the_latest_review_of_a_named_person_counts(self):
        self.repo.commit("add", {**ADDITIONS,
                                 ".prcheck.yaml": "version: 1\nkernels: {approvers: [author]}\n"})
        for states, login, code in ((["APPROVED"], "keeper", 0), (["APPROVED"], "author", 6),
                                    (["APPROVED", "CHANGES_REQUESTED"], "keeper", 6)):
            self.kernels("compare", "develop", "HEAD", "--approvals",
                         self.reviews(*states, login=login), code=code)

    def test_malformed_input_never_opens_the_gate(self):
        old = self.save("old.json", {"trim": [key("float")]})
        for content in ("", "{", "[]", "{}", '{"a": []}', '{"a": "b"}', '{"a": [1]}',
                        '{"a": ["place[gpu]"]}', '{"a": [], "a": []}',
                        {"a": [key("float", "cpu") + key("float")]}):
            done = self.kernels("compare", old, self.save("new.json", content), code=2)
            self.assertIn("new.json", done.stderr)
        self.repo.commit("add", ADDITIONS)
        for content in ("", "[", '{"message": "Bad credentials"}', "[1]"):
            done = self.kernels("compare", "develop", "HEAD", "--approvals",
                                self.save("reviews.json", content), code=2)
            self.assertIn("reviews.json", done.stderr)
        self.assertIn("absent.json", self.kernels("compare", old, "absent.json", code=2).stderr)


class Mapping(KernelTest):
    def test_both_sides_are_accounted_for(self):
        mapping = self.as_json("map", "--backend", "CPU")
        self.assertEqual([(each["name"], each["infer_meta"], each["wrapper"])
                          for each in mapping["kernels"]],
                         [("fold", "SameInferMeta", "FoldInferMeta"),
                          ("trim", "TrimInferMeta", None)])
        self.assertEqual(mapping["kernels_without_operator"], ["peek", "trim_grad"])
        self.assertEqual([each["kernel"] for each in mapping["operators_without_kernel"]],
                         ["warp_raw"])
        self.assertIn("without an operator: peek\n", self.kernels("map", "--no-grad").stdout)

    def test_template(self):
        template = self.save("row.in", '{"{name}.{dtype}", &{instance}, {infer_meta}, {}},\n')
        self.assertEqual(self.kernels("map", "--template", template).stdout.splitlines(), [
            '{"fold.double", &phi::FoldKernel<double, phi::CPUContext>, FoldInferMeta, {}},',
            '{"trim.float", &phi::TrimKernel<float, phi::CPUContext>, TrimInferMeta, {}},',
            '{"trim.int", &phi::TrimKernel<int, phi::CPUContext>, TrimInferMeta, {}},',
            '{"trim.float", &phi::TrimKernel<float, phi::GPUContext>, TrimInferMeta, {}},',
            '{"trim.bfloat16", &phi::TrimKernel<::phi::dtype::bfloat16, phi::GPUContext>, '
            'TrimInferMeta, {}},'])
        done = self.kernels("map", "--template", self.save("row.in", "{dtypes}"), code=2)
        self.assertIn("did you mean `{dtype}`", done.stderr)


class Gate(KernelTest):
    def gate(self, *arguments):
        return item(self.repo.review("--only", "G1", *arguments), "G1")

    def test_blocks_until_approved(self):
        self.repo.commit("add", ADDITIONS)
        self.assertEqual(self.repo.run("--only", "G1").returncode, 1)
        self.assertEqual(self.gate("--approvals", self.reviews("COMMENTED"))["status"], "FAIL")
        self.assertEqual(self.gate("--approvals", self.reviews("APPROVED"))["status"], "PASS")

    def test_says_whether_big_tensors_are_mentioned(self):
        self.repo.commit("add", ADDITIONS)
        self.assertIn("does not mention big-tensor", self.gate()["findings"][0]["message"])
        self.repo.commit("test\n\nChecked with 2**31 + 8 elements.")
        self.assertIn("mentions big-tensor", self.gate()["findings"][0]["message"])


if __name__ == "__main__":
    unittest.main()
