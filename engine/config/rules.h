// The effective rules: the embedded defaults, then a profile, then the team's file, validated.
#pragma once

#include "engine/base/shared_map.h"
#include "engine/change/snapshot.h"
#include "engine/config/setting.h"

// In order of severity: an item's status is the worst that it has.
typedef enum {
    STATUS_NOT_APPLICABLE,
    STATUS_PASS,
    STATUS_WARN,
    STATUS_FAIL,
} Status;

typedef enum {
    MODE_UNLISTED, // not part of this checklist
    MODE_OFF,      // reported as N/A, with the reason
    MODE_ADVISORY,
    MODE_BLOCKING,
} Mode;

// What happens if a finding is ignored; decides the verdict and the regression risk.
typedef enum {
    EFFECT_NONE,
    EFFECT_WRONG_OUTPUT,
    EFFECT_CRASH,
} Effect;

// `text` and `action` hold `{placeholders}` and may put code between backticks. An action may end
// with a fenced code block.
typedef struct {
    Str key;
    Status status;
    Str text;
    Str action;
    bool is_minor;      // does not count towards the verdict
    bool is_unverified; // its text starts "could not verify"
    Effect effect;
} Message;

typedef struct {
    Str id; // `A`
    Str title;
} Section;

typedef struct {
    Str id; // `D5a`
    Str title;
    const Section *section;
    Mode mode;
    Str off_reason;
    StrVec checks; // names of the check modules that decide it
    VEC(Message) messages;
    VEC(Message) shared_messages; // those that any item can give
    const Yaml *settings;         // the item's own
    const Yaml *entry;            // all of its YAML, with every key of rules/templates.yaml
} Item;

typedef struct {
    Str profile;
    Str config_path;      // the team's file that was applied, or empty
    const Yaml *settings; // the whole merged tree
    const Yaml *defaults; // before any layer; its places lead to the comments in rules/
    VEC(Section) sections;
    VEC(Item) items; // in the checklist's order, unlisted ones too
    YamlLimits yaml_limits;
    SharedMap *file_kinds; // by path: what the model has worked out from these rules
} Rules;

typedef struct {
    Str profile;     // wins over the file's `extends`; if neither is given it is detected
    Str config_path; // the team's file, for messages; empty if there is none
    Str config_text;
    Snapshot *tree; // where the profile is detected; may be NULL
} RulesRequest;

const Rules *rules_load(Arena *arena, const RulesRequest *request, Error *error);

// The team's file in a snapshot: .prcheck.yaml or .prcheck.yml. Fills `config_path` and
// `config_text` if there is one; false if it is unreadable or both exist.
bool rules_find_config(RulesRequest *request, Snapshot *snapshot, Error *error);

// Ids are compared without regard to case. NULL if there is none.
const Item *rules_item(const Rules *rules, Str id);

// One of the item's own messages, or a shared one. NULL if there is none.
const Message *item_message(const Item *item, Str key);

// The item's mode for one file, after its `overrides`; an empty path gives the item's own.
Mode item_mode_at(const Item *item, Str path);

// The strictest mode that any path has: an item that is off may still be on for some paths.
Mode item_strictest_mode(const Item *item);

// As the rules spell it: "blocking".
const char *mode_name(Mode mode);

// "PASS", "WARN", "FAIL" or "N/A".
const char *status_name(Status status);

// A file of rules/ as embedded in the binary, by its path below that folder; empty if absent.
Str rules_embedded_file(Str path);
