// A kernel manifest: for each kernel's name, the keys under which a build can select it.
#pragma once

#include "engine/model/kernels/kernels.h"

typedef struct {
    Str dtype;
    Str layout;
    Str place;
    Str library;
    const Kernel *source; // NULL if it was read from a file
} KernelKey;

typedef struct {
    Str name;
    VEC(KernelKey) keys; // each once
} ManifestKernel;

typedef struct {
    Map kernels; // ManifestKernel by name
    Map keys;    // every name and key, joined, with one spelling for each dtype
} Manifest;

// What a build with every back end and every #if arm would register.
void manifest_add_kernels(Manifest *manifest, Arena *arena, const Rules *rules, KernelVec kernels);

// Reads the JSON that maps each name to texts of the form of manifest_key_text.
bool manifest_read(Manifest *manifest, Arena *arena, const Rules *rules, Str path, Str bytes,
                   Error *error);

// {data_type[float]; data_layout[NCHW]; place[Place(cpu)]; library_type[PLAIN]}
Str manifest_key_text(Arena *arena, const KernelKey *key);

// Sorted by name.
typedef VEC(const ManifestKernel *) ManifestKernelVec;
ManifestKernelVec manifest_kernels(Arena *arena, const Manifest *manifest);

bool kernel_key_is_gpu(const Rules *rules, const KernelKey *key);

// What one kernel has on the GPU that it did not have before.
typedef struct {
    Str name;
    bool is_new_kernel;
    bool has_new_support; // a key that differs from every old one in more than its dtype
    StrVec new_dtypes;    // those of the other new keys, sorted
    const Kernel *source; // of the first key that makes it so
} GpuAddition;

typedef VEC(GpuAddition) GpuAdditionVec;

// Sorted by name. Removals are not reported.
GpuAdditionVec manifest_gpu_additions(Arena *arena, const Rules *rules, const Manifest *old,
                                      const Manifest *new);
