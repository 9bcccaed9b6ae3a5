# How tests are found, what counts as a good comparison, and what the test frameworks' names mean.
# PyTorch's own vocabulary is in tensors.yaml.
tests:
  # Whether the tree holds the tests of its operators. If not, summaries leave them out.
  cover_operators: false
  # What the runner collects. Helpers may be in any file under `paths.test`.
  files: ["test_*.py", "*_test.py", "*_tests.py"]
  # Tests that cannot be evaluated. An operator that only they name is "could not verify".
  foreign_files: []
  functions: ["test*"]
  classes: ["Test*"]
  base_classes: ["*TestCase", "*TestBase"]
  set_up_methods: [setUpClass, setup_class, setUp, setup_method, setup]
  tear_down_methods: [tearDown, teardown_method]
  module_set_up: [setup_module, setUpModule]
  fixture_file: conftest.py
  ignore_lists: [collect_ignore, collect_ignore_glob]  # in a fixture file
  generation_hook: pytest_generate_tests
  option_hook: pytest_addoption
  # Past this many tests that mention one operator, what is still missing is "could not verify".
  most_for_one_operator: 1000
  # If a change reaches more tests than this, those that it does not edit run each value of their
  # parameters once, rather than their combinations.
  most_run_in_full: 40

  # Device names: those of the back end under review, the usual one first; and the reference.
  devices: [cuda, xpu, npu, musa, mlu, mps, hpu, privateuseone]
  hosts: [cpu]
  # Tensors there have no elements to compare, and run no kernel.
  without_data: [meta]
  # Classes given to these functions get the device as a parameter and as an attribute.
  device_instantiators: [instantiate_device_type_tests]
  device_parameters: [device]
  device_attributes: [device_type]

  # Values for module-level names that are set at run time, such as command-line options.
  assumed: !open {}
  # Never looked for in the tree, even if a folder has that name.
  outside_packages: [torch, numpy, pytest, unittest, math, os, sys, random, itertools, functools, copy]
  # A function outside the test folders is test code too if its text holds one of these.
  signs_of_helpers: [assert_close, assert_allclose, "torch.allclose", "pytest.", "unittest."]

  # A comparison does not count if one of these errors is caught by a handler that only remarks.
  mismatch_errors: [AssertionError, Exception, BaseException]
  remarks: [print, print_exc, warn, warning, info, debug]

  accepts:
    # A float comparison that leaves the tolerances to the library, or is exact.
    default_tolerances: true
    # `assertEqual`, `allclose` and their kin, as well as `assert_close`.
    any_comparison: true
    # A reference that works the result out in another way than by calling the operator.
    any_reference: true

  tolerances:
    # Anything wider gets a warning. A float dtype that is not listed has no baseline.
    baselines: !open
      float32: {rtol: 1e-5, atol: 1e-5}
      bfloat16: {rtol: 1e-2, atol: 1e-2}
      float16: {rtol: 1e-3, atol: 1e-3}
      float64: {rtol: 1e-5, atol: 1e-5}
    # From here on a comparison fails the review.
    absurd: !open
      any: {rtol: 0.5}
      float32: {rtol: 0.1, atol: 1}
    # Judge `1e-4 * reduced_size` by its first factor.
    may_scale: false
    # Let an atol below 1 pass on integers, where it allows no difference.
    fractions_are_exact: false

  # Functions that compare two results. A name starting `self.` is a method of the test's class.
  #   kind        close: the preferred one; similar: also takes tolerances; exact
  #   parameters  in order; the first two are compared
  #   rtol, atol  the defaults; rtol_name and atol_name if those parameters have other names
  #   needs_both  it raises an error when given one tolerance alone
  #   predicate   it only counts once its result is asserted
  comparisons: !open
    assert_close:
      names: [torch.testing.assert_close, torch.testing._comparison.assert_close]
      kind: close
      parameters: [actual, expected]
      needs_both: true
    assert_allclose:
      names: [torch.testing.assert_allclose]
      kind: similar
      parameters: [actual, expected, rtol, atol]
      needs_both: true
    assertEqual:
      names: [self.assertEqual, cls.assertEqual]
      kind: similar
      parameters: [x, y]
      needs_both: true
    assertAlmostEqual:
      names: [self.assertAlmostEqual]
      kind: similar
      parameters: [first, second]
      atol_name: delta
    allclose:
      names: [torch.allclose, torch.isclose, allclose, isclose, numpy.allclose, numpy.isclose]
      kind: similar
      parameters: [input, other, rtol, atol]
      rtol: 1e-5
      atol: 1e-8
      predicate: true
    math_isclose:
      names: [math.isclose]
      kind: similar
      parameters: [a, b]
      rtol_name: rel_tol
      atol_name: abs_tol
      rtol: 1e-9
      atol: 0
      predicate: true
    numpy_allclose:
      names: [numpy.testing.assert_allclose]
      kind: similar
      parameters: [actual, desired, rtol, atol]
      rtol: 1e-7
      atol: 0
    equal:
      names: [torch.equal, equal, numpy.array_equal]
      kind: exact
      parameters: [input, other]
      predicate: true
    assert_equal:
      names: [numpy.testing.assert_equal, numpy.testing.assert_array_equal, self.assertListEqual,
              self.assertSequenceEqual]
      kind: exact
      parameters: [actual, desired]

  # What functions from outside the tree do, by qualified name. The first list that has it decides.
  library:
    # Marks
    parametrize: [pytest.mark.parametrize, "*.common_utils.parametrize", self.parametrize, parametrize]
    expand: [parameterized.parameterized.expand, parameterized.expand]
    row: [pytest.param, "*.common_utils.subtest"]
    dtypes: ["*.common_device_type.dtypes", dtypes]
    device_dtypes: ["*.dtypesIfPRIVATEUSE1", "*.dtypesIfCUDA", "*.dtypesIfXPU"]
    tolerances: ["*.toleranceOverride", "*.precisionOverride"]
    drawn_rows: [hypothesis.given]
    opinfo: ["*.common_device_type.ops"]
    fixture: [pytest.fixture]
    use_fixtures: [pytest.mark.usefixtures]
    fixture_value: [self.getfixturevalue]
    option: [self.config.getoption, self.getoption]
    skip_mark: [pytest.mark.skip, unittest.skip, unittest.case.skip, "*.common_device_type.onlyCPU"]
    skip_if: [pytest.mark.skipif, unittest.skipIf]
    skip_unless: [unittest.skipUnless]
    expected_failure: [pytest.mark.xfail, unittest.expectedFailure]
    # Ending a test, and assertions
    skip_now: [pytest.skip, pytest.xfail, self.skipTest, unittest.SkipTest, unittest.case.SkipTest]
    fail_now: [pytest.fail, self.fail]
    expect_error: [pytest.raises, "self.assertRaises*"]
    suppress: [contextlib.suppress]
    approximate: [pytest.approx]
    default_tolerances: [torch.testing._comparison.default_tolerances]
    assert_true: [self.assertTrue, self.assert_, torch._assert]
    assert_less: [self.assertLess, self.assertLessEqual]
    # Devices and modes
    device: [torch.device]
    # Names, or functions, that give the device under review.
    device_value: [torch.accelerator.current_accelerator, torch.cuda.current_device,
                   torch.xpu.current_device, torch._C._get_privateuse1_backend_name,
                   self.get_primary_device]
    # If any is listed, the back end serves a call only inside such a `with`, or after a switch.
    device_scope: []
    device_switch: []
    default_device: [torch.set_default_device]
    default_dtype: [torch.set_default_dtype]
    autocast: ["*.autocast", autocast]
    no_gradient: [torch.no_grad, torch.inference_mode]
    with_gradient: [torch.enable_grad, torch.set_grad_enabled]
    seed: [torch.manual_seed, torch.random.manual_seed, numpy.random.seed]
    # What these make has the functions of their module as its methods.
    generator: [numpy.random.default_rng, numpy.random.RandomState]
    backward: [torch.autograd.backward]
    gradient: [torch.autograd.grad]
    # Functions that hand back an argument, one of its items, or a copy
    first_argument: [torch.compile, torch.jit.script, torch.jit.trace, torch.Size, tqdm.tqdm,
                     torch.autograd.Variable, collections.OrderedDict, torch.nn.ModuleList,
                     torch.nn.ModuleDict,
                     hypothesis.strategies.sampled_from, torch.vmap, torch.func.vmap]
    parameter: [torch.nn.Parameter, torch.nn.parameter.Parameter]
    second_argument: [os.getenv, os.environ.get]
    any_item: [random.choice]
    copy: [copy.copy, copy.deepcopy]
    extremes: ["hypothesis.strategies.integers", "hypothesis.strategies.floats",
               "hypothesis.strategies.booleans"]
    # The standard library
    partial: [functools.partial]
    method_caller: [operator.methodcaller]
    product: [itertools.product]
    chain: [itertools.chain, itertools.chain.from_iterable]
    wraps: [functools.wraps]
    property: [functools.cached_property]
    # Which body runs is decided elsewhere, so calls of what these decorate are not followed.
    overloaded: [functools.singledispatch, functools.singledispatchmethod]
    reduce: [functools.reduce]
    combinations: [itertools.combinations, itertools.permutations, itertools.combinations_with_replacement]
    default_dict: [collections.defaultdict]
    map_leaves: ["torch.utils.*pytree.tree_map", "torch.utils.*pytree.tree_map_only"]
    field: [dataclasses.field]
    record_fields: [dataclasses.asdict, self._asdict]
    record_copy: [dataclasses.replace, self._replace]
    enumeration: [enum.Enum, enum.IntEnum, enum.StrEnum]
    is_tensor: [torch.is_tensor]
    some_number: [random.random, random.randint, random.randrange, random.uniform, random.gauss,
                  "math.log*", math.exp, math.gcd, triton.next_power_of_2]
    record: [types.SimpleNamespace, argparse.Namespace, "*.common_device_type.tol"]
    record_type: [collections.namedtuple]
    number_limits: [torch.finfo, numpy.finfo]
    index_maker: [numpy.s_, numpy.index_exp]
    infinity: [math.inf, numpy.inf, torch.inf]
    square_root: [math.sqrt, numpy.sqrt]
    multiply_all: [math.prod, numpy.prod]
    # Modules
    sequential: [torch.nn.Sequential]
    register_member: [self.register_buffer, self.register_parameter, self.add_module]
    apply: [self.apply]
    same_object: [self.to, self.eval, self.train, self.cpu, self.cuda, self.xpu, self.npu, self.musa,
                  self.sipu, self.float, self.half, self.bfloat16, self.double, self.requires_grad_]
    # These neither run an operator nor compare results, whatever they are given.
    harmless: ["pytest.mark.*", pytest.warns, pytest.importorskip, "logging.*", "warnings.*", "os.*",
               "time.*", "gc.*", "random.*", "math.*", "sys.*", "re.*", "packaging.*", "functools.*",
               "contextlib.*", "dataclasses.*", "typing.*", "unittest.mock.*", "pprint.*",
               "importlib.*", "inspect.*", "platform.*", torch.nn.attention.sdpa_kernel, "torch._dynamo.reset",
               "*Error",
               Exception, self.subTest, self.setUp, self.setUpClass, self.__init__,
               self.zero_grad, self.save_for_backward, self.load_state_dict, self.state_dict,
               self.assertFalse, "self.assertIs*", "self.assertNot*", self.assertIn,
               "self.assertGreater*", self.assertTupleEqual, "self.assertWarns*", self.assertRegex,
               torch.Generator, torch.iinfo, "torch.backends.*", "torch.profiler.*",
               "torch.*.synchronize", "torch.*.is_available", "torch.*.manual_seed*",
               "torch.*.empty_cache", "torch.*.device_count",
               "torch.testing._internal.*.skip*", "torch.testing._internal.*.only*"]
    layer: ["torch.nn.A*", "torch.nn.B*", "torch.nn.C*", "torch.nn.D*", "torch.nn.E*", "torch.nn.F*",
            "torch.nn.G*", "torch.nn.H*", "torch.nn.I*", "torch.nn.K*", "torch.nn.L*", "torch.nn.M*",
            "torch.nn.N*", "torch.nn.P*", "torch.nn.R*", "torch.nn.S*", "torch.nn.T*", "torch.nn.U*",
            "torch.nn.Z*"]
    host_function: ["numpy.*", "scipy.*"]
    tensor_function: ["torch.*", "operator.*"]

  # Why something could not be verified. Each follows the code in question.
  obstacles:
    budget: takes more steps than limits.evaluator_steps allows
    depth: nests calls too deeply to be followed
    syntax: could not be parsed
    raise: ends the test on the path that was followed
    language: names it, but is not Python, so it was not followed
    call: is not defined in this tree, so it was not followed
    place: gets inputs whose device is not known
    device: is given the device, and what comes of that was not followed
    reference: compares with a value whose origin is not known
    tolerance: gets tolerances that could not be worked out
    dtype: gets tensors whose dtype could not be worked out
    shape: gets tensors whose sizes or strides could not be worked out
    indirect: may or may not lead to the operator
    generated: makes tests at import time
    file: could not be read
    test_count: is one of more tests than tests.most_for_one_operator allows

  shape_kinds:
    uneven: non-power-of-two
    single_line: single row or column
    higher_rank: higher rank
