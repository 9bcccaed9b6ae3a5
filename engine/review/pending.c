#include "engine/model/tests/coverage.h"

const OperatorChanges *operator_changes(const Revisions *revisions)
{
    return NEW(revisions->head->arena, OperatorChanges);
}
