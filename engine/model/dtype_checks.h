// Which dtypes of an input get past the checks and branches of a function.
#pragma once

#include "engine/model/codebase.h"
#include "engine/model/dtype.h"

typedef struct {
    Codebase *codebase;
    const Yaml *settings; // `operators.restrictions`
    Site site;
    const Var *input;
    bool is_in_helper; // whose own helpers are not followed
} DtypeReader;

// For the function's first parameter.
DtypeReader dtype_reader(Codebase *codebase, Site function);

// One dtype or a collection of them; zero if any of it is unknown.
DtypeSet dtypes_named(const DtypeReader *reader, const Node *node);

bool is_check_call(const DtypeReader *reader, const Node *node);

// Those for which a statement does not throw.
DtypeSet dtypes_passing(const DtypeReader *reader, const Node *statement);

// Those of the dispatched input, or else of the first, with which C++ code can be reached.
DtypeSet dtypes_reaching(Codebase *codebase, Site site);
