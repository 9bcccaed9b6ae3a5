items:
  G5:
    title: Returned values in every build
    section: G
    mode: advisory
    checks: [unset_return]
    why: >-
      A local that only an `#if` arm sets is returned with whatever the stack held in every other
      build. The author's own build works, and the compiler often says nothing.
    bad: |
      int device_count() {
        int count;
      #ifdef WITH_CUDA
        cudaGetDeviceCount(&count);
      #endif
        return count;
      }
    good: |
      int device_count() {
        int count = 0;
      #ifdef WITH_CUDA
        cudaGetDeviceCount(&count);
      #endif
        return count;
      }
    messages:
      unset:
        status: WARN
        effect: wrong-output
        text: "`{function}` sets `{name}` only under `{arm}`, so other builds return it uninitialised."
        action: "Give `{name}` an initial value in `{function}`, or add an `#else` that sets it or throws."
      too-many-flags:
        status: WARN
        text: "could not verify: `{function}` has too many lines or build flags to tell if it always sets `{name}`."
        action: "Give `{name}` an initial value in `{function}`."
      partly-shown:
        status: WARN
        text: "could not verify: the lines of `{function}` in the patch set `{name}` only under `{arm}`."
        action: "Run in the repository that the patch applies to."
