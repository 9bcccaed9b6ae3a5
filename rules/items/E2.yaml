items:
  E2:
    title: Debug artifacts removed
    section: E
    mode: advisory
    checks: [debug_output, commented_out_code, private_path]
    code: [product, test, example, build]
    why: >-
      A forgotten print floods every user's output and slows a kernel, a breakpoint hangs the CI, a
      private path works on one machine only, and commented-out code rots. Logging calls are fine, and
      so is printing in examples, tools, benchmarks and functions that are named for it.
    bad: |
      print("here", x.shape)
      # y = x.float()
      # y = y.exp()
    good: |
      logger.debug("softplus %s", x.shape)
    settings:
      # Calls that print. Python names are written with their imports resolved.
      prints: [print, builtins.print, pprint, pprint.pprint, pprint.pp, triton.language.device_print,
               triton.language.static_print, tl.device_print, tl.static_print, printf, "std::printf",
               puts, "std::puts", "std::print", "std::println", "fmt::print", "fmt::println",
               sys.stdout.write, sys.stderr.write]
      # Calls that print if their first argument is a console.
      prints_to_first_argument: [fprintf, "std::fprintf"]
      prints_to_second_argument: [fputs, "std::fputs"]
      # The streams that reach the user. Writing to any other is no debug print.
      consoles: [stdout, stderr, cout, cerr, clog, "std::cout", "std::cerr", "std::clog", sys.stdout,
                 sys.stderr, "std::wcout", "std::wcerr"]
      # The kinds of file whose job it may be to print.
      may_print: !choice/product/test/example/build [example, build]
      # And these files, whatever their kind.
      printing_paths: [tools/, /ci/, benchmarks/, "*benchmark*", "bench_*", "*_bench.*", __main__.py]
      # A function, class or macro with one of these words in its name may print.
      printing_words: ["print*", pprint, "dump*", show, display, "report*", usage, help, describe,
                       summary, summarize, summarise, logger, logging]
      # So may one with such a name.
      printing_functions: [log, LOG, "*_LOG", "LOG_*", "operator<<", "warn*", main, "main_*",
                           "*_main", "*bench*", verbose, version]
      # So may code under an `if` or `#if` whose condition has one of these words.
      guard_words: [verbose, verbosity, debug, ndebug, "print*", log, logging, trace, quiet, "warn*",
                    main, disp, "dump*", "profil*"]
      # Whether a print may report a failure: in a handler, before an exit, or by its words.
      failures_may_print: true
      exits: [exit, abort, "std::exit", "std::abort", "std::terminate", _exit, sys.exit, __trap]
      failure_words: [error, errors, "fail*", "warn*", cannot, unsupported, invalid, "skip*",
                      deprecated, unable, please, must, not]
      # Calls that enter a debugger, and the modules that are imported for nothing else.
      debuggers: [breakpoint, set_trace, "*.set_trace", "pdb.*", "ipdb.*", "pudb.*", IPython.embed,
                  torch.distributed.breakpoint]
      debugger_modules: [pdb, ipdb, pudb]
      # A folder that only one person's machine has.
      private_path: !regex >-
        (?x) (?<![\w./~}>)*-]) (?: (?:/(?:mnt|nfs|data)\d*)? /(?:home|Users|scratch) / (?!runner/) \w | /root/\w
        | [A-Z]: [\\/]+ Users [\\/]+ \w ) [^\s"':;,)]*
      # Searched for such paths besides C++ and Python.
      scripts: ["*.sh", "*.bash", "*.cmake", CMakeLists.txt, "!/.*", "!docker/"]
      commented_code:
        # A block is reported from this many lines of code.
        least_lines: 2
        # A line that matches is prose, a list item or a tool's directive, whatever else it resembles.
        never_code: !regex >-
          (?x) ^(?: [-*] \s | \d+[.)] \s | >>> | [-=*/~]{3}
          | (?: TODO|FIXME|NOTE|Note|XXX|NOLINT\w*|noqa|pylint|pyre|mypy|fmt|isort|type|Owner\(s\) ) (?!\w) (?!\s*=) )
          | [a-z)] \. $ | ` | [\x80-\xff] | https?:// | (?<!\[) (?<!,\ ) \.\.\.
        # Prose that matches introduces an example or an explanation, so the rest is not dead code.
        introduction: !regex >-
          (?xi) \b(?: examples? | e\.g | usage | equivalent | such\ as | looks?\ like | pseudo\w*
          | formulas? | equations? | i\.e ) \b | ^///\ script$ | \b(?!else|try|finally|default|public|private)\w+ \s* : $
        # But not if it only says why the code is switched off.
        postponed: !regex '(?i)\b(todo|fixme|old|previous|disabled?|debug\w*|temporar\w+|was|before|original)\b'
    messages:
      print:
        status: WARN
        text: "a `{name}` is added to `{function}`."
        action: "Delete the `{name}` at `{place}`, or use the logger."
      print-outside-function:
        status: WARN
        text: "a `{name}` is added outside any function."
        action: "Delete the `{name}` at `{place}`, or use the logger."
      debugger:
        status: WARN
        text: "`{name}` is left from a debugging session, and can stop a run to wait for input."
        action: "Delete `{name}` at `{place}`."
      commented-code:
        status: WARN
        text: "{count} lines of code are commented out."
        action: "Delete the commented-out code at `{place}`; the history keeps it."
      private-path:
        status: WARN
        text: "`{path}` is a hard-coded home or scratch path, which other machines lack."
        action: "At `{place}`, take the path from an argument, the environment or a temporary folder."
