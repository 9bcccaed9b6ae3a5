// Whether a function can take the call that the dispatcher makes for a schema.
#pragma once

#include "engine/model/integration/python_callable.h"

typedef enum {
    SIGNATURE_FITS,
    SIGNATURE_LACKS_POSITION, // `argument` arrives by position, and no parameter is left for it
    SIGNATURE_LACKS_KEYWORD,  // `argument` arrives by a name that no free parameter has
    SIGNATURE_LACKS_DEFAULT,  // `parameter` is required, and `argument` is left out at its default
    SIGNATURE_EXTRA,          // `parameter` is required, and nothing arrives for it
    SIGNATURE_ORDER,          // `parameter` is named after `argument`, at another position
    SIGNATURE_OTHER_DEFAULT,  // the call works, but a left-out `argument` gets another value
    SIGNATURE_COUNT,          // C++: the numbers of parameters differ
    SIGNATURE_KIND,           // C++: `parameter` cannot hold `argument`
    SIGNATURE_NO_RESULT,      // C++: it returns nothing, and the schema does
    SIGNATURE_FAULT_COUNT,
} SignatureFault;

typedef struct {
    SignatureFault fault;
    const SchemaArgument *argument;
    const Node *parameter;
    SchemaArgumentVec arguments; // all that the function is given
} SignatureFit;

typedef VEC(SignatureFit) SignatureFitVec;

// The gravest first. `python_signature_fit` gives only that one.
SignatureFitVec python_signature_faults(Arena *arena, const PythonCallable *callable,
                                        const Schema *schema);
SignatureFit python_signature_fit(Arena *arena, const PythonCallable *callable,
                                  const Schema *schema);
SignatureFit cpp_signature_fit(Codebase *codebase, const Node *function, const Schema *schema);

// A call around the registered function that may give it another signature; or NULL.
const Node *cpp_adapter(Codebase *codebase, const Registration *registration);

// A parameter that is a macro or a pack or stands under an #if, so that their number is unknown; or
// NULL.
const Node *cpp_hidden_parameter(const Node *function);

// The functions that a C++ registration may mean: overloads share a name.
SiteVec cpp_kernels_of(Codebase *codebase, Registration *registration);
