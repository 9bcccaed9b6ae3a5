// What ATen's schemas say about a C++ call of one of its functions or tensor methods.
#pragma once

#include "engine/model/codebase.h"

typedef enum {
    ATEN_GIVES_OTHER, // no tensor, or it is not known
    ATEN_GIVES_TENSOR,
    ATEN_GIVES_VIEW,
    ATEN_GIVES_TUPLE, // of tensors
} AtenResult;

// The caller makes sure that a method's object is a tensor.
AtenResult aten_call_result(Codebase *codebase, const Node *call);

// Whether an argument of `at::f_out(outputs..., inputs...)` or `at::f_outf(inputs..., outputs...)`
// is an output. An unknown operator is taken to have one.
bool is_aten_output(Codebase *codebase, const Node *argument);
