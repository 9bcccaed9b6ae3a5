// Testing each byte in turn mispredicts a branch at both ends of every word. A mask of each block's
// word bytes does not.
#include "engine/base/word_reader.h"

#include <endian.h>
#include <limits.h>

enum {
    BLOCK = 64,
    LOWER_CASE_BIT = 0x20,
};

typedef unsigned char Lanes __attribute__((vector_size(16)));

// From eight bytes that are all ones or all zeros, one bit each.
static uint64_t gather_bits(uint64_t bytes)
{
    const uint64_t lowest_bits = 0x0101010101010101U;
    const uint64_t spread = 0x0102040810204080U;
    return (le64toh(bytes) & lowest_bits) * spread >> (BLOCK - CHAR_BIT);
}

static uint64_t word_mask(const char *block)
{
    uint64_t mask = 0;
    for (size_t at = 0; at < BLOCK; at += sizeof(Lanes)) {
        Lanes bytes;
        memcpy(&bytes, block + at, sizeof bytes);
        Lanes letters = (bytes | LOWER_CASE_BIT) - 'a';
        Lanes digits = bytes - '0';
        Lanes is_word = (Lanes)((letters <= 'z' - 'a') | (digits <= '9' - '0') | (bytes == '_'));
        uint64_t halves[2];
        memcpy(halves, &is_word, sizeof halves);
        mask |= (gather_bits(halves[0]) | gather_bits(halves[1]) << CHAR_BIT) << at;
    }
    return mask;
}

// The last block is padded, so a word at the end of the text has an end.
static void scan_block(WordReader *reader)
{
    Str rest = str_skip(reader->text, reader->scanned);
    uint64_t mask = 0;
    if (rest.len >= BLOCK) {
        mask = word_mask(rest.ptr);
    } else if (rest.len) {
        char padded[BLOCK] = {0};
        memcpy(padded, rest.ptr, rest.len);
        mask = word_mask(padded);
    }
    reader->edges = mask ^ (mask << 1 | reader->ends_in_word);
    reader->ends_in_word = mask >> (BLOCK - 1);
    reader->scanned += BLOCK;
}

static inline size_t next_edge(WordReader *reader)
{
    while (!reader->edges) {
        if (reader->scanned > reader->text.len)
            return STR_NOT_FOUND;
        scan_block(reader);
    }
    size_t place = reader->scanned - BLOCK + (size_t)__builtin_ctzll(reader->edges);
    reader->edges &= reader->edges - 1;
    return place;
}

bool word_reader_next(Str *word, WordReader *reader)
{
    size_t start = next_edge(reader);
    if (start == STR_NOT_FOUND)
        return false;
    *word = (Str){reader->text.ptr + start, next_edge(reader) - start};
    return true;
}
