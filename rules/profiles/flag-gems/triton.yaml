items:
  A4:
    settings:
      wrappers_need_contiguous: true
