// The rows of a table that is filled after its definition, as by a decorator in each module.
#pragma once

#include "engine/model/operators/python_walk.h"

// Replaces the rows of a loop over `iterated` if any code of the back end edits that table. Gives
// whether the rows are complete.
bool amend_table_rows(RowVec *rows, Walk *outer, Constant iterated, bool is_complete);
