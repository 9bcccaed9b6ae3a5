#include "engine/model/tests/evaluator/recorder.h"

enum {
    SHAPES_KEPT = 32,
    SHAPES_THAT_MATTER = 2,
    KEYWORDS_KEPT = 64,
    COMPARISONS_KEPT = 4096,
    HIGHER_RANK = 3,
};

typedef struct {
    OperatorUse *use;
    VEC(uint64_t) shapes_seen;
} Entry;

// The calls that share a key: by place, direction and directness.
typedef struct {
    Entry entries[PLACE_COUNT][2][2];
} EntryGroup;

struct Recorder {
    Arena *arena;
    Arena *scratch;
    TestRun *run;
    Map groups;
    Map comparisons_seen;
    Map handovers_seen;
    size_t comparison_count;
    size_t novelty;
};

Recorder *recorder_new(Arena *arena, Arena *scratch, TestRun *run)
{
    Recorder *recorder = NEW(scratch, Recorder);
    *recorder = (Recorder){.arena = arena, .scratch = scratch, .run = run};
    return recorder;
}

TestCase recorded_test(const Recorder *recorder)
{
    return recorder->run->test;
}

size_t recorded_comparison_count(const Recorder *recorder)
{
    return recorder->comparison_count;
}

size_t recorded_novelty(const Recorder *recorder)
{
    return recorder->novelty;
}

bool inputs_merge(Arena *arena, Inputs *inputs, const Inputs *more)
{
    Inputs old = *inputs;
    inputs->dtypes |= more->dtypes;
    inputs->traits |= more->traits;
    inputs->shape_kinds |= more->shape_kinds;
    for (size_t i = 0; i < more->shapes.count && inputs->shapes.count < SHAPES_KEPT; i++)
        strvec_add_once(arena, &inputs->shapes, more->shapes.items[i]);
    FOR_EACH(keyword, more->keywords)
        strvec_add_once(arena, &inputs->keywords, *keyword);
    return old.dtypes != inputs->dtypes || old.traits != inputs->traits
           || old.shape_kinds != inputs->shape_kinds
           || (old.shapes.count < SHAPES_THAT_MATTER && old.shapes.count != inputs->shapes.count);
}

static Entry *entry_for(Recorder *recorder, const Step *step, Site site)
{
    const Callee *callee = &step->callee;
    EntryGroup *group = map_get(&recorder->groups, callee->key);
    if (!group) {
        group = NEW(recorder->scratch, EntryGroup);
        map_put(recorder->scratch, &recorder->groups, callee->key, group);
    }
    Entry *entry = &group->entries[step->place][callee->is_backward][callee->is_direct];
    if (!entry->use) {
        entry->use = NEW(recorder->arena, OperatorUse);
        *entry->use = (OperatorUse){.callee = *callee, .place = step->place, .site = site};
        VEC_PUSH(recorder->arena, &recorder->run->uses, entry->use);
        recorder->novelty++;
    }
    return entry;
}

static unsigned shape_kinds(const Layout *layout)
{
    unsigned kinds =
        layout->rank >= HIGHER_RANK && !layout->has_unknown_rank ? SHAPE_HIGHER_RANK : 0;
    for (int axis = 0; axis < layout->rank && !layout->has_unknown_sizes; axis++) {
        int64_t size = layout->sizes[axis];
        if (size & (size - 1))
            kinds |= SHAPE_UNEVEN;
        if (size == 1)
            kinds |= SHAPE_SINGLE_LINE;
    }
    return kinds;
}

static unsigned tensor_traits(const Tensor *tensor)
{
    return (tensor->dtype ? 0 : INPUT_DTYPE_UNKNOWN)
           | (layout_is_contiguous(&tensor->layout) ? 0 : INPUT_STRIDED)
           | (layout_count(&tensor->layout) ? 0 : INPUT_EMPTY)
           | (tensor->layout.has_unknown_sizes ? INPUT_SIZES_UNKNOWN : 0)
           | (tensor->is_origin_unknown ? INPUT_ORIGIN_UNKNOWN : 0);
}

