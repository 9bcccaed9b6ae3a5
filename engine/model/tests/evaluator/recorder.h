// Gathers what all rows and passes of one test do into a TestRun, without repeats.
#pragma once

#include "engine/model/tests/evaluator/value.h"

typedef struct Recorder Recorder;

// What is kept goes to `arena`, and the recorder's own tables to `scratch`.
Recorder *recorder_new(Arena *arena, Arena *scratch, TestRun *run);
TestCase recorded_test(const Recorder *recorder);

// These give the inputs of all calls of that operator in that place so far.
const Inputs *record_call(Recorder *recorder, const Step *step, Site site, ValueVec tensors,
                          unsigned traits, const Map *keywords);
const Inputs *record_gradient(Recorder *recorder, const Step *step, Site site, unsigned traits);

void record_comparison(Recorder *recorder, const Comparison *comparison);
void record_obstacle(Recorder *recorder, Obstacle obstacle);
void record_escape(Recorder *recorder, Obstacle obstacle);
void record_stray_device(Recorder *recorder, Obstacle obstacle);
void record_handover(Recorder *recorder, Str key, Obstacle obstacle);

// How many comparisons were made, repeats included; and how often something new was learnt.
size_t recorded_comparison_count(const Recorder *recorder);
size_t recorded_novelty(const Recorder *recorder);
