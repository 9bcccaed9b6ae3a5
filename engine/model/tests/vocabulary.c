#include "engine/model/tests/vocabulary.h"

#include <ctype.h>

#include "engine/model/operators/operator.h"

// All that a qualified name can mean.
typedef struct {
    LibraryRole role;
    const Comparer *comparer;
    Dtype dtype;
} Meaning;

struct Vocabulary {
    Codebase *codebase;
    const Yaml *settings;
    StrVec places[PLACE_COUNT];
    const Yaml *binary_operators;
    const Yaml *unary_operators;
    Map meanings;
    Map tensor_words;
};

static const char *const library_lists[LIBRARY_ROLE_COUNT] = {
    [LIBRARY_PARAMETRIZE] = "parametrize",
    [LIBRARY_EXPAND] = "expand",
    [LIBRARY_ROW] = "row",
    [LIBRARY_DTYPES] = "dtypes",
    [LIBRARY_OPINFO] = "opinfo",
    [LIBRARY_FIXTURE] = "fixture",
    [LIBRARY_FIXTURE_VALUE] = "fixture_value",
    [LIBRARY_SKIP_MARK] = "skip_mark",
    [LIBRARY_SKIP_IF] = "skip_if",
    [LIBRARY_SKIP_UNLESS] = "skip_unless",
    [LIBRARY_EXPECTED_FAILURE] = "expected_failure",
    [LIBRARY_SKIP_NOW] = "skip_now",
    [LIBRARY_FAIL_NOW] = "fail_now",
    [LIBRARY_EXPECT_ERROR] = "expect_error",
    [LIBRARY_SUPPRESS] = "suppress",
    [LIBRARY_APPROXIMATE] = "approximate",
    [LIBRARY_DEFAULT_TOLERANCES] = "default_tolerances",
    [LIBRARY_INDEX_MAKER] = "index_maker",
    [LIBRARY_ASSERT_TRUE] = "assert_true",
    [LIBRARY_ASSERT_LESS] = "assert_less",
    [LIBRARY_DEVICE] = "device",
    [LIBRARY_DEVICE_VALUE] = "device_value",
    [LIBRARY_DEVICE_SCOPE] = "device_scope",
    [LIBRARY_DEVICE_SWITCH] = "device_switch",
    [LIBRARY_DEFAULT_DEVICE] = "default_device",
    [LIBRARY_DEFAULT_DTYPE] = "default_dtype",
    [LIBRARY_AUTOCAST] = "autocast",
    [LIBRARY_NO_GRADIENT] = "no_gradient",
    [LIBRARY_WITH_GRADIENT] = "with_gradient",
    [LIBRARY_GENERATOR] = "generator",
    [LIBRARY_SEED] = "seed",
    [LIBRARY_BACKWARD] = "backward",
    [LIBRARY_GRADIENT] = "gradient",
    [LIBRARY_FIRST_ARGUMENT] = "first_argument",
    [LIBRARY_PARAMETER] = "parameter",
    [LIBRARY_SECOND_ARGUMENT] = "second_argument",
    [LIBRARY_ANY_ITEM] = "any_item",
    [LIBRARY_COPY] = "copy",
    [LIBRARY_PARTIAL] = "partial",
    [LIBRARY_PRODUCT] = "product",
    [LIBRARY_CHAIN] = "chain",
    [LIBRARY_WRAPS] = "wraps",
    [LIBRARY_PROPERTY] = "property",
    [LIBRARY_OVERLOADED] = "overloaded",
    [LIBRARY_REDUCE] = "reduce",
    [LIBRARY_COMBINATIONS] = "combinations",
    [LIBRARY_DEFAULT_DICT] = "default_dict",
    [LIBRARY_MAP_LEAVES] = "map_leaves",
    [LIBRARY_FIELD] = "field",
    [LIBRARY_RECORD_FIELDS] = "record_fields",
    [LIBRARY_RECORD_COPY] = "record_copy",
    [LIBRARY_ENUMERATION] = "enumeration",
    [LIBRARY_IS_TENSOR] = "is_tensor",
    [LIBRARY_SOME_NUMBER] = "some_number",
    [LIBRARY_DEVICE_DTYPES] = "device_dtypes",
    [LIBRARY_TOLERANCES] = "tolerances",
    [LIBRARY_DRAWN_ROWS] = "drawn_rows",
    [LIBRARY_USE_FIXTURES] = "use_fixtures",
    [LIBRARY_OPTION] = "option",
    [LIBRARY_EXTREMES] = "extremes",
    [LIBRARY_METHOD_CALLER] = "method_caller",
    [LIBRARY_INFINITY] = "infinity",
    [LIBRARY_REGISTER_MEMBER] = "register_member",
    [LIBRARY_APPLY] = "apply",
    [LIBRARY_RECORD] = "record",
    [LIBRARY_RECORD_TYPE] = "record_type",
    [LIBRARY_NUMBER_LIMITS] = "number_limits",
    [LIBRARY_SQUARE_ROOT] = "square_root",
    [LIBRARY_MULTIPLY_ALL] = "multiply_all",
    [LIBRARY_SEQUENTIAL] = "sequential",
    [LIBRARY_SAME_OBJECT] = "same_object",
    [LIBRARY_HARMLESS] = "harmless",
    [LIBRARY_LAYER] = "layer",
    [LIBRARY_HOST_FUNCTION] = "host_function",
    [LIBRARY_TENSOR_FUNCTION] = "tensor_function",
};

