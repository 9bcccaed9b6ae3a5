# Any C++, CUDA or Triton repository.
detect: []

# A project that never agreed to the checklist's numerical conventions hears of them, but is not
# blocked by them.
items:
  A3: {mode: advisory}
  A4:
    messages:
      half-chain: {status: WARN}
      no-empty-guard: {minor: true}
