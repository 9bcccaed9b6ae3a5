// The abstract interpreter that runs wrappers and kernels: its state, and what its parts share.
#pragma once

#include "engine/base/map.h"
#include "engine/model/triton/triton.h"
#include "engine/model/triton/value.h"

enum {
    GRID_AXES = 3,
};

// What differs from one path through the code to another.
typedef struct {
    ValueVec slots; // by the variable's number; NULL if unbound
    Roots filled;   // what has been shown to be above zero
    bool has_ended;
} State;

typedef struct Frame {
    Site function;
    const Node *call; // in the caller
    struct Frame *caller;
    unsigned depth;
    const Value *result;
    State returned;
    State *loop_exit;
} Frame;

typedef struct {
    Str keyword; // empty if it is passed by position
    const Value *value;
    const Node *node;
} Argument;

typedef struct {
    const Node *node;
    Str name;              // the last part of the callee's
    const Value *receiver; // for a method; it is also the first argument
    VEC(Argument) arguments;
    bool is_incomplete; // a `*` or `**` argument could not be spread
} Call;

typedef struct {
    Site site;
    const Value *address;
    bool is_store;
    bool is_masked;
} Access;

// One axis of the grid, where the kernel computes `program_id * block + arange(0, block)`.
typedef struct {
    const Term *block;
    const Term *bound;      // what that index is compared with
    bool has_other_strides; // as in a kernel that is unrolled by hand
} Tile;

// What a kernel was seen to do during one launch.
typedef struct {
    Site site;
    Site kernel;
    Tile tiles[GRID_AXES];
    Roots grid_roots;
    const Term *lanes; // the length of its first range
    const Node *lanes_node;
    bool has_several_dimensions;
    bool counts_programs; // it strides over the data, so any grid covers it
    VEC(Access) accesses;
} Launch;

// A fault that the rest of the run may still refute.
typedef struct {
    TritonFault fault;
    Inputs inputs;       // refuted if one of these holds integers, or has its strides looked at
    const Term *divisor; // refuted if a remainder by this is computed
} Suspicion;

// What lasts through all the runs for one file.
typedef struct {
    Codebase *codebase;
    const Yaml *words; // the `triton` settings
    TritonReview *review;
    Site entry;        // the function being run
    Map entered;       // the functions that have been run
    Map reported;      // a set of kinds for each node
    Map meanings;      // of the names that lead out of their function
    size_t steps_left; // for the wrapper being run
    size_t file_steps_left;
} Session;

typedef struct {
    Session *session;
    Arena *arena;
    Dtype assumed;       // the dtype of the inputs
    bool tests_dtype;    // another assumption might take another path
    bool takes_defaults; // for the entry's options
    unsigned symbol_count;
    unsigned input_count;
    Inputs excluded;     // refused in half precision
    Inputs integers;     // used as indices
    Inputs doubted;      // tested against dtypes that are not known
    Inputs stride_aware; // their strides are looked at
    Roots tested_for_one;
    TermVec remainder_divisors;
    bool minds_padding; // a size is compared with its next power of two
    bool has_launched;
    Map slot_numbers;
    VEC(const Var *) variables; // by slot
    Map globals;
    Map attributes; // set on `ctx` or `self`
    State state;
    Frame *frame;
    Launch *launch; // NULL in a wrapper
    unsigned depth;
    VEC(Suspicion) suspicions;
} Machine;

typedef enum {
    TRUTH_UNKNOWN,
    TRUTH_FALSE,
    TRUTH_TRUE,
} Truth;

// value.c
Value *tv_new(Machine *m, ValueKind kind);
Value *tv_copy(Machine *m, const Value *value);
Value *tv_number(Machine *m, const Term *term);
Value *tv_constant(Machine *m, double number);
Value *tv_text(Machine *m, Str text);
Value *tv_truth(Machine *m, Truth truth);
Value *tv_typed(Machine *m, ValueKind kind, Dtype dtype);
Value *tv_typed_like(Machine *m, ValueKind kind, const Value *model);
Value *tv_input(Machine *m, Str name, Doubt doubt);
Dtype tv_dtype(const Machine *m, const Value *value);
Truth tv_truth_of(const Value *value);
const Value *tv_join(Machine *m, const Value *a, const Value *b);
const Value *tv_any_item(Machine *m, const Value *sequence);

