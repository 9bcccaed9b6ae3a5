// Which merge request on which forge a run is about, from flags and the CI's variables.
#pragma once

#include "engine/base/error.h"

typedef struct {
    Str kind; // `gitlab` or `github`
    Str api_url;
    Str project;
    Str request; // its number
    Str ca_file;
    Str token;
} ForgeAddress;

// Fills what the flags left empty from the environment. No address is ever assumed. False if a
// value is malformed.
bool forge_address_complete(ForgeAddress *address, Arena *arena, Error *error);

// Whether the address names a merge request; if not, the error says what is missing.
bool forge_address_is_whole(const ForgeAddress *address, Error *error);
