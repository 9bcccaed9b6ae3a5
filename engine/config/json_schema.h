// A JSON Schema of .prcheck.yaml for editors, made from the defaults.
#pragma once

#include "engine/base/error.h"

bool json_schema_write(Str *text, Arena *arena, Error *error);
