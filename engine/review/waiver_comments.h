// The waiver comments of a head file, each with the lines it covers and whether it is new.
#pragma once

#include "engine/model/comments.h"

typedef struct {
    WaiverComment comment;
    uint32_t line;
    uint32_t covered_line; // its own if code stands there, else the next
    uint64_t statement;    // the shape of what it covers
    bool is_added;         // the change adds its line
    bool is_new;           // the base has no such waiver on the same statement
} WrittenWaiver;

typedef VEC(WrittenWaiver) WrittenWaiverVec;

WrittenWaiverVec waivers_written_in(const Revisions *revisions, Str path);
