// The operators of a back end, followed across kernel, export, registration and schema.
#pragma once

#include "engine/model/codebase.h"
#include "engine/model/dtype.h"
#include "engine/model/operators/registry.h"

// An overload family is one operator.
typedef struct {
    Str name; // `_softmax`
    Str backend;
    Str path; // where a finding about the operator as a whole sits
    uint32_t line;
    SchemaVec schemas; // ATen's or the extension's; empty if it has none
    bool is_in_aten;
    VEC(const Registration *) registrations;
    SiteVec entries;     // the functions through which it is entered: wrappers, IMPL_FUNCs
    SiteVec functions;   // those, with their kernels and private helpers
    DtypeSet dtypes;     // what its own dispatch and checks allow; DTYPES_ALL if they say nothing
    StrVec restrictions; // the messages of its own checks: "last dim only"
    uint64_t code_hash;  // of its registrations and functions, whatever their order and layout
} Operator;

typedef struct {
    Str name;
    const Operator *head; // NULL if the change removes it
    const Operator *base; // NULL if it is new
    bool only_lost_test;  // its code is as it was; the change deletes or disables a test of it
} TouchedOperator;

typedef struct {
    Str path;
    size_t user_count;     // files that include or import it
    size_t operator_count; // operators defined in those
} SharedFile;

typedef struct {
    VEC(TouchedOperator) operators; // sorted by name
    VEC(SharedFile) shared_files;   // changed headers and utilities, which touch no single operator
} OperatorChanges;

// Computed once for a pair of revisions.
const OperatorChanges *operator_changes(const Revisions *revisions);

// Parses only what that operator needs. NULL if the revision has no such operator.
const Operator *operator_find(Codebase *codebase, Str name);

// All of them, sorted; this reads every registration.
StrVec operator_names(Codebase *codebase);

// Whether the dispatcher calls this function, so that a schema fixes its signature.
bool function_implements_schema(Codebase *codebase, Site function);
