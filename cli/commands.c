#include "cli/commands.h"

extern const Command command_review;
extern const Command command_audit;
extern const Command command_replay;
__attribute__((weak)) const Command command_explain = {.name = "explain", .summary = ""};
__attribute__((weak)) const Command command_rules_check = {.name = "rules_check", .summary = ""};
__attribute__((weak)) const Command command_rules_test = {.name = "rules_test", .summary = ""};
__attribute__((weak)) const Command command_rules_dump = {.name = "rules_dump", .summary = ""};
__attribute__((weak)) const Command command_rules_schema = {.name = "rules_schema", .summary = ""};
__attribute__((weak)) const Command command_init = {.name = "init", .summary = ""};
__attribute__((weak)) const Command command_kernels_list = {.name = "kernels_list", .summary = ""};
__attribute__((weak))
const Command command_kernels_compare = {.name = "kernels_compare", .summary = ""};
__attribute__((weak)) const Command command_kernels_map = {.name = "kernels_map", .summary = ""};

const Command *const commands[] = {
    &command_review,
    &command_audit,
    &command_replay,
    &command_explain,
    &command_rules_check,
    &command_rules_test,
    &command_rules_dump,
    &command_rules_schema,
    &command_init,
    &command_kernels_list,
    &command_kernels_compare,
    &command_kernels_map,
    NULL,
};
