// What the names of PyTorch, NumPy and the test frameworks mean, from the `tests` settings.
#pragma once

#include "engine/base/map.h"
#include "engine/model/tests/test_run.h"

// What a function from outside the tree does. Each has a list under `tests.library`.
typedef enum {
    LIBRARY_OTHER,
    LIBRARY_PARAMETRIZE,
    LIBRARY_EXPAND,
    LIBRARY_ROW,
    LIBRARY_DTYPES,
    LIBRARY_OPINFO,
    LIBRARY_FIXTURE,
    LIBRARY_FIXTURE_VALUE,
    LIBRARY_SKIP_MARK,
    LIBRARY_SKIP_IF,
    LIBRARY_SKIP_UNLESS,
    LIBRARY_EXPECTED_FAILURE,
    LIBRARY_SKIP_NOW,
    LIBRARY_FAIL_NOW,
    LIBRARY_EXPECT_ERROR,
    LIBRARY_SUPPRESS,
    LIBRARY_APPROXIMATE,
    LIBRARY_DEFAULT_TOLERANCES,
    LIBRARY_ASSERT_TRUE,
    LIBRARY_ASSERT_LESS,
    LIBRARY_DEVICE,
    LIBRARY_DEVICE_VALUE,
    LIBRARY_DEVICE_SCOPE,
    LIBRARY_DEVICE_SWITCH,
    LIBRARY_DEFAULT_DEVICE,
    LIBRARY_DEFAULT_DTYPE,
    LIBRARY_AUTOCAST,
    LIBRARY_NO_GRADIENT,
    LIBRARY_WITH_GRADIENT,
    LIBRARY_SEED,
    LIBRARY_GENERATOR,
    LIBRARY_BACKWARD,
    LIBRARY_GRADIENT,
    LIBRARY_FIRST_ARGUMENT,
    LIBRARY_PARAMETER,
    LIBRARY_SECOND_ARGUMENT,
    LIBRARY_ANY_ITEM,
    LIBRARY_COPY,
    LIBRARY_PARTIAL,
    LIBRARY_PRODUCT,
    LIBRARY_CHAIN,
    LIBRARY_WRAPS,
    LIBRARY_PROPERTY,
    LIBRARY_OVERLOADED,
    LIBRARY_REDUCE,
    LIBRARY_COMBINATIONS,
    LIBRARY_DEFAULT_DICT,
    LIBRARY_MAP_LEAVES,
    LIBRARY_FIELD,
    LIBRARY_RECORD_FIELDS,
    LIBRARY_RECORD_COPY,
    LIBRARY_ENUMERATION,
    LIBRARY_IS_TENSOR,
    LIBRARY_SOME_NUMBER,
    LIBRARY_DEVICE_DTYPES,
    LIBRARY_TOLERANCES,
    LIBRARY_DRAWN_ROWS,
    LIBRARY_USE_FIXTURES,
    LIBRARY_OPTION,
    LIBRARY_EXTREMES,
    LIBRARY_METHOD_CALLER,
    LIBRARY_INFINITY,
    LIBRARY_INDEX_MAKER,
    LIBRARY_REGISTER_MEMBER,
    LIBRARY_APPLY,
    LIBRARY_RECORD,
    LIBRARY_RECORD_TYPE,
    LIBRARY_NUMBER_LIMITS,
    LIBRARY_SQUARE_ROOT,
    LIBRARY_MULTIPLY_ALL,
    LIBRARY_SEQUENTIAL,
    LIBRARY_SAME_OBJECT,
    LIBRARY_HARMLESS,
    LIBRARY_LAYER,
    LIBRARY_HOST_FUNCTION,
    LIBRARY_TENSOR_FUNCTION,
    LIBRARY_ROLE_COUNT,
} LibraryRole;

