// One revision as code: its files parsed on demand, and the models that are built on them.
#pragma once

#include "engine/change/change.h"
#include "engine/config/rules.h"
#include "engine/model/parse_cache.h"
#include "engine/syntax/node.h"

typedef struct CodebaseState CodebaseState;

typedef struct {
    Arena *arena; // lives as long as the review
    const Rules *rules;
    Snapshot *snapshot;
    CodebaseState *state; // private
} Codebase;

// The two sides of a change.
typedef struct {
    const Change *change;
    Codebase *base;
    Codebase *head;
} Revisions;

// Files with equal bytes share a tree, so a node does not know its path: keep the two together.
typedef struct {
    Str path;
    const Node *node;
} Site;

typedef VEC(Site) SiteVec;

// What a file is for, by the `paths` settings.
typedef enum {
    CODE_PRODUCT,
    CODE_TEST,
    CODE_EXAMPLE, // examples, tools and benchmarks
    CODE_BUILD,   // build and CI files
    CODE_DOCUMENT,
    CODE_EXCLUDED, // not reviewed
} CodeKind;

typedef struct {
    Str path;
    Str reason;
} SkippedFile;

typedef VEC(SkippedFile) SkippedFileVec;

Codebase *codebase_new(Arena *arena, const Rules *rules, Snapshot *snapshot, ParseCache *cache);

// The same revision for another thread: it shares the trees, and has its own arena, models and
// skipped files. While twins work, the original may only be read.
Codebase *codebase_twin(Codebase *codebase);

// How many threads may be used; zero for one on each core.
size_t codebase_threads(const Codebase *codebase);

// The depth to give to a parser.
unsigned nesting_limit(const Rules *rules);

Language path_language(const Rules *rules, Str path);
CodeKind path_code_kind(const Rules *rules, Str path);
const char *code_kind_name(CodeKind kind); // as in the rules

// These give false or NULL if the file is absent or cannot be used; the latter is recorded as
// skipped. Results are cached.
bool codebase_text(Str *text, Codebase *codebase, Str path);
const Tree *codebase_tree(Codebase *codebase, Str path);
const Yaml *codebase_yaml(Codebase *codebase, Str path);

// A file from which the tree was parsed; empty if there is none.
Str codebase_path_of(Codebase *codebase, const Tree *tree);

// Whether a file has a whole word. Cheap when one file is asked for many.
bool codebase_has_word(Codebase *codebase, Str path, Str word);

// For asking many files for one word. NULL if the file cannot be read, which is not recorded.
WordSearch *codebase_words(Codebase *codebase, Str path);

// Prepares files for many searches for words, on all cores.
void codebase_index_words(Codebase *codebase, StrVec paths);

// Reads and parses files on all cores, ahead of the calls above.
void codebase_prefetch(Codebase *codebase, StrVec paths);

// The same for both sides of the product and test code that the change adds or edits.
void revisions_prefetch(const Revisions *revisions);

// The files that a list of path patterns in the rules selects, sorted; excluded ones left out.
StrVec codebase_files(Codebase *codebase, const Yaml *parent, const char *setting_path);

// Those of `paths` whose bytes hold any of the needles. Parses nothing. A file that cannot be read
// is included, so that the caller meets the gap.
StrVec codebase_search(Codebase *codebase, StrVec paths, StrVec needles);

// The same for a whole word. Cheap when the same files are searched again.
StrVec codebase_search_word(Codebase *codebase, StrVec paths, Str word);

// Builds a model on first use and keeps it: the function's address is the key.
void *codebase_model(Codebase *codebase, void *(*build)(Codebase *));

// Records that a file cannot be used; the first reason stands.
void codebase_skip(Codebase *codebase, Str path, Str reason);

// Why a file could not be used, or empty; and all such files so far, in the order met.
Str codebase_skip_reason(const Codebase *codebase, Str path);
SkippedFileVec codebase_skipped(const Codebase *codebase);

// The file that an #include in `from` names, looked for beside it and from each folder above it;
// empty if it is not in the tree.
Str codebase_included_path(Codebase *codebase, Str from, const Node *include);