static Inputs describe_inputs(ValueVec tensors, unsigned traits)
{
    Inputs inputs = {.traits = traits | (tensors.count > 1 ? INPUT_SEVERAL_TENSORS : 0)};
    FOR_EACH(value, tensors) {
        const Layout *layout = &(*value)->tensor->layout;
        const Layout *first = &tensors.items[0]->tensor->layout;
        inputs.dtypes |= DTYPE_BIT((*value)->tensor->dtype) & DTYPES_ALL;
        inputs.traits |= tensor_traits((*value)->tensor);
        inputs.shape_kinds |= layout_count(layout) ? shape_kinds(layout) : 0;
        if (!layout->has_unknown_rank && !first->has_unknown_rank
            && layout_is_broadcast(first, layout))
            inputs.traits |= INPUT_BROADCAST;
    }
    // Indices and masks beside floats do not test the operator in their own dtype.
    if (inputs.dtypes & DTYPES_FLOAT)
        inputs.dtypes &= ~DTYPES_EXACT;
    FOR_EACH(value, tensors) {
        const Tensor *tensor = (*value)->tensor;
        if (tensor->is_dtype_chosen
            && (!tensor->dtype || (DTYPE_BIT(tensor->dtype) & inputs.dtypes)))
            inputs.traits |= INPUT_DTYPE_CHOSEN;
    }
    return inputs;
}

static bool is_new_shape(Recorder *recorder, Entry *entry, ValueVec tensors)
{
    if (entry->shapes_seen.count == SHAPES_KEPT)
        return false;
    uint64_t hash = HASH_START;
    FOR_EACH(value, tensors) {
        const Layout *layout = &(*value)->tensor->layout;
        hash = HASH_FIELD(hash, layout->rank);
        for (int axis = 0; axis < layout->rank; axis++)
            hash = HASH_FIELD(hash, layout->sizes[axis]);
    }
    FOR_EACH(seen, entry->shapes_seen) {
        if (*seen == hash)
            return false;
    }
    VEC_PUSH(recorder->scratch, &entry->shapes_seen, hash);
    return true;
}

// Each different shape once, so that `x + 1` and `x + x` count as one.
static Str shapes_text(Recorder *recorder, ValueVec tensors)
{
    StrVec shapes = {0};
    for (size_t i = 0; i < tensors.count && i < SHAPES_KEPT; i++)
        strvec_add_once(recorder->scratch, &shapes,
                        layout_text(recorder->scratch, &tensors.items[i]->tensor->layout));
    return str_join(recorder->arena, shapes, S(" with "));
}

const Inputs *record_call(Recorder *recorder, const Step *step, Site site, ValueVec tensors,
                          unsigned traits, const Map *keywords)
{
    Entry *entry = entry_for(recorder, step, site);
    if (step->place != PLACE_DEVICE && !(step->is_bypassed && step->is_differentiated))
        return &entry->use->inputs;
    StrVec *known = &entry->use->inputs.keywords;
    FOR_EACH(keyword, keywords->entries) {
        if (known->count < KEYWORDS_KEPT && !strvec_has(*known, keyword->key))
            VEC_PUSH(recorder->arena, known, str_copy(recorder->arena, keyword->key));
    }
    Inputs inputs = describe_inputs(tensors, traits);
    // A gradient comes first, and its shape is often less well known than that of the input.
    while (tensors.count && tensors.items[0]->tensor->layout.has_unknown_rank)
        tensors = (ValueVec){tensors.items + 1, tensors.count - 1, 0};
    Str shapes;
    if (!(inputs.traits & INPUT_EMPTY) && tensors.count && is_new_shape(recorder, entry, tensors)) {
        shapes = shapes_text(recorder, tensors);
        inputs.shapes = (StrVec){&shapes, 1, 1};
    }
    recorder->novelty += inputs_merge(recorder->arena, &entry->use->inputs, &inputs);
    return &entry->use->inputs;
}

