// Private to change/: a repository's object database, opened once for each thread that reads.
// libgit2 holds a database's lock while it inflates, so threads that shared one would take turns.
#pragma once

#include <git2.h>

#include "engine/base/str.h"

typedef struct Databases Databases;

// `own` is the repository's database, of the objects in `folder`; it must outlive all reading.
Databases *databases_new(Arena *arena, git_odb *own, Str folder);

// A database for one thread to read from until it gives it back.
git_odb *databases_take(Databases *databases);
void databases_give_back(Databases *databases, git_odb *database);
