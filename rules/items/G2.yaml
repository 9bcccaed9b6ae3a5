items:
  G2:
    title: 64-bit counts and indices
    section: G
    mode: advisory
    checks: [narrow_index]
    why: >-
      A tensor can have more than 2^31-1 elements. A count or a global thread index that is kept in
      32 bits then wraps, and the kernel skips elements or writes out of bounds without an error.
    bad: |
      int n = x.numel();
      int i = blockIdx.x * blockDim.x + threadIdx.x;
    good: |
      int64_t n = x.numel();
      int64_t i = static_cast<int64_t>(blockIdx.x) * blockDim.x + threadIdx.x;
    settings:
      # Files whose host code counts as GPU code too.
      gpu_paths: ["*.cu", "*.cuh", "*.cu.h", "*.cu.cc", "*.kps", "*.hip", "*.mu", "*.muh", "*.su",
                  "*.suh", gpu/, gpudnn/, cuda/, sycl/]
      narrow_types: [int, signed, unsigned, signed int, unsigned int, uint, int32_t, uint32_t, int32,
                     uint32]
      # Calls that count a tensor's elements, and calls that give a global thread index.
      element_counts: [numel, phi::product, common::product, framework::product, multiply_integers]
      global_indices: [get_global_id, get_global_linear_id]
      # The parts of a global thread index. The y and z axes are too short to overflow.
      block_indices: [blockIdx.x, hipBlockIdx_x, BLOCK_ID_X]
      block_sizes: [blockDim.x, hipBlockDim_x, BLOCK_NUM_X]
      thread_indices: [threadIdx.x, hipThreadIdx_x, THREAD_ID_X]
      # `M(i, n) { ... }` with an `int` index, unless a third argument names the type.
      grid_loops: [CUDA_KERNEL_LOOP, CUDA_KERNEL_LOOP_TYPE, CUDA_1D_KERNEL_LOOP]
      # Tensors with such a name hold a few numbers about another tensor.
      small_tensors: !regex '(?i)shape|axes|axis|dims|sizes|starts|ends|strides|paddings|perm$|sections|repeat_times|offsets|_count$|_num$'
      # A function that uses one of these, or `numeric_limits<int>::max`, or is called by one that
      # does, has chosen 32 bits knowingly.
      guards: [INT_MAX, INT32_MAX, UINT_MAX, UINT32_MAX, "*32BitIndex*", "*32bit_index*", "*_INT_MAX"]
      # A comment that uses one of these words explains the choice.
      explained_by: [32-bit, 32 bit, int32, overflow, at most, bounded, fits, never exceed]
      explanation_always_asks: true
    messages:
      element-count:
        status: WARN
        text: "`{name}` keeps an element count as `{type}`, which overflows on a tensor of more than 2^31-1 elements."
        action: "Make `{name}` an `int64_t`, or check that the count fits."
      thread-index:
        status: WARN
        text: "`{name}` keeps a global thread index as `{type}`, which wraps on a big tensor."
        action: "Make `{name}` an `int64_t`, and widen the block index before multiplying."
      grid-loop:
        status: WARN
        text: "`{macro}` keeps the global index `{name}` in 32 bits, which wraps on a big tensor."
        action: "Use the form of `{macro}` that takes an index type, with `int64_t`."
