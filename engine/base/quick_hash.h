// Hashes that are only compared within one run. Unlike str_hash they differ between platforms, so
// they must never reach an output.
#pragma once

#include <limits.h>

#include "engine/base/str.h"

// Folds a number into a running hash. From one `hash`, different numbers give different results.
static inline uint64_t quick_hash_number(uint64_t hash, uint64_t number)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15U;
    const unsigned fold = 29;
    hash = (hash ^ number) * golden_ratio;
    return hash ^ (hash >> fold);
}

static inline uint64_t eight_bytes_at(const char *place)
{
    uint64_t bytes = 0;
    memcpy(&bytes, place, sizeof bytes);
    return bytes;
}

// All of a text shorter than eight bytes, read in overlapping parts: a loop would be mispredicted.
static inline uint64_t short_text_bytes(Str text)
{
    uint32_t first = 0;
    uint32_t last = 0;
    if (text.len >= sizeof first) {
        memcpy(&first, text.ptr, sizeof first);
        memcpy(&last, text.ptr + text.len - sizeof last, sizeof last);
    } else if (text.len) {
        first = (uint32_t)(uint8_t)text.ptr[0] << CHAR_BIT | (uint8_t)text.ptr[text.len / 2];
        last = (uint8_t)text.ptr[text.len - 1];
    }
    return (uint64_t)first << (sizeof last * CHAR_BIT) | last;
}

// From one `hash`, different texts of one length up to eight bytes give different results.
static inline uint64_t quick_hash_text(uint64_t hash, Str text)
{
    const size_t step = sizeof hash;
    hash = quick_hash_number(hash, text.len);
    if (text.len < step)
        return quick_hash_number(hash, short_text_bytes(text));
    for (size_t at = 0; at + step < text.len; at += step)
        hash = quick_hash_number(hash, eight_bytes_at(text.ptr + at));
    return quick_hash_number(hash, eight_bytes_at(text.ptr + text.len - step));
}
