// A file of test code as parts that define names and mention others, and the tests among them.
#pragma once

#include "engine/base/map.h"
#include "engine/model/tests/test_run.h"

typedef enum {
    PART_TEST,
    PART_HELPER,    // a function, method, constant or import: it matters to those that name it
    PART_SETTING,   // an attribute, set-up method or mark: it matters to all tests around it
    PART_BASES,     // the bases of a class
    PART_GENERATOR, // a statement that makes tests at import time
} PartKind;

typedef struct {
    PartKind kind;
    const Node *node;
    const Node *owner; // the class that it belongs to, or NULL
    uint32_t first_line;
    uint32_t last_line;
    StrVec keys; // of the names that it defines
} Part;

typedef VEC(const Part *) PartVec;
typedef VEC(TestCase) TestCaseVec;

typedef struct {
    Str path;
    bool is_collected; // by the test runner
    PartVec parts;
    Map mentions; // by spelling_key or symbol_key: a PartVec
    Map tests;    // by name: a PartVec
    Map members;  // by class node, or the root for the file: a PartVec
} Outline;

// NULL if the file cannot be parsed.
const Outline *file_outline(Codebase *codebase, Str path);

// What stands for an operator such as `*` among the mentions.
Str symbol_key(Arena *arena, Str symbol, bool is_unary);

// Whether the runner collects the tests of this class, or with NULL those outside any class.
bool outline_collects(Codebase *codebase, const Outline *outline, const Node *owner);

// The tests that a class has from its bases and does not define again.
TestCaseVec inherited_tests(Codebase *codebase, const Outline *outline, const Node *owner);
