// Which operators ATen's dispatch stubs serve.
#pragma once

#include "engine/model/codebase.h"

// From `operators.cpp.stubs`, then rules/aten/stubs.tsv; the main one first. False if the stub is
// unknown.
bool stub_operators(StrVec *names, Codebase *codebase, Str stub);
