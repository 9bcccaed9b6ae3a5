# Kernels that are registered by macros. The paddle profile fills these in; see docs/paddle.md.
kernels:
  # The files that may register kernels.
  sources: []
  # Those of them that others include, so that their macros can wrap a form elsewhere.
  headers: ["*.h", "*.hpp", "*.cuh"]
  # Where a review looks for an older registration of a kernel that seems new; empty: all sources.
  library: []
  # By macro: its `arguments` (name, backend, layout, function, and last, dtypes); the `backends`
  # or `dtypes` that it implies; and `legacy: true` if its operators are not in the operator YAML.
  forms: !open {}
  # By back end: its `place` and `library` in a manifest, and its C++ `context`.
  backends: !open {}
  # By layout: its spelling in a manifest.
  layouts: !open {}
  # By dtype: its C++ `type`, which manifests use too, and its `aliases` without namespaces.
  dtypes: !open {}
  # The word for every dtype, what it stands for, and what it adds for some kernel names.
  any_dtype: ALL_DTYPE
  all_dtypes: []
  all_dtypes_by_name: !open {}
  # A manifest entry is for the GPU if its place holds this.
  gpu_place: gpu
  # Logins; one of them must approve a new GPU kernel, back end or dtype.
  approvers: []
  # The YAML lists of operators, and the keys under which an entry gives its name.
  operator_files: []
  operator_keys: [op, backward_op, api, backward_api]
  # Where InferMeta functions are declared.
  infer_meta_sources: []
  # The generated wrapper of an InferMeta function. {Name} is the entry's first kernel, capitalised.
  wrapper_name: "{Name}InferMeta"
  # What --no-grad leaves out.
  gradient_names: ["*_grad*"]
  instruction: >-
    Make sure that the new GPU code handles big tensors, those with more than 2^31-1 elements. Say
    in the description how you tested that and checked the results.
