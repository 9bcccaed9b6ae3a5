// The state of the abstract interpreter that runs tests, and what its parts ask of each other.
//
// Nothing is computed on tensors. Where a condition is unknown the evaluator takes one side, and
// the test is run again for the other, so that values which belong together stay together.
#pragma once

#include "engine/model/tests/bindings.h"
#include "engine/model/tests/evaluator/recorder.h"
#include "engine/model/tests/evaluator/value.h"

enum {
    MAX_ITEMS = 4096,       // in one list; the rest is dropped and the list marked
    MAX_TEXT_LENGTH = 1024, // of a string that is put together
    MAX_NESTING = 400,      // expressions, statements and lookups inside each other
    MAX_CALL_DEPTH = 40,
    // A prime above the length of any list, so stepping by it visits every item once.
    SCATTERING_STRIDE = 1000003,
};

typedef enum {
    FLOW_NEXT,
    FLOW_BREAK,
    FLOW_CONTINUE,
    FLOW_RETURN,
    FLOW_RAISE,
    FLOW_SKIP, // the test skips itself
    FLOW_HALT, // the budget is spent
} Flow;

// What `with` blocks and global switches change.
typedef struct {
    Place default_place;
    Dtype default_dtype;
    Dtype autocast_dtype; // unknown if the back end chooses it
    bool is_autocast;
    bool has_no_gradient;
    bool is_backend_enabled;
    bool expects_error;
    bool ignores_mismatch;
    bool expects_missing_key;
} Modes;

struct Scope {
    Scope *outer;
    Str path;
    Map names;
    bool is_test; // the test's own body, or something written inside it

    // A module or class runs each statement only when a name that it binds is first needed.
    const Bindings *bindings;
    Map statements_run;
    const Node *running; // lookups see only what stands before this statement
    bool is_searching;

    // A function
    const Value *function;
    Value *result;
    Value *yielded;
    const Node *latest_yield;
    Modes modes_at_yield; // what a context manager or fixture sets up
    StrVec outer_names;   // `global` and `nonlocal`
};

// An unknown condition, and the side that is taken unless a pass asks for the other.
typedef struct Choice {
    bool usual;
    const struct Choice *found_under; // it was first met on the other side of this one
} Choice;

typedef struct {
    Arena *arena;
    Map by_condition;
    const Choice *reversed; // in this pass, along with those that it was found under
} Choices;

typedef struct Row Row;

struct Evaluator {
    Arena *arena; // reset after each pass
    Codebase *codebase;
    Vocabulary *vocabulary;
    const Yaml *settings;
    Recorder *recorder;
    Choices *choices;
    Map modules;
    Map external_names; // by the node that spells one
    Map draws;          // by the call that picks an item at random: how often it has
    bool has_draws_left;
    ValueVec generated; // pairs of a class, or None, and a test that was attached to it
    Value *none;
    bool needs_enabling; // the back end serves calls only where a test switches it on

    size_t budget;
    size_t steps_left;
    unsigned nesting;
    unsigned call_depth;
    const Node *calls[MAX_CALL_DEPTH];
    size_t loop_weight; // how often the enclosing loops repeat the current statement
    Flow flow;
    Site raised_at;
    Scope *scope;
    Site anchor;
    bool is_module_skipped;
    Modes module_modes; // as the imported modules leave them

    // For one row of parameters.
    Row *row;
    size_t steps_before_row;
    Modes modes;
    Dtype row_dtype;
    bool is_speculative;
    size_t step_order;
    uint64_t random_state;
    const Lineage *gradients[PLACE_COUNT]; // the latest
};

// evaluator.c

// False once the budget is spent.
bool spend(Evaluator *ev, size_t steps);

// Guards recursion: if this is true, call `leave` afterwards.
bool enter(Evaluator *ev, const Node *node);
void leave(Evaluator *ev);

Site site_here(const Evaluator *ev, const Node *node);
Site site_in_test(const Evaluator *ev, const Node *node);
Obstacle obstacle_at(const Evaluator *ev, ObstacleKind kind, const Node *node);
void note_obstacle(Evaluator *ev, ObstacleKind kind, const Node *node);

// Whether to take the condition as true.
bool decide(Evaluator *ev, const Value *condition);

// scope.c

