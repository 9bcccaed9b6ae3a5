// Where a project keeps and registers its operators, as the `operators` settings describe it.
#pragma once

#include "engine/model/operators/file_set.h"

typedef enum {
    MUST_REGISTER_NONE,
    MUST_REGISTER_ATEN, // functions that are named after an ATen operator
    MUST_REGISTER_ALL,
} MustRegister;

// A back end that is written in Python.
typedef struct {
    Str name;
    const Yaml *registries; // path patterns
    const Yaml *kernels;    //
    const Yaml *exports;    //
    const Yaml *overriding_functions;
    Str registration_line; // how one more is written, for suggestions
    MustRegister must_register;
    bool has_tables; // rows of a name and a function register it, wherever they are sent
} Backend;

typedef struct {
    const Yaml *settings; // `operators`
    const Yaml *cpp;      // `operators.cpp`
    Str cpp_name;
    VEC(Backend) backends;
} Layout;

const Layout *layout_of(Codebase *codebase);

// The Python back end that has the file among its operator modules; NULL if there is none.
const Backend *layout_kernel_backend(Codebase *codebase, Str path);

// The first that has it among its modules, registries or export files.
const Backend *layout_backend(Codebase *codebase, Str path);

bool layout_is_cpp_source(Codebase *codebase, Str path);
bool layout_is_list(Codebase *codebase, Str path);
bool layout_covers(Codebase *codebase, Str path);
FileSet *layout_cpp_sources(Codebase *codebase);

// The Python files around the back ends, and theirs.
FileSet *layout_python_package(Codebase *codebase);

// A file of the layout that was needed and could not be used, so that an absence proves nothing.
// NULL if there is none.
const SkippedFile *layout_gap(Codebase *codebase);