static const char *const tensor_lists[TENSOR_ROLE_COUNT] = {
    [TENSOR_FROM_SIZES] = "from_sizes",
    [TENSOR_FROM_LAST_SIZES] = "from_last_sizes",
    [TENSOR_FILLED] = "filled",
    [TENSOR_LEGACY] = "legacy",
    [TENSOR_FROM_DATA] = "from_data",
    [TENSOR_FROM_RANGE] = "from_range",
    [TENSOR_FROM_STEPS] = "from_steps",
    [TENSOR_SQUARE] = "square",
    [TENSOR_FROM_STRIDES] = "from_strides",
    [TENSOR_LIKE] = "like",
    [TENSOR_CONVERT] = "convert",
    [TENSOR_CONVERT_LIKE] = "convert_like",
    [TENSOR_TO_HOST] = "to_host",
    [TENSOR_TO_NUMBER] = "to_number",
    [TENSOR_CLONE] = "clone",
    [TENSOR_CONTIGUOUS] = "contiguous",
    [TENSOR_DETACH] = "detach",
    [TENSOR_SAME] = "same",
    [TENSOR_REQUIRE_GRADIENT] = "require_gradient",
    [TENSOR_HOOK] = "hook",
    [TENSOR_BACKWARD] = "backward",
    [TENSOR_COPY_INTO] = "copy_into",
    [TENSOR_TRANSPOSE] = "transpose",
    [TENSOR_REVERSE_AXES] = "reverse_axes",
    [TENSOR_PERMUTE] = "permute",
    [TENSOR_MOVE_AXIS] = "move_axis",
    [TENSOR_BROADCAST] = "broadcast",
    [TENSOR_EXPAND] = "expand",
    [TENSOR_VIEW] = "view",
    [TENSOR_RESHAPE] = "reshape",
    [TENSOR_FLATTEN] = "flatten",
    [TENSOR_SQUEEZE] = "squeeze",
    [TENSOR_UNSQUEEZE] = "unsqueeze",
    [TENSOR_NARROW] = "narrow",
    [TENSOR_SELECT] = "select",
    [TENSOR_UNBIND] = "unbind",
    [TENSOR_SPLIT] = "split",
    [TENSOR_SPREAD] = "spread",
    [TENSOR_RESTRIDE] = "restride",
    [TENSOR_GAPPED_VIEW] = "gapped_view",
    [TENSOR_SIZES] = "sizes",
    [TENSOR_RANK] = "rank",
    [TENSOR_ITEM_SIZE] = "item_size",
    [TENSOR_COUNT] = "count",
    [TENSOR_IS_FLOAT] = "is_float",
    [TENSOR_IS_COMPLEX] = "is_complex",
    [TENSOR_IS_CONTIGUOUS] = "is_contiguous",
    [TENSOR_QUERY] = "query",
};

