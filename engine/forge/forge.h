// A merge request on GitLab or a pull request on GitHub, behind one set of operations.
#pragma once

#include "engine/forge/address.h"
#include "engine/forge/api.h"

typedef struct Forge Forge;

typedef struct {
    Str author;
    Str head_id;
    Str description;
    const json_t *fields; // all that the forge said, for its own client
} MergeRequest;

typedef struct {
    Str id;
    Str author;
    Str body;
    Moment created;
    bool is_system;       // GitLab's own record of an event
    bool may_be_reworded; // it was edited on a forge where others than its author can do that
} ForgeComment;

typedef VEC(ForgeComment) ForgeCommentVec;

// A discussion on a line of the diff.
typedef struct {
    ForgeComment first;
    Str id; // empty if it cannot be resolved
    bool is_resolved;
    Str resolved_by;
} ForgeThread;

typedef VEC(ForgeThread) ForgeThreadVec;

// Where a thread starts: added lines of the head, within one hunk.
typedef struct {
    Str path;
    Str old_path;
    uint32_t first_line;
    uint32_t last_line;
} ThreadPlace;

// Each gives false with `api.problem` set. Reads retry by themselves. Those that write a comment
// make one attempt, since only the caller can tell whether another is still right.
typedef struct {
    bool (*read_request)(Forge *forge); // into forge->request
    bool (*read_login)(Str *login, Forge *forge);
    bool (*read_comments)(ForgeCommentVec *comments, Forge *forge);
    bool (*read_threads)(ForgeThreadVec *threads, Forge *forge);
    bool (*read_push_time)(Moment *pushed, Forge *forge); // of the request's head
    // Those whose approval stands and is for the request's head.
    bool (*read_approvers)(StrVec *approvers, Forge *forge, ForgeCommentVec comments);
    bool (*write_comment)(Forge *forge, Str id, Str body); // a new one if `id` is empty
    bool (*delete_comment)(Forge *forge, Str id);
    bool (*start_thread)(Forge *forge, const ThreadPlace *place, Str body);
    bool (*resolve_thread)(Forge *forge, const ForgeThread *thread, bool is_resolved);
} ForgeClient;

struct Forge {
    Arena *arena;
    ForgeAddress address;
    const ForgeClient *client;
    Api api;
    MergeRequest request;
    Str login;              // the token's own, once asked for
    const json_t *versions; // of GitLab's diff, once asked for
    StrVec remarks;         // what went wrong without stopping the work
};

extern const ForgeClient gitlab_client;
extern const ForgeClient github_client;

// Makes no call yet.
Forge *forge_open(Arena *arena, const ForgeAddress *address, const Rules *rules, Error *error);

// Reads the request, and fails if it has moved on from `head_id`. An empty one matches any head.
bool forge_read_request_at(Forge *forge, Str head_id);

// Fills in `forge->login`.
bool forge_identify(Forge *forge);

bool forge_is_gitlab(const Forge *forge);
Str forge_short_id(Str commit_id);

// Those whose latest deciding review in a GitHub list approves `head_id`, or any head if empty.
StrVec github_approvers(Arena *arena, JsonVec reviews, Str head_id);

__attribute__((format(printf, 2, 3))) void forge_remark(Forge *forge, const char *format, ...);
