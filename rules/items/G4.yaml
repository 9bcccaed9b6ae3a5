items:
  G4:
    title: Existing tests still run
    section: G
    mode: advisory
    checks: [disabled_test]
    code: [test]
    why: >-
      A test that is fenced off, renamed or skipped no longer fails, so the change that broke it
      looks green. A reviewer should see each one and agree to it. New tests are not judged.
    bad: |
      #ifdef WITH_CUDA
      TEST(Schedule, Bind) { expect_bound(plan()); }
      #endif
    good: |
      TEST(Schedule, Bind) { expect_bound(plan()); }
    settings:
      # What defines a test.
      test_macros: [TEST, TEST_F, TEST_P, TYPED_TEST, TYPED_TEST_P, GTEST_TEST]
      test_functions: ["test*"]
      test_classes: ["Test*", "*Test", "*Tests", "*TestCase"]
      # What hides a test from its runner when put before its name.
      gtest_disabling_prefixes: [DISABLED_]
      python_disabling_prefixes: [_, DISABLED_, disabled_, disable_, skip_, no_, not_, "no", x]
      # Decorators that skip, those of them that have no condition, and variables that hold them
      # for a whole class or module.
      skip_marks: [skip, skipif, "skipIf*", "skipUnless*", "skip*If*", "skip_if*", "skip_unless*",
                   "skip_on*", skipXPU, skipMeta]
      unconditional_marks: [skip]
      mark_variables: [pytestmark]
      # Calls that skip the running test, and the functions that run before each test.
      skip_calls: [GTEST_SKIP, skipTest, pytest.skip, importorskip, SkipTest]
      set_up_functions: [setUp, setUpClass, setUpModule, setup_method, setup_class, setup_module]
    messages:
      fenced:
        status: WARN
        text: "the existing test `{test}` is now behind `{by}`, so other builds no longer run it."
        action: "Keep `{test}` in every build, or say in the description why it needs the fence."
      fenced-several:
        status: WARN
        text: "{count} existing tests, from `{test}` on, are now behind `{by}`, so other builds no longer run them."
        action: "Keep them in every build, or say in the description why they need `{by}`."
      skipped:
        status: WARN
        text: "the existing test `{test}` can now be skipped by `{by}`, which hides its failures."
        action: "Mend what makes `{test}` fail, or say in the description why it is skipped."
      skipped-several:
        status: WARN
        text: "{count} existing tests, from `{test}` on, can now be skipped by `{by}`, which hides their failures."
        action: "Mend what makes them fail, or say in the description why `{by}` is needed."
      renamed:
        status: WARN
        text: "the existing test `{test}` is renamed with `{by}`, so its runner leaves it out."
        action: "Give `{test}` its name back, or say in the description why it is disabled."
    evidence:
      still-run: "no existing test of `{file}` is newly fenced, renamed or skipped"
