items:
  D6:
    title: Parameter passing
    section: D
    mode: advisory
    checks: [heavy_parameter]
    why: >-
      A string or container that is taken by value is copied on every call, and a tensor costs an
      atomic count. Take it by const reference, unless the function moves from it or modifies it. The
      heavy types are under `cpp.types`.
    bad: |
      int64_t rank_of(at::Tensor input) { return input.dim(); }
    good: |
      int64_t rank_of(const at::Tensor& input) { return input.dim(); }
    settings:
      # A comment above the function explains a parameter if it uses one of these stems.
      explained_by: [copy, copies, copied, by value, by-value, owner, owns, owning, owned, sink,
                     snapshot, lifetime, outlive, alive, refcount, reference count, dangl, 拷贝, 复制,
                     所有权, 值传递, 按值, 生命周期]
      # Types that count here although they are only views.
      also_heavy: []
      # Types, as they are written, that the project's own conventions pass by value.
      by_value_by_convention: !regex ''
      # Before it changes a signature that other files can see, a fix searches the tree for other
      # declarations. In a tree with more C++ files than this, no such fix is offered.
      files_searched_for_fix: 500
    messages:
      by-value:
        text: "`{name}` is taken by value and only read, so each call copies a `{type}`."
        action: "Take `{name}` as `const {type}&`, or say in a comment why it is copied."
      unnamed-by-value:
        text: "an unused `{type}` is taken by value, so each call copies it."
        action: "Take it as `const {type}&`."
      too-many-parameters:
        text: "could not verify: `{function}` has more parameters than C++ compilers must support."
        action: "Review the parameters of `{function}` by hand."
