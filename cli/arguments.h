// From the words of the command line to a command and its options.
#pragma once

#include "cli/command.h"

typedef VEC(const Option *) OptionVec;

OptionVec command_options(Arena *arena, const Command *command);

typedef struct {
    const Command *command;
    bool names_command; // false if it is the default one
    bool wants_help;
    bool wants_version;
} Request;

// `words` leaves out the program's name. Fills in the invocation's options and operands.
bool arguments_read(Request *request, Invocation *invocation, StrVec words);
