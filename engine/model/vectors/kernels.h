// The device kernels of a C++ file: each with the helpers, functors and macros that it reaches.
#pragma once

#include "engine/model/cpp/translation_unit.h"

typedef struct {
    Str name;
    Site entry;    // a function that is registered, or that nothing else in its file uses
    SiteVec parts; // the entry first; project headers are followed
    TranslationUnit unit;
} DeviceKernel;

typedef VEC(DeviceKernel) DeviceKernelVec;

// Cached. Includes functions that turn out to do nothing on the device.
DeviceKernelVec file_kernels(Codebase *codebase, Str path);

typedef enum {
    KERNEL_UNCHANGED,
    KERNEL_EDITED,
    KERNEL_REWRITTEN, // tokens changed in at least the given share of its lines
    KERNEL_NEW,       // also one that moves here from a file that is no device file
} KernelAge;

// `device_files` is a list of path patterns.
KernelAge kernel_age(Arena *arena, const Revisions *revisions, const DeviceKernel *kernel,
                     const Yaml *device_files, double rewritten_share);