// In the order of the bits of TensorTrait.
static const char *const trait_lists[] = {
    "gives_bool",
    "gives_index",
    "gives_float",
    "gives_pair",
    "keeps_shape",
    "reduces",
    "multiplies_matrices",
    "moves_data",
    "is_random",
    "is_blank",
    "subtracts",
    "keeps_verdict",
    "bounds",
    "is_unset",
    "quantizes",
    "bounds_second",
    "joins",
    "stacks",
    "repeats",
    "keeps_batch",
    "gives_quantized",
    "sums",
};

static void *build_vocabulary(Codebase *codebase)
{
    Vocabulary *vocabulary = NEW(codebase->arena, Vocabulary);
    const Yaml *settings = setting(codebase->rules->settings, "tests");
    *vocabulary = (Vocabulary){
        .codebase = codebase,
        .settings = settings,
        .places = {[PLACE_HOST] = setting_texts(settings, "hosts"),
                   [PLACE_DEVICE] = setting_texts(settings, "devices"),
                   [PLACE_NO_DATA] = setting_texts(settings, "without_data")},
        .binary_operators = setting(settings, "binary_operators"),
        .unary_operators = setting(settings, "unary_operators"),
    };
    return vocabulary;
}

Vocabulary *codebase_vocabulary(Codebase *codebase)
{
    return codebase_model(codebase, build_vocabulary);
}

Str spelling_key(Arena *arena, Str name)
{
    char *key = NEW_ARRAY(arena, char, name.len + 1);
    size_t length = 0;
    for (size_t i = 0; i < name.len; i++) {
        if (name.ptr[i] != '_')
            key[length++] = (char)tolower((unsigned char)name.ptr[i]);
    }
    return (Str){key, length};
}

static Tolerance default_tolerance(const Yaml *entry, Str key)
{
    Tolerance tolerance = {0};
    if (str_to_double(&tolerance.value, yaml_text(yaml_get(entry, key))))
        tolerance.state = TOLERANCE_DEFAULT;
    return tolerance;
}

static Str text_or(const Yaml *entry, Str key, Str fallback)
{
    Str text = yaml_text(yaml_get(entry, key));
    return text.len ? text : fallback;
}

static const Comparer *read_comparer(Arena *arena, const Yaml *entry)
{
    Str kind = yaml_text(yaml_get(entry, S("kind")));
    Comparer *comparer = NEW(arena, Comparer);
    *comparer = (Comparer){
        .kind = COMPARISON_SIMILAR,
        .parameters = setting_texts(yaml_get(entry, S("parameters")), ""),
        .rtol_name = text_or(entry, S("rtol_name"), S("rtol")),
        .atol_name = text_or(entry, S("atol_name"), S("atol")),
        .rtol = default_tolerance(entry, S("rtol")),
        .atol = default_tolerance(entry, S("atol")),
        .needs_both = str_is(yaml_text(yaml_get(entry, S("needs_both"))), "true"),
        .is_predicate = str_is(yaml_text(yaml_get(entry, S("predicate"))), "true"),
    };
    if (str_is(kind, "close"))
        comparer->kind = COMPARISON_CLOSE;
    else if (str_is(kind, "exact"))
        comparer->kind = COMPARISON_EXACT;
    return comparer;
}

static const Comparer *find_comparer(const Vocabulary *vocabulary, Str name)
{
    Arena *arena = vocabulary->codebase->arena;
    FOR_EACH(entry, setting(vocabulary->settings, "comparisons")->members) {
        if (setting_lists(yaml_get(*entry, S("names")), "", name))
            return read_comparer(arena, *entry);
    }
    return NULL;
}

// The position of the first of `lists` that holds the name, or zero.
static unsigned find_list(const Yaml *parent, const char *const *lists, unsigned count, Str name)
{
    for (unsigned i = 1; i < count; i++) {
        if (setting_lists(parent, lists[i], name))
            return i;
    }
    return 0;
}