const Inputs *record_gradient(Recorder *recorder, const Step *step, Site site, unsigned traits)
{
    Inputs *inputs = &entry_for(recorder, step, site)->use->inputs;
    Inputs more = step->inputs ? *step->inputs : (Inputs){0};
    more.traits |= traits;
    recorder->novelty += inputs_merge(recorder->arena, inputs, &more);
    return inputs;
}

static uint64_t hash_tolerance(uint64_t hash, const Tolerance *tolerance)
{
    hash = HASH_FIELD(hash, tolerance->state);
    hash = HASH_FIELD(hash, tolerance->site.node);
    return HASH_FIELD(hash, tolerance->value);
}

static uint64_t hash_comparison(const Comparison *comparison)
{
    uint64_t hash = HASH_FIELD(HASH_START, comparison->site.node);
    hash = HASH_FIELD(hash, comparison->anchor.node);
    hash = HASH_FIELD(hash, comparison->dtype);
    hash = HASH_FIELD(hash, comparison->is_speculative);
    hash = HASH_FIELD(hash, comparison->has_unknown_side);
    hash = hash_tolerance(hash_tolerance(hash, &comparison->rtol), &comparison->atol);
    FOR_EACH(pairing, comparison->pairings) {
        hash = str_hash(hash, pairing->callee.key);
        hash = HASH_FIELD(hash, pairing->callee.is_backward);
        hash = HASH_FIELD(hash, pairing->reference);
        hash = HASH_FIELD(hash, pairing->upstream_differs);
    }
    return hash;
}

void record_comparison(Recorder *recorder, const Comparison *comparison)
{
    recorder->comparison_count++;
    uint64_t hash = hash_comparison(comparison);
    Str key = {(const char *)&hash, sizeof hash};
    if (map_has(&recorder->comparisons_seen, key))
        return;
    if (recorder->run->comparisons.count == COMPARISONS_KEPT) {
        record_obstacle(recorder, (Obstacle){OBSTACLE_BUDGET, comparison->anchor});
        record_escape(recorder, (Obstacle){OBSTACLE_BUDGET, comparison->anchor});
        return;
    }
    map_put(recorder->scratch, &recorder->comparisons_seen, str_copy(recorder->scratch, key), NULL);
    Comparison *kept = NEW(recorder->arena, Comparison);
    *kept = *comparison;
    kept->name = str_copy(recorder->arena, comparison->name);
    kept->pairings = (PairingVec){0};
    kept->host_keys = (StrVec){0};
    FOR_EACH(pairing, comparison->pairings)
        VEC_PUSH(recorder->arena, &kept->pairings, *pairing);
    FOR_EACH(host_key, comparison->host_keys)
        VEC_PUSH(recorder->arena, &kept->host_keys, *host_key);
    VEC_PUSH(recorder->arena, &recorder->run->comparisons, kept);
    recorder->novelty++;
}

void record_obstacle(Recorder *recorder, Obstacle obstacle)
{
    if (recorder->run->obstacle.kind == OBSTACLE_NONE)
        recorder->run->obstacle = obstacle;
    if (recorder->run->blind_spot.kind == OBSTACLE_NONE && obstacle.kind != OBSTACLE_CALL)
        recorder->run->blind_spot = obstacle;
}

void record_escape(Recorder *recorder, Obstacle obstacle)
{
    if (recorder->run->escape.kind == OBSTACLE_NONE)
        recorder->run->escape = obstacle;
}

void record_stray_device(Recorder *recorder, Obstacle obstacle)
{
    if (recorder->run->stray_device.kind == OBSTACLE_NONE)
        recorder->run->stray_device = obstacle;
}

void record_handover(Recorder *recorder, Str key, Obstacle obstacle)
{
    if (map_has(&recorder->handovers_seen, key))
        return;
    key = str_copy(recorder->arena, key);
    map_put(recorder->scratch, &recorder->handovers_seen, key, NULL);
    VEC_PUSH(recorder->arena, &recorder->run->handovers, (Handover){key, obstacle});
}
