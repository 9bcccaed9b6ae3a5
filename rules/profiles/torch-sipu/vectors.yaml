vectors:
  types+: [VectorizedM1, VectorizedM2, VectorizedM4, VectorizedM8, Tiled, TiledM1, TiledM2]

items:
  A5:
    settings:
      paired_lambdas+: ["*sipu_kernel*", binary_kernel_reduce_vec_sipu]
    messages:
      # Lengths come straight from tensors here, so nothing makes them divide.
      overrun: {status: FAIL, effect: wrong-output}
