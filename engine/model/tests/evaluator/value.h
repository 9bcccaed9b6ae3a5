// The values of the test evaluator: Python's own, and tensors described rather than computed.
#pragma once

#include "engine/model/tests/evaluator/layout.h"
#include "engine/model/tests/vocabulary.h"

typedef struct Evaluator Evaluator;
typedef struct Scope Scope;
typedef struct Value Value;
typedef VEC(Value *) ValueVec;

typedef enum {
    VALUE_UNKNOWN,  // if a library call made it, `text` names that and `arguments` are kept
    VALUE_EXTERNAL, // `text` is a qualified name from outside the tree; `inner` its object, if any
    VALUE_NONE,
    VALUE_ELLIPSIS,
    VALUE_BOOL,     // number
    VALUE_NUMBER,   // number; `inner` is the fraction that it is a multiple of, if any
    VALUE_STRING,   // text
    VALUE_LIST,     // items; also a tuple, set or generator (with its frame in `scope`)
    VALUE_DICT,     // keys, items; `inner` makes what is missing, if anything does
    VALUE_SLICE,    // items: start, stop and step
    VALUE_DTYPE,    // dtype
    VALUE_DEVICE,   // text
    VALUE_TENSOR,   // tensor
    VALUE_FUNCTION, // site, scope (around it), items (marks); `inner` is what it wraps
    VALUE_CLASS,    // site, scope (its members), items (marks), keys (bases); `inner` lists an enum
    VALUE_OBJECT,   // scope (its attributes); `inner` is its class, if it has one
    VALUE_SUPER,    // `inner` seen as an instance of the classes in `keys`
    VALUE_MODULE,   // text, scope
    VALUE_IMPORT,   // site: an imported name that nothing has used yet
    VALUE_METHOD,   // the built-in or tensor method `text` of `inner`
    VALUE_PARTIAL,  // `inner` with its first `arguments`; also a bound method
    VALUE_LAYER,    // a module that applies the operator `text`, or else each of `items`
} ValueKind;

typedef enum {
    TRUTH_NO,
    TRUTH_YES,
    TRUTH_UNKNOWN,
} Truth;

typedef struct {
    const Node *node; // the call
    ValueVec positional;
    Map keywords;
    bool has_more_positionals; // from `*` of something unknown
    bool has_more_keywords;
} Arguments;

// One call of an operator.
typedef struct Step {
    Callee callee;
    Place place;
    Dtype dtype;      // of its result
    bool is_bypassed; // its tensors are on the device, but the back end is not switched on
    bool is_dtype_guessed;
    bool hides_precision;  // quantizing, or autocast to a dtype that the test does not name
    bool is_own_layer;     // a module of the product, whose options may set the dtype of its result
    bool is_write_guessed; // it gave no result, and may have written to any of its inputs
    bool selects;          // it moves data, but is no view or conversion
    bool rearranges;       // it copies elements into another order
    bool moves_data;
    bool is_differentiated;    // a backward pass would go through it
    size_t order;              // later calls have higher numbers
    uint64_t upstream;         // for a gradient: the content that it started from
    const Inputs *inputs;      // of all calls of this operator in this place
    const struct Step *summed; // for a sum: what made its input, and gets an expanded gradient
} Step;

// How a value came about. Never changed once made.
typedef struct {
    VEC(const Step *) steps; // the latest for each operator and place
    ValueVec leaves;         // the tensors that a gradient would reach
    bool is_opaque;          // part of the way was not followed
} Lineage;

// A comparison that counts once its result is asserted.
typedef struct {
    Comparison comparison;
    Value *sides[2];
    bool is_difference; // so far only `a - b`
} Claim;

typedef struct Tensor {
    Place place;
    Dtype dtype;
    bool is_dtype_chosen;
    bool is_dtype_guessed;
    bool is_array;          // NumPy's
    bool is_blank;          // made to be written to
    bool is_origin_unknown; // so nothing can be said of its sizes or strides
    uint64_t content;       // equal for copies of the same data; zero if unknown
    Layout layout;
    Value *base; // what it is a view of
    ValueVec views;
    Value *gradient;
    Value *hook;                  // it is given the gradient
    const struct Tensor *weights; // the `w` of `(result * w).sum()`
} Tensor;

