// Code in a kernel that is not understood, and so may be its vector path.
#pragma once

#include "engine/model/vectors/kernels.h"

// The first such call or statement; NULL if there is none.
const Node *kernel_hidden_path(Arena *arena, const DeviceKernel *kernel);
