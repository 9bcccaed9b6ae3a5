#include "engine/model/tests/coverage.h"

const OperatorChanges *operator_changes(const Revisions *revisions)
{
    return NEW(revisions->head->arena, OperatorChanges);
}

Coverage operator_coverage(Codebase *codebase, const Operator *op)
{
    return (Coverage){.is_uncertain = codebase && op};
}
