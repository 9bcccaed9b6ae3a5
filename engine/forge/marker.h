// The hidden first line of our comments, through which one run tells the next what it found:
//     <!-- prcheck:summary v1 head=ID seen=SECONDS open=A1:9f2c,D6:07aa before=ID was=A1:9f2c -->
//     <!-- prcheck:inline v1 open=A1:9f2c,A3:b410 -->
#pragma once

#include "engine/forge/forge.h"
#include "engine/review/review.h"

// The open findings of one head, each as a tag: its item, a colon and its fingerprint.
typedef struct {
    Str head_id;
    StrVec tags;
    bool has_tags; // false if there were too many to record
} MarkedRun;

typedef struct {
    MarkedRun latest;
    MarkedRun before; // the last run for another head
    Moment seen;      // when the latest head was first reported on
} Marker;

Str marker_tag(Arena *arena, const Finding *finding);
Str marker_item(Arena *arena, const Item *item); // as tags spell it
Str marker_tag_item(Str tag);

Str marker_for_summary(Arena *arena, const Marker *marker);
Str marker_for_thread(Arena *arena, StrVec tags);

// Whether the token's owner wrote the comment and began it with a marker of this kind. A marker of
// another version is ours too, but reads as empty.
bool marker_read_summary(Marker *marker, const Forge *forge, const ForgeComment *comment);
bool marker_read_thread(StrVec *tags, const Forge *forge, const ForgeComment *comment);