struct Value {
    ValueKind kind;
    Dtype dtype;
    bool is_float : 1;
    bool is_incomplete : 1; // a container that has more than `items`, a text with an unknown end
    bool is_range : 1;
    bool is_tuple : 1;
    bool is_generator : 1;
    bool is_from_data : 1;  // an unknown that depends on tensors rather than on the machine
    bool is_negated : 1;    // an unknown that is the opposite of the one at `site`
    bool is_unlikely : 1;   // an unknown that is probably false
    bool is_dtype_like : 1; // an unknown that is the dtype of something
    bool is_scalar : 1;     // an unknown that is a number, or a tensor that `item()` made one
    bool is_assumed : 1;    // the usual value of a setting, which a run may change
    bool is_static : 1;
    bool is_class_method : 1;
    bool is_property : 1;
    bool is_product : 1; // a function, class or layer of the code under test
    double number;
    Str text;
    Site site;
    ValueVec items;
    ValueVec keys;
    Tensor *tensor;
    Scope *scope;
    Value *inner;
    const Arguments *arguments;
    const Lineage *lineage;
    const Claim *claim;
};

Value *value_new(Evaluator *ev, ValueKind kind);
Value *value_copy(Evaluator *ev, const Value *value);
Value *value_unknown(Evaluator *ev, const Node *node);
Value *value_bool(Evaluator *ev, bool truth);
Value *value_integer(Evaluator *ev, double number);
Value *value_float(Evaluator *ev, double number);
Value *value_text(Evaluator *ev, ValueKind kind, Str text);
Value *value_dtype(Evaluator *ev, Dtype dtype);
Value *value_list(Evaluator *ev, ValueVec items);
Value *value_pair(Evaluator *ev, Value *first, Value *second);
Value *value_from_truth(Evaluator *ev, Truth truth, const Node *node);

// A number or text marked as the usual value of a setting; anything else as it is.
Value *value_assumed(Evaluator *ev, Value *value);
Value *value_some_number(Evaluator *ev, const Node *node);

// An unknown that is worked out from one or two values.
Value *value_derived(Evaluator *ev, const Node *node, const Value *first, const Value *second);

static inline bool value_is(const Value *value, ValueKind kind)
{
    return value && value->kind == kind;
}

static inline bool value_is_unknown(const Value *value)
{
    return value_is(value, VALUE_UNKNOWN) || value_is(value, VALUE_EXTERNAL);
}

static inline bool value_is_number(const Value *value)
{
    return value_is(value, VALUE_NUMBER) || value_is(value, VALUE_BOOL);
}

// A number, known or not.
static inline bool value_is_scalar(const Value *value)
{
    return value_is_number(value) || (value && value->is_scalar);
}

// Neither absent nor None.
static inline bool value_is_given(const Value *value)
{
    return value && value->kind != VALUE_NONE;
}

bool value_to_integer(int64_t *integer, const Value *value);
int64_t value_integer_or(const Value *value, int64_t fallback);
Truth value_truth(const Value *value);
Truth values_equal(Evaluator *ev, const Value *a, const Value *b);

// What a loop over the value would see. False, with one stand-in, if that is not known.
bool value_items(ValueVec *items, Evaluator *ev, Value *value);

void list_add(Evaluator *ev, Value *list, Value *item);
void list_extend(Evaluator *ev, Value *list, Value *more);
Value *dict_get(Evaluator *ev, const Value *dict, const Value *key);
void dict_put(Evaluator *ev, Value *dict, Value *key, Value *item);
void dict_update(Evaluator *ev, Value *dict, Value *more);

// By position or else by keyword; NULL if it is absent. Either may be left out with
// BY_KEYWORD or NULL.
#define BY_KEYWORD SIZE_MAX
Value *argument(const Arguments *arguments, size_t position, const char *keyword);

// `first`, if it is not NULL, and then `rest`.
Arguments arguments_after(Evaluator *ev, Value *first, const Arguments *rest);
Arguments arguments_of(Evaluator *ev, const Node *node, Value *first, Value *second);
