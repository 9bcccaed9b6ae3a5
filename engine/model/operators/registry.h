// All registrations of a revision. Those in Python and YAML are read together, on first use; those
// in C++ file by file, as a question needs them.
#pragma once

#include "engine/model/operators/aten.h"
#include "engine/model/operators/registration.h"

// Stubs and declarations are included; what the file holds must already be of the layout.
RegistrationVec registry_in_file(Codebase *codebase, Str path);

// Those of an overload family, with fallbacks and declarations but without stubs.
RegistrationVec registry_of_family(Codebase *codebase, Str family);

// The same, but only from Python and YAML, so that no C++ is searched.
RegistrationVec registry_listed(Codebase *codebase, Str family);

// Those in Python and YAML whose function is written with this name.
RegistrationVec registry_naming(Codebase *codebase, Str function_name);

// Those in Python and YAML.
RegistrationVec registry_all_listed(Codebase *codebase);

// The C++ files that hold a library block or a registration macro.
StrVec registry_library_files(Codebase *codebase);

// One in Python whose name could not be worked out, so that it may be any; NULL if there is none.
const Registration *registry_opaque(Codebase *codebase, const Backend *backend);

// The same in C++, where its function is known.
const Registration *registry_opaque_naming(Codebase *codebase, Str family, Str function);

// Whether the revision has a YAML file of operators.
bool registry_has_lists(Codebase *codebase);

// The project's own declaration, else ATen's; NULL if neither has one.
const Schema *registration_schema(Codebase *codebase, const Registration *registration);

// Whether it binds a function to one of this project's operators. Kernels for the namespace of
// another library do not.
bool registration_binds_operator(Codebase *codebase, const Registration *registration);

// The table that the codebase uses: the embedded one, unless another was set before first use.
const Aten *codebase_aten(Codebase *codebase);
void codebase_set_aten(Codebase *codebase, const Aten *aten);

// Whether the table is known to be that of the PyTorch which the project builds against.
bool codebase_aten_is_exact(Codebase *codebase);