// How a tensor function or method makes its result. Each has a list under `tests.tensors`.
// They stand in four groups: factories, conversions, views and queries.
typedef enum {
    TENSOR_COMPUTES,
    TENSOR_FROM_SIZES,
    TENSOR_FROM_LAST_SIZES,
    TENSOR_FILLED,
    TENSOR_FROM_DATA,
    TENSOR_LEGACY,
    TENSOR_FROM_RANGE,
    TENSOR_FROM_STEPS,
    TENSOR_SQUARE,
    TENSOR_FROM_STRIDES,
    TENSOR_LIKE,
    TENSOR_CONVERT,
    TENSOR_CONVERT_LIKE,
    TENSOR_TO_HOST,
    TENSOR_TO_NUMBER,
    TENSOR_CLONE,
    TENSOR_CONTIGUOUS,
    TENSOR_DETACH,
    TENSOR_SAME,
    TENSOR_REQUIRE_GRADIENT,
    TENSOR_HOOK,
    TENSOR_BACKWARD,
    TENSOR_COPY_INTO,
    TENSOR_TRANSPOSE,
    TENSOR_REVERSE_AXES,
    TENSOR_PERMUTE,
    TENSOR_MOVE_AXIS,
    TENSOR_EXPAND,
    TENSOR_BROADCAST,
    TENSOR_RESHAPE,
    TENSOR_VIEW,
    TENSOR_FLATTEN,
    TENSOR_SQUEEZE,
    TENSOR_UNSQUEEZE,
    TENSOR_NARROW,
    TENSOR_SELECT,
    TENSOR_SPLIT,
    TENSOR_UNBIND,
    TENSOR_RESTRIDE,
    TENSOR_SPREAD,
    TENSOR_GAPPED_VIEW,
    TENSOR_SIZES,
    TENSOR_RANK,
    TENSOR_COUNT,
    TENSOR_ITEM_SIZE,
    TENSOR_IS_FLOAT,
    TENSOR_IS_COMPLEX,
    TENSOR_IS_CONTIGUOUS,
    TENSOR_QUERY,
    TENSOR_ROLE_COUNT,
} TensorRole;

// Each has a list under `tests.traits`.
typedef enum {
    TRAIT_GIVES_BOOL = 1 << 0,
    TRAIT_GIVES_INDEX = 1 << 1,
    TRAIT_GIVES_FLOAT = 1 << 2,
    TRAIT_GIVES_PAIR = 1 << 3,
    TRAIT_KEEPS_SHAPE = 1 << 4,
    TRAIT_REDUCES = 1 << 5,
    TRAIT_MULTIPLIES_MATRICES = 1 << 6,
    TRAIT_MOVES_DATA = 1 << 7,
    TRAIT_IS_RANDOM = 1 << 8,
    TRAIT_IS_BLANK = 1 << 9,
    TRAIT_SUBTRACTS = 1 << 10,
    TRAIT_KEEPS_VERDICT = 1 << 11,
    TRAIT_BOUNDS = 1 << 12,
    TRAIT_IS_UNSET = 1 << 13,
    TRAIT_QUANTIZES = 1 << 14,
    TRAIT_BOUNDS_SECOND = 1 << 15,
    TRAIT_JOINS = 1 << 16,
    TRAIT_STACKS = 1 << 17,
    TRAIT_REPEATS = 1 << 18,
    TRAIT_KEEPS_BATCH = 1 << 19,
    TRAIT_GIVES_QUANTIZED = 1 << 20,
    TRAIT_SUMS = 1 << 21,
    TRAIT_IN_ATEN = 1 << 22, // these two come from the ATen table
    TRAIT_ELEMENTWISE = 1 << 23,
} TensorTrait;

typedef struct {
    Callee callee;
    TensorRole role;
    unsigned traits; // TensorTrait
    bool is_in_place;
    bool is_layer; // it has parameters of its own
    Dtype dtype;   // for a cast that is named after it: `half`
    Place place;   // for a move that is named after it: `cpu`
} TensorWord;

typedef struct {
    ComparisonKind kind;
    StrVec parameters; // in order; the first two are compared
    Str rtol_name;
    Str atol_name;
    Tolerance rtol; // the defaults
    Tolerance atol;
    bool needs_both;
    bool is_predicate; // it counts only once its result is asserted
} Comparer;

typedef struct Vocabulary Vocabulary;

Vocabulary *codebase_vocabulary(Codebase *codebase);

// What all spellings of one name share: `layernorm` for `LayerNorm` and `layer_norm_`.
Str spelling_key(Arena *arena, Str name);

LibraryRole vocabulary_role(Vocabulary *vocabulary, Str qualified_name);
const TensorWord *vocabulary_tensor_word(Vocabulary *vocabulary, Str name);
const Comparer *vocabulary_comparer(Vocabulary *vocabulary, Str qualified_name); // or NULL
Dtype vocabulary_dtype(Vocabulary *vocabulary, Str qualified_name);

// Where `cpu` or `cuda:0` is.
Place vocabulary_place(const Vocabulary *vocabulary, Str device);
Str vocabulary_place_name(const Vocabulary *vocabulary, Place place); // empty if it has none

// The tensor function behind a Python operator; empty if there is none.
Str vocabulary_infix(const Vocabulary *vocabulary, Str symbol, bool is_unary);
