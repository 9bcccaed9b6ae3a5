// Which definitions are the ways into an operator, registered or not.
#pragma once

#include "engine/model/operators/registry.h"
#include "engine/model/operators/unit.h"

// The operators that are entered through this definition; none for a kernel or helper. Cached.
StrVec unit_operators(Codebase *codebase, const Unit *unit);

// The entries of one operator.
UnitVec operator_entry_units(Codebase *codebase, Str name);

// The definitions that a registration names: several for C++ overloads or a wrapped function.
// Also sets its `function`.
UnitVec registration_units(Codebase *codebase, Registration *registration);

// The registrations and stubs that name a definition. Cached.
RegistrationVec unit_registrations(Codebase *codebase, const Unit *unit);

// Whether a registration is made inside it.
bool unit_registers(Codebase *codebase, const Unit *unit);

// The ATen overloads that a function is named after: `cos_`, `cos_out`, `cos.out`'s `cos_out_gpu`.
typedef struct {
    Str family; // empty if there are none
    bool is_in_place;
    bool is_out;
} NamedForm;

NamedForm form_named(Codebase *codebase, Str function_name);

// The two halves of the above.
StrVec python_unit_operators(Codebase *codebase, const Unit *unit);
StrVec python_files_of_operator(Codebase *codebase, Str name);
UnitVec python_registration_units(Codebase *codebase, const Registration *registration);
RegistrationVec python_unit_registrations(Codebase *codebase, const Unit *unit);
StrVec cpp_unit_operators(Codebase *codebase, const Unit *unit);
UnitVec cpp_entry_candidates(Codebase *codebase, Str name);
UnitVec cpp_registration_units(Codebase *codebase, const Registration *registration);
RegistrationVec cpp_unit_registrations(Codebase *codebase, const Unit *unit);

// `name`, and what the registries, the export files and the module at `path` rename it to.
StrVec python_aliases(Codebase *codebase, Str path, Str name);

// The function of that name in the back end's modules, whatever exports it; NULL if there is none.
// With a link missing, it is still what the author meant.
const Unit *python_function_named(Codebase *codebase, const Backend *backend, Str name);

// Whether it carries one of the decorators that a list in `operators.python` names.
bool python_is_decorated(Codebase *codebase, const Node *function, const char *setting_path);

// The definitions of a C++ name in all sources. Parses only files that seem to hold one.
UnitVec cpp_definitions(Codebase *codebase, Str name);

// Whether a macro of the sources could paste this name together.
bool cpp_name_may_be_pasted(Codebase *codebase, Str name);

// `softmax_out` for `softmax_out_gpu` or `gpu_softmax_out`.
Str cpp_without_device_words(Codebase *codebase, Str name);

// Whether it is written with one of the `structured_macros`.
bool cpp_is_structured_kernel(Codebase *codebase, const Node *function);

// The operators that a stub serves here: those that are listed, else its main one.
StrVec cpp_stub_operators(Codebase *codebase, Str stub);

// The stubs that serve an operator.
RegistrationVec cpp_stubs_of(Codebase *codebase, Str name);

// The names that a file gives to stub and structured macros, found by text.
StrVec cpp_marked_names(Codebase *codebase, Str path);
