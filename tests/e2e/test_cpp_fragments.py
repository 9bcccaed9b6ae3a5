"""C++ items on a patch with no repository, where only the lines of the hunks are known."""
import tempfile
import unittest

from harness import item, review_json

FENCE = """\
--- a/test/plan_test.cc
+++ b/test/plan_test.cc
@@ -20,6 +20,7 @@
   EXPECT_EQ(plan.size(), 3);
 }
\x20
+#ifdef WITH_GPU
 TEST(Plan, Binds) {
   Plan plan;
 #ifdef WITH_ROCM
@@ -60,6 +61,7 @@
   plan.bind(0);
   EXPECT_TRUE(plan.is_bound());
 }
+#endif
\x20
 TEST(Plan, Splits) {
   Plan plan;
"""

UNSET = """\
--- a/src/limits.cc
+++ b/src/limits.cc
@@ -40,5 +40,13 @@
   return threads;
 }
\x20
+int max_blocks() {
+  int blocks;
+#ifdef WITH_GPU
+  query_blocks(&blocks);
+#endif
+  return blocks;
+}
+
 int max_memory() {
   int bytes = 0;
@@ -90,4 +98,6 @@
   const int limit = max_blocks();
   int used = 0;
+  auto fits = [&](int more) { return used + more < limit; };
+  CHECK(fits(1));
   if (used > 0) {
     flush(used,
"""


CUT_FUNCTION = """\
--- a/src/pool.cc
+++ b/src/pool.cc
@@ -10,2 +10,3 @@
 void run_all(int count) {
+  const int half = count / 2;
   prepare();
@@ -30,3 +31,4 @@
   start();
+  workers.emplace_back([&] { work(half); });
   finish();
 }
"""


class FragmentTest(unittest.TestCase):
    def review(self, patch):
        with tempfile.TemporaryDirectory() as folder:
            return review_json("--patch", "-", "--profile", "generic", "--only", "D7,G4,G5",
                               cwd=folder, stdin=patch)

    def lines(self, report, item_id):
        return [finding["line"] for finding in item(report, item_id)["findings"]]

    def test_an_unseen_endif_fences_no_later_test(self):
        findings = item(self.review(FENCE), "G4")["findings"]
        self.assertEqual([finding["line"] for finding in findings], [23])
        self.assertIn("test `Plan.Binds` is", findings[0]["message"])

    def test_functions_and_lambdas_are_judged_between_cut_ones(self):
        report = self.review(UNSET)
        self.assertEqual(self.lines(report, "G5"), [48])
        self.assertEqual(item(report, "D7")["status"], "PASS")

    def test_a_holder_that_may_be_an_unseen_local_is_not_a_failure(self):
        result = item(self.review(CUT_FUNCTION), "D7")
        self.assertEqual(result["status"], "WARN")
        self.assertTrue(result["findings"][0]["message"].startswith("could not verify"))
