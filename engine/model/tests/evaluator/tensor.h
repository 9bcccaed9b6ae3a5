// What the evaluator knows of tensors: how they are made, viewed, computed with and compared.
#pragma once

#include "engine/model/tests/evaluator/evaluator.h"

enum {
    SLICE_PARTS = 3,
};

// The elements that a slice selects.
typedef struct {
    int64_t start;
    int64_t count;
    int64_t step;
} Span;

// A call of a tensor function, or of a method with its object as the first argument.
typedef struct {
    const TensorWord *word;
    const Arguments *arguments;
    Value *self;            // the first argument if it is a tensor
    const Node *definition; // for a function of the product
} TensorCall;

// lineage.c. NULL is the empty lineage.

const Lineage *lineage_merge(Evaluator *ev, const Lineage *a, const Lineage *b);
const Lineage *lineage_with_step(Evaluator *ev, const Lineage *lineage, const Step *step);
const Lineage *lineage_with_leaves(Evaluator *ev, const Lineage *lineage, ValueVec leaves);
const Lineage *lineage_detached(Evaluator *ev, const Lineage *lineage);
const Lineage *lineage_opaque(Evaluator *ev, const Lineage *lineage);
const Step *lineage_find(const Lineage *lineage, Callee callee, Place place);
const Step *lineage_latest(const Lineage *lineage);
bool lineage_has_leaves(const Lineage *lineage);
bool lineage_has_device_step(const Lineage *lineage);
bool lineage_computes(const Lineage *lineage); // rather than only moves data

// tensor.c

Value *tensor_new(Evaluator *ev, Tensor tensor, const Lineage *lineage);
Value *tensor_from_unknown(Evaluator *ev, const Value *unknown);
Value *tensor_part(Evaluator *ev, Value *tensor); // a row of it, or one of several results
uint64_t random_content(Evaluator *ev, const TensorCall *call);
Value *tensor_sizes(Evaluator *ev, const Value *tensor);
Value *tensor_attribute(Evaluator *ev, const Node *node, Value *tensor, Str name); // or NULL
Value *dtype_attribute(Evaluator *ev, Dtype dtype, Str name);                      // or NULL
void tensor_set_attribute(Evaluator *ev, Value *tensor, Str name, Value *value);

// Makes `target`, and what it is a view of, hold `result`. Gives `target`.
Value *tensor_overwrite(Evaluator *ev, Value *target, const Value *result);

// The word of the one operator that these options select, or else `word`.
const TensorWord *chosen_operator(Evaluator *ev, const TensorWord *word, const Arguments *options,
                                  const Value *input);

Value *call_tensor_function(Evaluator *ev, Str name, const Arguments *arguments);

// What a value names, if it is a device or a dtype; else unknown.
Place value_place(Evaluator *ev, const Value *value);
Dtype value_to_dtype(Evaluator *ev, const Value *value);

// All arguments, with lists and dictionaries opened.
ValueVec flatten_arguments(Evaluator *ev, const Arguments *arguments);

// result_layout.c

Layout result_layout(const TensorCall *call, ValueVec tensors);

// operators.c

// Records that an operator ran on `inputs` and adds it to the lineage of `result`.
void add_step(Evaluator *ev, const TensorCall *call, Value *result, ValueVec inputs);
Dtype coarsest_float(DtypeSet dtypes); // unknown if there is none
Value *apply_operator(Evaluator *ev, const TensorCall *call);

// factories.c, conversions.c, views.c, indexing.c

Value *make_tensor(Evaluator *ev, const TensorCall *call);

// Sizes given as one list, or one by one from `position` on.
Layout layout_from_arguments(const Arguments *arguments, size_t position, const char *keyword);
Layout layout_from_strides(const Arguments *arguments, size_t position);
Layout requested_layout(Evaluator *ev, const TensorCall *call, Layout layout); // by memory_format
Value *convert_tensor(Evaluator *ev, const TensorCall *call);
Value *view_tensor(Evaluator *ev, const TensorCall *call);
Value *view_with_layout(Evaluator *ev, Value *tensor, Layout layout);
bool slice_span(Span *span, const Value *slice, int64_t length);
Value *tensor_index(Evaluator *ev, const Node *node, Value *tensor, Value *index);
void tensor_set_item(Evaluator *ev, const Node *node, Value *tensor, Value *index, Value *value);

// gradients.c

void require_gradient(Evaluator *ev, Value *tensor);
void run_backward(Evaluator *ev, const Node *node, Value *outputs, Value *upstream);
Value *compute_gradients(Evaluator *ev, const Arguments *arguments);
Value *tensor_gradient(Evaluator *ev, Value *tensor);

// layers.c

bool is_code_under_test(Evaluator *ev, Site definition);
Value *call_product(Evaluator *ev, Value *callee, const Arguments *arguments);
Value *layer_new(Evaluator *ev, Str name, const Arguments *arguments);
Value *layer_parameter(Evaluator *ev, Value *layer);
Value *call_layer(Evaluator *ev, Value *layer, const Arguments *arguments);
Value *call_layer_method(Evaluator *ev, Value *layer, Str name, const Arguments *arguments);

// pairing.c

bool is_result(const Value *value); // a tensor, or something worked out from one
void compare_pair(Evaluator *ev, Comparison comparison, const Value *a, const Value *b);

// comparison.c

Value *call_comparer(Evaluator *ev, Str name, const Comparer *comparer, const Arguments *arguments);

// What the result of an operator claims, as `a == b` and `(a - b).abs().max() < bound` do; or NULL.
const Claim *operator_claim(Evaluator *ev, const TensorCall *call);
bool can_fail(const Node *code); // it raises or asserts
void assert_claim(Evaluator *ev, const Value *value);

// A helper that takes two tensors and tolerances, and compares in a way of its own, is a
// comparison.
void compare_through_helper(Evaluator *ev, const Value *function, const Scope *frame,
                            const Arguments *arguments);
