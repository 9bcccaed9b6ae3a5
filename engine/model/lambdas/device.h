// Which C++ code runs on a device, by the `device` settings.
#pragma once

#include "engine/model/codebase.h"

// A function or lambda that carries a marker such as `__device__`.
bool is_marked_for_device(const Rules *rules, const Node *function);

// A `<<<>>>` launch, or a call of a function that runs what it is given on the device.
bool call_launches(Codebase *codebase, const Node *call);

// Inside a marked function or lambda, one that takes a work item, or a lambda given to a launch.
bool is_in_device_code(Codebase *codebase, const Node *node);
