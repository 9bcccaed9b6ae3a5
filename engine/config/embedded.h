// The files of rules/, as the build embeds them.
#pragma once

typedef struct {
    const char *path; // below rules/
    const char *start;
    const char *end;
} EmbeddedFile;

// Sorted by path; ends with a NULL path.
extern const EmbeddedFile embedded_files[];