Scope *scope_new(Evaluator *ev, Scope *outer);
Scope *module_scope(Evaluator *ev, Str path);            // NULL if the file cannot be read
Value *scope_get(Evaluator *ev, Scope *scope, Str name); // its own names only; NULL if absent
void scope_put(Evaluator *ev, Scope *scope, Str name, Value *value);
void run_deferred(Evaluator *ev, Scope *scope, const Node *statement); // of a module or class
// Runs the current module's set-up, and the calls at its top that skip it or set a mode.
void run_module_effects(Evaluator *ev);
Value *find_name(Evaluator *ev, Str name); // in the scopes around; NULL if absent
Value *look_up(Evaluator *ev, const Node *name);
void bind_name(Evaluator *ev, Str name, Value *value);
Value *module_member(Evaluator *ev, const Value *module, Str name);
Value *external_value(Evaluator *ev, Str qualified_name);

// expression.c, arithmetic.c, access.c

Value *evaluate(Evaluator *ev, const Node *expression);
Value *apply_binary(Evaluator *ev, const Node *node, Str symbol, Value *left, Value *right);
Value *apply_unary(Evaluator *ev, const Node *node, Value *operand);
Value *get_attribute(Evaluator *ev, const Node *node, Value *object, Str name);
Value *find_member(Evaluator *ev, const Node *node, Value *object, Str name); // NULL if absent
Value *class_member(Evaluator *ev, Value *class, Str name);                   // NULL if absent
Value *get_item(Evaluator *ev, const Node *node, Value *object, Value *index);
void assign(Evaluator *ev, const Node *target, Value *value);

// strings.c. A result of NULL is one that is not known.

Value *value_as_text(Evaluator *ev, const Value *value);
Value *text_join(Evaluator *ev, const Value *left, const Value *right);
Value *text_interpolate(Evaluator *ev, const Value *format, Value *values); // `format % values`
Value *text_item(Evaluator *ev, const Value *text, const Value *index);
Value *call_text_method(Evaluator *ev, const Value *text, Str name, const Arguments *arguments);

// types.c

bool value_is_callable(Evaluator *ev, const Value *value);
Truth value_is_instance(Evaluator *ev, const Value *value, Value *types);
Truth value_is_class(Evaluator *ev, const Value *value);
Truth value_has_attribute(Evaluator *ev, Value *value, Str name);
Value *value_type(Evaluator *ev, const Value *value); // NULL if it is not known

// records.c

// For an object whose class has no constructor, and is taken for a data class or a named tuple.
void fill_fields(Evaluator *ev, Value *object, const Arguments *arguments);

// `type` is what `namedtuple` was given, or NULL for a namespace.
Value *record_new(Evaluator *ev, const Arguments *type, const Arguments *arguments);
Value *record_as_dict(Evaluator *ev, const Value *record);
Value *record_replaced(Evaluator *ev, const Value *record, const Arguments *changes);
void make_enumeration(Evaluator *ev, Value *class);

// statement.c, loops.c, definitions.c

void execute(Evaluator *ev, const Node *statement);
void execute_for(Evaluator *ev, const Node *loop);
void execute_while(Evaluator *ev, const Node *loop);
void execute_function(Evaluator *ev, const Node *definition);
void execute_class(Evaluator *ev, const Node *definition);
Value *define_function(Evaluator *ev, const Node *definition);

// Sets the modes that hold inside a `with`, or in a function that has `context` as a decorator.
void enter_context(Evaluator *ev, const Value *context, LibraryRole role);

// What a context manager or fixture yields, with the modes that held there; or else `value`.
Value *enter_generator(Evaluator *ev, Value *value);

// Runs again what follows the `yield`, now that the code in between has run.
void leave_generator(Evaluator *ev, const Value *value);

// The items that a loop visits: a long range is cut short.
ValueVec loop_items(Evaluator *ev, Value *iterable);

// call.c, unknown_calls.c, builtins.c, methods.c, library.c

Value *evaluate_call(Evaluator *ev, const Node *call);
Value *call_value(Evaluator *ev, Value *callee, const Arguments *arguments);
Value *call_unknown(Evaluator *ev, Value *callee, const Arguments *arguments);

// What is not followed may put tensors on a device that it is told of.
void note_if_device(Evaluator *ev, const Value *value, const Node *taker);
void note_devices_among(Evaluator *ev, const Arguments *arguments);
Value *call_builtin(Evaluator *ev, Str name, const Arguments *arguments); // NULL if it is none
Value *call_method(Evaluator *ev, Value *receiver, Str name, const Arguments *arguments);
Value *call_library(Evaluator *ev, Value *callee, const Arguments *arguments);
Value *object_new(Evaluator *ev, Value *class);
Value *partial_new(Evaluator *ev, Value *callee, Arguments arguments);

// The role of a library name, or of the call that made an unknown.
LibraryRole value_role(Evaluator *ev, const Value *value);
