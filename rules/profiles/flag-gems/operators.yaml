operators:
  # Each vendor's device has a key of its own, which is chosen at run time.
  keys: [CUDA, PrivateUse1]
  autograd_keys: [AutogradCUDA, AutogradPrivateUse1]
  other_keys+: [CPU, "Composite*"]
  shared+: [/src/*/utils/, /src/*/runtime/, /src/*/__libentry__.py, /src/*/libentry.py]

  python:
    # Vendors' versions under runtime/backend replace these by name and register nothing.
    backends:
      - name: Triton
        registries: [/src/*gems/__init__.py, "/src/*gems/*enable*.py"]
        # Until May 2024 the operators lay directly in the package.
        kernels: [/src/*gems/ops/, "/src/*gems/*.py", "!/src/*gems/__*.py", "!/src/*gems/config.py",
                  "!/src/*gems/testing.py", /src/*gems/utils/]
        exports: [/src/*gems/ops/__init__.py]
        # It skips at run time what the C++ layer has registered.
        overriding_functions: [enable]
        registration_line: '("{schema}", {function}),'
        must_register: aten
        tables: true
      - name: fused Triton
        kernels: [/src/*gems/fused/]
        exports: [/src/*gems/fused/__init__.py]
        must_register: none
    autograd_marks: [Autograd.enable]

  cpp:
    sources: [/lib/, /include/, /src/*gems/csrc/]

items:
  # An overload that it leaves out still runs, with PyTorch's own kernel.
  B1: {messages: {output-not-registered: {status: WARN}}}
  # Its operators have gradients, so an autograd key is no sign of a special purpose.
  B5: {settings: {autograd_is_exempt: false}}