// machine.c
bool tm_step(Machine *m);    // false once the budget is spent
bool tm_descend(Machine *m); // a step one level deeper; the caller lowers `depth` again
bool tm_lists(const Machine *m, const char *list, Str name);
Site tm_here(const Machine *m, const Node *node);
Str tm_excerpt(const Machine *m, const Node *node);
void tm_suspect(Machine *m, Suspicion suspicion);
void tm_report_suspicions(Machine *m);
const Value *tm_get(Machine *m, const Var *var);
void tm_set(Machine *m, const Var *var, const Value *value);
State tm_fork(Machine *m);
void tm_merge(Machine *m, State *into, const State *other);

// statements.c
void tm_run(Machine *m, const Node *statement);
void tm_assign(Machine *m, const Node *target, const Value *value);

// expressions.c
const Value *tm_evaluate(Machine *m, const Node *expression);
const Value *tm_item(Machine *m, const Value *object, const Value *index);

// names.c
typedef struct {
    Str name;        // the last part of its original name
    Site definition; // if it is in the tree
} Meaning;
bool tm_is_global(const Node *expression); // a chain of names that starts outside any function
Meaning tm_meaning(Machine *m, Site expression, bool may_leave_file);
const Value *tm_global(Machine *m, const Node *expression);
bool tm_has_decorator(const Session *session, const Node *function, const char *list);

// conditions.c
const Value *tm_compare(Machine *m, const Node *node, const Value *left, const Value *right);
const Value *tm_logical(Machine *m, bool is_and, const Value *left, const Value *right);
const Value *tm_condition(Machine *m, const Value *value);
const Value *tm_negation(Machine *m, const Value *value);
Truth tm_equal(Machine *m, const Value *a, const Value *b);

// arithmetic.c
const Value *tm_arithmetic(Machine *m, const Node *node, Str op, const Value *left,
                           const Value *right);
void tm_check_divisor(Machine *m, const Node *node, const Value *dividend, const Argument *divisor);

// calls.c
const Value *tm_call(Machine *m, const Node *node);
Call tm_arguments(Machine *m, const Node *node, const Value *receiver);
Call tm_call_with(Machine *m, const Node *node, ValueVec values);
const Argument *tm_find_argument(const Call *call, size_t position, Str keyword);
const Value *tm_argument(const Call *call, size_t position, const char *keyword);
ValueVec tm_bind(Machine *m, Site function, const Call *call); // NULL for what is not passed
const Value *tm_enter(Machine *m, Site function, const Node *call, ValueVec parameters);
const Value *tm_invoke(Machine *m, Site function, const Call *call);
const Value *tm_evaluate_in(Machine *m, Site expression);

// A library function. It may give NULL to leave the call to the next one that is listed for it.
typedef struct {
    const char *name; // a function's, or that of a list in the settings
    const Value *(*run)(Machine *m, const Call *call);
} Builtin;

// builtins.c, torch.c and language.c; the first gives NULL for what it does not know
const Value *tm_python_builtin(Machine *m, const Call *call);
const Value *tm_dtype_property(Machine *m, const Value *object, Str name);
const Value *tm_torch_call(Machine *m, const Call *call);
const Value *tm_tensor_attribute(Machine *m, const Value *tensor, Str name);
const Value *tm_language_call(Machine *m, const Call *call);
const Value *tm_run_listed(Machine *m, const Call *call, const Builtin *builtins, size_t count);

// precision.c
bool tm_is_unpromoted(const Machine *m, const Value *value);
Value *tm_loaded(Machine *m, const Value *tensor, Site load);
Value *tm_common_type(Machine *m, const Value *a, const Value *b);
Value *tm_data_arithmetic(Machine *m, const Node *node, Str op, const Value *left,
                          const Value *right);
// Suspects `value` if it is unpromoted, and gives the result of the operation.
Value *tm_needs_precision(Machine *m, TritonFaultKind kind, const Node *node, Str operation,
                          const Value *value);

// wrappers.c
const Value *tm_call_wrapper(Machine *m, Site function, const Node *call, ValueVec parameters);
const Value *tm_apply_autograd(Machine *m, Site class, const Call *call);
bool tm_is_option(const Node *parameter); // it defaults to a truth value or a text
void tm_run_entry(Machine *m, Site entry, Doubt doubt);
Value *tm_named_input(Machine *m, Str name, Doubt doubt); // some names tell the dtype
const Node *tm_method(const Node *class, Str name);

// launch.c
const Value *tm_launch(Machine *m, Site kernel, const Call *call, const Value *grid);
const Value *tm_launch_elementwise(Machine *m, Site kernel, const Node *call, ValueVec parameters);

// launch_faults.c
void tm_judge_launch(Machine *m, const Launch *launch, const Value *grid, bool has_sizes);
void tm_judge_accesses(Machine *m, const Launch *launch);
