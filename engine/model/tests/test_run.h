// What one test does, as the evaluator saw it over all its parameter rows.
#pragma once

#include "engine/model/codebase.h"
#include "engine/model/dtype.h"

// Folds a number or an address into a hash that is used only within one run.
#define HASH_FIELD(hash, field) str_hash((hash), (Str){(const char *)&(field), sizeof(field)})

typedef enum {
    PLACE_UNKNOWN,
    PLACE_HOST,    // the CPU, or whatever else serves as the reference
    PLACE_DEVICE,  // the back end under review
    PLACE_NO_DATA, // only shapes and dtypes are worked out there
    PLACE_COUNT,
} Place;

typedef struct {
    Str path;          // of the file that the test runner collects
    const Node *owner; // its class there, or NULL
    // In another file if it is inherited. It may also be the name in `test_x = make()`, or a
    // statement that makes tests, which has no name.
    Site function;
} TestCase;

typedef enum {
    OBSTACLE_NONE,
    OBSTACLE_BUDGET,
    OBSTACLE_DEPTH,
    OBSTACLE_SYNTAX,
    OBSTACLE_RAISE,
    OBSTACLE_CALL,      // tensors or functions go to code that is not in the tree
    OBSTACLE_PLACE,     // it is not known where an operator's inputs are
    OBSTACLE_DEVICE,    // the device is named to code that is not followed
    OBSTACLE_REFERENCE, // it is not known where the other side of a comparison comes from
    OBSTACLE_TOLERANCE,
    OBSTACLE_DTYPE,
    OBSTACLE_SHAPE,
    OBSTACLE_INDIRECT,  // a test named after the operator runs something that may lead to it
    OBSTACLE_GENERATED, // tests are made at import time
    OBSTACLE_LANGUAGE,  // a test that is not in Python
    OBSTACLE_FILE,
    OBSTACLE_TEST_COUNT,
    OBSTACLE_KIND_COUNT,
} ObstacleKind;

// What stopped the evaluator from knowing more.
typedef struct {
    ObstacleKind kind;
    Site site;
} Obstacle;

typedef struct {
    Str name;         // as the test spells it: `LayerNorm`
    Str key;          // see spelling_key
    bool is_backward; // the gradient of that
    bool is_direct;   // a function of the product, called without the dispatcher
} Callee;

typedef enum {
    SHAPE_UNEVEN = 1 << 0, // a size that is no power of two
    SHAPE_SINGLE_LINE = 1 << 1,
    SHAPE_HIGHER_RANK = 1 << 2,
} ShapeKind;

typedef enum {
    INPUT_DTYPE_CHOSEN = 1 << 0,
    INPUT_STRIDED = 1 << 1,
    INPUT_BROADCAST = 1 << 2,
    INPUT_EMPTY = 1 << 3,
    INPUT_SEVERAL_TENSORS = 1 << 4,
    INPUT_DTYPE_UNKNOWN = 1 << 5,
    INPUT_SIZES_UNKNOWN = 1 << 6,
    INPUT_ORIGIN_UNKNOWN = 1 << 7, // made by code that was not followed: it could be anything
    INPUT_IN_PLACE = 1 << 8,
    INPUT_DIRECT = 1 << 9, // it goes to a function of the product, whichever overload that serves
} InputTrait;

typedef struct {
    DtypeSet dtypes;
    unsigned traits;      // InputTrait
    unsigned shape_kinds; // ShapeKind
    StrVec shapes;        // one for each different call with no empty input: `(4, 8), (8,)`
    StrVec keywords;      // of the calls
} Inputs;

// All calls of one operator in one place.
typedef struct {
    Callee callee;
    Place place;
    Site site; // the first, as seen from the test's own body
    Inputs inputs;
} OperatorUse;

typedef enum {
    COMPARISON_CLOSE,   // assert_close, or what a profile accepts in its place
    COMPARISON_SIMILAR, // another comparison that takes tolerances
    COMPARISON_EXACT,
    COMPARISON_BY_HAND, // a bound on a difference
} ComparisonKind;

typedef enum {
    TOLERANCE_ABSENT,
    TOLERANCE_DEFAULT, // not given, but the comparing function has a value for it
    TOLERANCE_GIVEN,
    TOLERANCE_UNKNOWN, // given, with a value that was not worked out
    TOLERANCE_HIDDEN,  // it may be among keywords that were not worked out
} ToleranceState;

typedef struct {
    ToleranceState state;
    double value;
    Site site;       // where the number is written
    double unscaled; // for `1e-4 * size`, the first factor, even if the size is unknown; else zero
} Tolerance;

// What an operator's result is compared with.
typedef enum {
    REFERENCE_SAME_OPERATOR, // on the host
    REFERENCE_OTHER_CODE,    // on the host
    REFERENCE_DEVICE,
    REFERENCE_UNKNOWN,
    REFERENCE_NO_DEVICE, // the operator ran on the host on both sides
} Reference;

typedef struct {
    Callee callee;
    Reference reference;
    bool upstream_differs; // the two gradients come from different upstream gradients
    bool moves_data;
} Pairing;

typedef VEC(Pairing) PairingVec;

// One comparing call with one dtype and one pair of tolerances.
typedef struct {
    Site site;
    Site anchor; // the call in the test's own body that leads to it
    Str name;    // `assert_close`
    ComparisonKind kind;
    Tolerance rtol;
    Tolerance atol;
    bool needs_both;        // it raises an error if only one tolerance is given
    Dtype dtype;            // in which the result was computed
    bool is_speculative;    // the dtype, or the way here, rests on a guess about data
    bool has_host_gradient; // a backward pass made the reference
    bool has_unknown_side;  // so it may be about any result of the test
    bool only_moves;        // nothing on the device computed a new value
    PairingVec pairings;
    StrVec host_keys; // of the operators that made the reference
} Comparison;

// The name of something that code outside the tree is given.
typedef struct {
    Str key; // see spelling_key
    Obstacle obstacle;
} Handover;

typedef struct {
    TestCase test;
    bool is_skipped; // unconditionally
    bool has_many_rows;
    bool is_opinfo_driven; // its operators come from a database outside the tree
    VEC(OperatorUse *) uses;
    VEC(const Comparison *) comparisons;
    VEC(Handover) handovers;
    Obstacle obstacle;     // the first
    Obstacle blind_spot;   // the first behind which part of the test itself was not seen
    Obstacle escape;       // the first behind which results from the device may be compared
    Obstacle stray_device; // the first by which tensors taken for the host's may be elsewhere
} TestRun;

typedef VEC(const TestRun *) TestRunVec;

// Tells the tests of one revision apart.
Str test_case_key(Arena *arena, TestCase test);

// Evaluates the test on first use.
const TestRun *test_run(Codebase *codebase, TestCase test);

// The same; but a large test that is parametrised over operators runs only the rows that name one
// of `keys`, and so gets further with those.
const TestRun *test_run_about(Codebase *codebase, TestCase test, StrVec keys);

// A cheap look at which operators it runs: each value of each parameter once, on the usual path.
const TestRun *test_glance(Codebase *codebase, TestCase test);

// Takes what a twin of the codebase gave for test_run or test_glance as this one's answer.
void test_run_adopt(Codebase *codebase, const TestRun *run, bool is_glance);

// Adds `more` to `inputs`; true if that taught anything but one more of many shapes.
bool inputs_merge(Arena *arena, Inputs *inputs, const Inputs *more);

// In the words of the rules, to follow the code at its site.
Str obstacle_reason(const Rules *rules, ObstacleKind kind);
