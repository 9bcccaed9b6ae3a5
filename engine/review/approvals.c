#include "engine/review/approvals.h"

bool login_is_among(Str login, StrVec people)
{
    login = str_without_prefix(login, S("@"));
    FOR_EACH(person, people) {
        if (login.len && str_eq_ignoring_case(login, str_without_prefix(*person, S("@"))))
            return true;
    }
    return false;
}

Str approvals_given_by(const Approvals *approvals, StrVec people)
{
    if (!approvals || !approvals->are_known)
        return (Str){0};
    FOR_EACH(person, people) {
        if (login_is_among(*person, approvals->approvers))
            return *person;
    }
    return (Str){0};
}
