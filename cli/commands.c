#include "cli/commands.h"

extern const Command command_review;
extern const Command command_audit;
extern const Command command_replay;
extern const Command command_explain;
extern const Command command_rules_check;
extern const Command command_rules_test;
extern const Command command_rules_dump;
extern const Command command_rules_schema;
extern const Command command_init;
extern const Command command_kernels_list;
extern const Command command_kernels_compare;
extern const Command command_kernels_map;
extern const Command command_completion;
extern const Command command_manual;

const Command *const default_command = &command_review;

const Command *const commands[] = {
    &command_review,       &command_audit,           &command_replay,
    &command_explain,      &command_rules_check,     &command_rules_test,
    &command_rules_dump,   &command_rules_schema,    &command_init,
    &command_kernels_list, &command_kernels_compare, &command_kernels_map,
    &command_completion,   &command_manual,          NULL,
};
