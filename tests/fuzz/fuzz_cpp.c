// C++ source, or a fixture that holds some, through the front end, every check and a report.
#include "tests/fuzz/support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena *arena = arena_new();
    fuzz_review_fixture(arena, (Str){(const char *)data, size},
                        S("torch_sipu/csrc/aten/native/sipu/Input.su"), NULL, NULL);
    arena_free(arena);
    return 0;
}
