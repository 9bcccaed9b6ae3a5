// The YAML files of rules/ as the build has already parsed them: libyaml would take several
// milliseconds over them on every run. The tables hold no pointers, so they need no relocation.
#pragma once

#include "engine/config/yaml_tree.h"

typedef struct {
    uint32_t offset; // in the file's `texts`
    uint32_t length;
} PackedText;

typedef struct {
    PackedText key;
    PackedText text;
    PackedText tag;
    uint32_t line;
    uint32_t last_line;
    uint32_t first_member; // a node's members follow each other
    uint32_t member_count;
    uint8_t kind;
    bool is_quoted;
} PackedNode;

typedef struct {
    const char *path; // as messages name it: `rules/checklist.yaml`
    const char *texts;
    const PackedNode *nodes; // the root first
    size_t node_count;
} PackedFile;

// Written by cmake/pack_rules.c; ends with a NULL path.
extern const PackedFile packed_files[];

// The tree that yaml_read gives for the file.
const Yaml *packed_file_tree(Arena *arena, const PackedFile *file);
