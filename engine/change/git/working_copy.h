// Private to change/: the files on disk that git tracks or would add.
#pragma once

#include "engine/change/store.h"

Snapshot *working_copy_snapshot(Snapshot *index);

// For the store, which holds its lock. `tracked` is the index's folder, or NULL.
Folder *working_copy_read_folder(Store *store, const char *disk_path, const Folder *tracked);
void working_copy_read_file(Store *store, Entry *file, size_t size_limit);
