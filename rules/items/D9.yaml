items:
  D9:
    title: Unnecessary tensor copies
    section: D
    mode: advisory
    checks: [needless_tensor_copy, contiguous_twice, contiguous_and_clone, unfollowed_function]
    why: >-
      `Tensor a = b;` costs an atomic count and `clone()` a full copy, which code that only reads does
      not need. `.contiguous().clone()` copies a strided tensor twice.
    bad: |
      at::Tensor scratch = self.contiguous().clone();
    good: |
      at::Tensor scratch = self.clone(at::MemoryFormat::Contiguous);
    settings:
      # Whether `.contiguous()` beside `.clone()` is reported in Python too.
      judge_python: false
      # The one call that does the work of both.
      cpp_clone: "clone(at::MemoryFormat::Contiguous)"
      python_clone: "clone(memory_format=torch.contiguous_format)"
    messages:
      handle-copied:
        text: "`{name}` copies the handle of `{source}`, but is never reassigned or modified, so a reference would do."
        action: "Declare `{name}` as a const reference, or use `{source}` itself."
      clone-only-read:
        text: "the clone of `{source}` is never written to, so its data is copied for nothing."
        action: "Read `{source}` itself, unless the copy is there for its layout."
      already-contiguous:
        text: "`.contiguous()` is redundant: `{value}` was made contiguous on line {line}."
        action: "Drop the `.contiguous()` after `{value}`."
      copied-twice:
        text: "`.{first}()` followed by `.{second}()` can copy the data twice."
        action: "Write `.{clone}` for both."
