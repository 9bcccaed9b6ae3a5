// What every command shares: its description, its parsed arguments, and the ways to speak.
#pragma once

#include "engine/base/error.h"

typedef enum {
    EXIT_GATE_PASSES = 0,
    EXIT_GATE_BLOCKS = 1,
    EXIT_NO_REVIEW = 2,
    EXIT_LACKS_APPROVAL = 6,
} ExitCode;

typedef struct {
    const char *name;  // `--base`, `-C`
    const char *value; // `REV`; NULL for a switch
    const char *help;
} Option;

typedef struct {
    const char *name;
    Str value;
} GivenOption;

typedef struct {
    Arena *arena; // lives until the process ends
    Error *error; // printed if the command returns EXIT_NO_REVIEW
    VEC(GivenOption) options;
    StrVec operands;
} Invocation;

enum {
    MAX_OPTION_GROUPS = 6,
};

// Help, completion and the man page are all made from this.
typedef struct {
    const char *name;                         // `review`, or two words: `rules dump`
    const char *operands;                     // `[PATH...]`; NULL if it takes none
    const char *summary;                      // one line
    const char *examples;                     // command lines, one a line
    const Option *options[MAX_OPTION_GROUPS]; // each group ends with a NULL name
    ExitCode (*run)(Invocation *invocation);
} Command;

bool option_given(const Invocation *invocation, const char *name);
Str option_value(const Invocation *invocation, const char *name);     // the last; empty if absent
StrVec option_values(const Invocation *invocation, const char *name); // all, in order

// Reads a number above zero; leaves `count` alone if the option is absent.
bool option_count(size_t *count, Invocation *invocation, const char *name);

// Sets the error and returns EXIT_NO_REVIEW.
__attribute__((format(printf, 2, 3))) ExitCode command_fail(Invocation *invocation,
                                                            const char *format, ...);

// One line on stderr, made safe for a terminal or a CI log.
__attribute__((format(printf, 2, 3))) void command_remark(Invocation *invocation,
                                                          const char *format, ...);

// Writes to `path` atomically, or to stdout if that is empty or `-`.
bool command_write(Invocation *invocation, Str path, Str bytes);

// Reads a file, or stdin for `-`.
bool command_read(Str *bytes, Invocation *invocation, Str path);
