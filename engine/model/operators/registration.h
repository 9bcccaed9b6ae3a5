// One binding of a schema to a function, however the project writes it.
#pragma once

#include "engine/model/operators/layout.h"
#include "engine/model/operators/schema.h"

typedef enum {
    REGISTERED_IN_PYTHON,
    REGISTERED_IN_LIST,    // an entry of a YAML file
    REGISTERED_IN_LIBRARY, // `m.impl(...)` in C++, or a macro for it
    REGISTERED_AS_STUB,    // `schema` is the name of a dispatch stub, `key` that of the macro
} RegistrationForm;

typedef enum {
    PURPOSE_KERNEL,      // under a key of the device, or one that could not be resolved
    PURPOSE_OTHER_KEY,   // Meta, sparse, autocast: fine, but not the device's kernel
    PURPOSE_WRONG_KEY,   //
    PURPOSE_FALLBACK,    // sends the operator to the CPU
    PURPOSE_DECLARATION, // only gives the schema
} RegistrationPurpose;

typedef struct {
    Str schema;  // as registered: `add.out`; empty if it is computed in a way that is not followed
    Str key;     // the dispatch key; empty if it could not be resolved
    Str backend; // the name of the back end in the rules: `Triton`, `C++`
    Str path;
    uint32_t line;
    const Node *node; // NULL in a YAML file
    Site function;    // what is registered, once registration_units has found it
    bool is_autograd;

    RegistrationForm form;
    RegistrationPurpose purpose;
    Str family;
    Str library;            // the namespace: `aten`; empty for a YAML entry
    bool owns_library;      // this project declares every operator of that namespace
    const Schema *declared; // the signature that it gives itself, or NULL
    Site callable;          // the expression that names the function; no node in a YAML file
    Site wrapped;           // what the variable `f` holds if that expression is `wrap(f)`
    Str function_name;      // as written, unqualified; empty if none is named
    Str section;            // of the YAML file
    uint64_t options_hash;  // of the rest of a YAML entry
    const Backend *python;  // its back end, if that is written in Python
    NodeVec route;          // the calls that lead to it, outermost first
    bool is_overriding;     // it is made inside one of the back end's `overriding_functions`
    bool passes_key_set;    // the function gets the dispatch keys before its arguments
    bool is_native;         // it reuses PyTorch's own kernel
    bool is_yielding;       // it is made only if the operator has no kernel yet
} Registration;

typedef VEC(Registration *) RegistrationVec;

// Copies `draft` and fills in what follows from its name, which may be a whole signature and may
// start with a namespace.
Registration *registration_new(Codebase *codebase, Registration draft, Str name);

// Sets the key, and with it the purpose.
void registration_set_key(Codebase *codebase, Registration *registration, Str key);

// Under a key of the device, also a mistaken one.
bool registration_is_for_device(const Registration *registration);
bool registration_is_in_aten_library(Codebase *codebase, const Registration *registration);

// The readers, one for each form.
RegistrationVec read_python_registrations(Codebase *codebase, const Backend *backend);
RegistrationVec read_list_registrations(Codebase *codebase, Str path);
RegistrationVec read_cpp_registrations(Codebase *codebase, Str path);