static const Meaning *meaning_of(Vocabulary *vocabulary, Str name)
{
    Meaning *meaning = map_get(&vocabulary->meanings, name);
    if (meaning)
        return meaning;
    Arena *arena = vocabulary->codebase->arena;
    meaning = NEW(arena, Meaning);
    meaning->role = find_list(setting(vocabulary->settings, "library"), library_lists,
                              LIBRARY_ROLE_COUNT, name);
    meaning->comparer = find_comparer(vocabulary, name);
    Str last = name_last_part(name);
    Str module = str_without_suffix(str_without_suffix(name, last), S("."));
    if (last.len && islower((unsigned char)last.ptr[0])
        && setting_lists(vocabulary->settings, "dtype_modules", module))
        meaning->dtype = dtype_from_spelling(vocabulary->codebase->rules, last);
    map_put(arena, &vocabulary->meanings, str_copy(arena, name), meaning);
    return meaning;
}

LibraryRole vocabulary_role(Vocabulary *vocabulary, Str qualified_name)
{
    return meaning_of(vocabulary, qualified_name)->role;
}

const Comparer *vocabulary_comparer(Vocabulary *vocabulary, Str qualified_name)
{
    return meaning_of(vocabulary, qualified_name)->comparer;
}

Dtype vocabulary_dtype(Vocabulary *vocabulary, Str qualified_name)
{
    return meaning_of(vocabulary, qualified_name)->dtype;
}

static unsigned traits_of(const Vocabulary *vocabulary, Str name)
{
    unsigned traits = 0;
    const Yaml *lists = setting(vocabulary->settings, "traits");
    for (unsigned i = 0; i < COUNT_OF(trait_lists); i++) {
        if (setting_lists(lists, trait_lists[i], name))
            traits |= 1U << i;
    }
    SchemaVec schemas = aten_family(codebase_aten(vocabulary->codebase), name);
    FOR_EACH(schema, schemas)
        traits |= TRAIT_IN_ATEN | ((*schema)->is_elementwise ? TRAIT_ELEMENTWISE : 0);
    return traits;
}

const TensorWord *vocabulary_tensor_word(Vocabulary *vocabulary, Str name)
{
    TensorWord *word = map_get(&vocabulary->tensor_words, name);
    if (word)
        return word;
    Arena *arena = vocabulary->codebase->arena;
    name = str_copy(arena, name);
    word = NEW(arena, TensorWord);
    word->is_in_place = str_ends_with(name, S("_")) && !str_ends_with(name, S("__"));
    Str plain = word->is_in_place ? str_without_suffix(name, S("_")) : name;
    word->callee = (Callee){.name = plain, .key = spelling_key(arena, name)};
    word->role =
        find_list(setting(vocabulary->settings, "tensors"), tensor_lists, TENSOR_ROLE_COUNT, plain);
    word->traits = traits_of(vocabulary, plain);
    word->place = vocabulary_place(vocabulary, name);
    Str cast = yaml_text(yaml_get(setting(vocabulary->settings, "casts"), name));
    if (cast.len)
        word->dtype = dtype_from_spelling(vocabulary->codebase->rules, cast);
    if (word->role == TENSOR_COMPUTES && (word->place || word->dtype))
        word->role = TENSOR_CONVERT;
    map_put(arena, &vocabulary->tensor_words, name, word);
    return word;
}

Place vocabulary_place(const Vocabulary *vocabulary, Str device)
{
    str_cut(&device, NULL, device, S(":"));
    for (Place place = PLACE_HOST; place < PLACE_COUNT; place++) {
        if (strvec_has(vocabulary->places[place], device))
            return place;
    }
    return PLACE_UNKNOWN;
}

Str vocabulary_place_name(const Vocabulary *vocabulary, Place place)
{
    StrVec names = vocabulary->places[place];
    return names.count ? names.items[0] : S("");
}

Str vocabulary_infix(const Vocabulary *vocabulary, Str symbol, bool is_unary)
{
    const Yaml *table = is_unary ? vocabulary->unary_operators : vocabulary->binary_operators;
    return yaml_text(yaml_get(table, symbol));
}
