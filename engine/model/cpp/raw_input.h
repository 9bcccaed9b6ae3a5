// Whether a C++ tensor may still have the strides that the operator's caller gave it.
#pragma once

#include "engine/model/codebase.h"

// The parameter that `tensor` is, or is a view or element of, if nothing made it contiguous,
// checked that it is, or asked for its strides: neither its function nor those that call it.
// Otherwise NULL. `words` holds the vocabulary, and `codebase` is a side of `revisions`.
const Node *raw_input_parameter(const Revisions *revisions, Codebase *codebase, const Yaml *words,
                                Site tensor);

// Whether the base took a pointer from this parameter of the head just as unchecked, and it only
// passed for an output there because the pointer was a writable one.
bool raw_input_passed_for_output(const Revisions *revisions, const Yaml *words, Site parameter);

// Whether the pointer that `call` gives is used to read elements. One that is only compared,
// written through, tested for alignment or read at its start does not depend on the layout.
bool pointer_spans_elements(Codebase *codebase, const Yaml *words, const Node *call);
