vectors:
  markers+: [Tiled, sipu_kernel, _vec_sipu]
  types+: [VectorizedM1, VectorizedM2, VectorizedM4, VectorizedM8, Tiled, TiledM1, TiledM2]
  headers+: ["*.suh"]
  callers+: ["*.su", "*.suh"]
  entries:
    scalar: [sipu_kernel, "*sipu_kernel_with_scalars", binary_kernel_reduce_sipu]
    vector: [sipu_kernel_vec, "*sipu_kernel*_rvv", "*sipu_kernel*_vec"]
    widest: ["*sipu_kernel*_tile", "*sipu_kernel*_unified"]
    reduction: [binary_kernel_reduce_vec_sipu]

items:
  A5:
    settings:
      paired_lambdas+: ["*sipu_kernel*", binary_kernel_reduce_vec_sipu]
    messages:
      # Lengths come straight from tensors here, so nothing makes them divide.
      overrun: {status: FAIL, effect: wrong-output}
  D5a:
    mode: blocking
    paths: ["*.su", "*.suh"]
    messages:
      scalar-entry:
        action: >-
          Give `{kernel}` the cascade `sipu_kernel_tile`, `sipu_kernel_vec`, `{entry}`, or use
          `sipu_kernel_unified`.
      lacks-widest:
        text: "`{kernel}` has an RVV path but no Tile path, although it runs for {dtypes}."
        action: "Put a Tile path ahead of `{entry}` at `{place}`, or use `sipu_kernel_unified`."
