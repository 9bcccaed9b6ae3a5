// Runs one step of a loop, or one call of a lambda, on formulas instead of numbers.
#pragma once

#include "engine/model/cpp/translation_unit.h"
#include "engine/model/vectors/formula.h"
#include "engine/syntax/type.h"

// A variable's value, or the content of an address.
typedef struct {
    const Var *var;
    Address address;
    Str place; // as written
    const Formula *value;
    const Node *node; // the assignment or store
} Slot;

typedef VEC(Slot) SlotVec;

// A variable that each step moves along.
typedef struct {
    const Var *var;
    const Node *amount; // NULL for one
    const Node *change; // NULL in a range-based loop
    bool goes_down;
} Stepper;

typedef VEC(Stepper) StepperVec;

typedef struct {
    Arena *arena;
    const TranslationUnit *unit;
    Codebase *codebase;     // the unit's
    const Yaml *settings;   // `vectors`
    const Node *loop;       // NULL outside one
    const Node *first_loop; // of those entered
    const Node *left_out;   // a tail inside the loop: the arm that holds it is not run
    StepperVec steppers;
    double literal_step; // if the loop's step is written as a number
    double tail_step;    // how many elements an unrolled scalar tail takes at once
    StrVec bounds;       // the keys of the symbols that tell where the loop starts and ends

    SlotVec slots;
    VEC(Address) accesses;    // every load and store, scratch aside
    const Formula *returned;  // by the function being run
    Str generic_type;         // what that function's template parameters stand for
    const Node *obstacle;     // the first statement that could not be followed
    const Node *unknown_call; // the first whose result is only taken to be the same in each step
    bool has_continued;       // to the next step of the loop
    bool uses_vectors;
    bool counts_lanes;  // a load or store is given a count or a mask
    Str float_type;     // a type that floats are loaded as, which is then float: no load narrows
    double inner_start; // the highest number from which a loop inside the step counts
    size_t steps;
    unsigned depth;
} Machine;

Machine machine_new(Arena *arena, const TranslationUnit *unit);

// Makes the machine stand inside a loop. Entering a second keeps what is known of the first.
void machine_enter_loop(Machine *machine, const Node *loop);
StepperVec loop_steppers(Arena *arena, const Node *loop);
const Node *loop_around(const Node *node);
const Node *loop_start(const Node *loop);
Stepper stepper_in(const Node *node); // without a variable if the node is no step
const Formula *stepper_amount(Machine *machine, const Stepper *stepper); // negative going down
// The machine gives a counter one value for the whole step: the one that it starts the step with.
bool stepper_is_read_after_its_step(const Stepper *stepper, const Node *loop);
bool steppers_hold(StepperVec steppers, const Var *var);
bool node_mentions(const Node *expression, const Var *var);
bool var_is_used_as_index(const Var *var);
bool machine_steps(const Machine *machine, const Var *var);

const Formula *machine_evaluate(Machine *machine, const Node *expression);
const Formula *machine_call(Machine *machine, const Node *call);
const Formula *machine_variable(Machine *machine, const Node *name);
const Formula *machine_opaque(Machine *machine, const Node *node); // known only by its tokens
const Formula *machine_initial_value(Machine *machine, const Node *variable);
void machine_execute(Machine *machine, const Node *statement);
void machine_execute_loop(Machine *machine, const Node *loop);
void machine_give_up(Machine *machine, const Node *statement);
const Node *last_statement(const Node *statement); // of a block, at any depth; else itself
bool call_fills_vector(const Machine *machine, const Node *call);
const Formula *machine_assign(Machine *machine, const Node *assignment);
void machine_assign_to(Machine *machine, const Node *target, const Formula *value,
                       const Node *node);

// Runs a function or lambda on operands; NULL if its body cannot be followed.
const Formula *machine_apply(Machine *machine, const Node *function, const Formula *const *operands,
                             size_t count);

// The same, on its own parameters.
const Formula *machine_apply_to_inputs(Machine *machine, const Node *function);

// What the rules say that a function of this name computes; empty if they do not know it.
Str machine_meaning(const Machine *machine, Str spelling);

// A function by the name that the rules give its meaning.
const Formula *machine_function(Machine *machine, Str meaning, const Formula *const *operands,
                                size_t count);

const Formula *machine_load(Machine *machine, const Formula *pointer, const Node *place);
void machine_store(Machine *machine, const Formula *pointer, const Formula *value,
                   const Node *node);
const Formula *machine_pointer_to(Machine *machine, const Node *place);
Slot *machine_slot(const Machine *machine, const Slot *wanted);
void machine_set(Machine *machine, Slot slot);
Address machine_address(const Machine *machine, const Formula *pointer);

// A test that tells float from the half types, however it is spelt; NULL for other code.
const Formula *machine_type_test(Machine *machine, const Node *node);

// The key of the symbol for a tensor's data.
Str data_pointer_key(Arena *arena, Str tensor);

// The same for two vector types only if they have the same lanes; empty for any other type.
Str machine_vector_type(const Machine *machine, Type type);

// A local array, such as the one that holds the lanes of a vector while they are worked on.
bool is_scratch_array(const Machine *machine, const Var *var);

bool type_is_vector(const Codebase *codebase, Type type);

// The type in which a scalar, vector or pointer type holds each element, as formulas name it.
Str machine_element_type(const Machine *machine, Type type);
