#include "cli/post.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/approvals.h"
#include "engine/base/file.h"
#include "engine/forge/publish.h"
#include "report/comment.h"
#include "report/report.h"

static const CommentWriter comment_writer = {
    .summary = report_summary_comment,
    .inline_comment = report_inline_comment,
};

static Forge *open_forge(Invocation *invocation, const Review *review, Error *error)
{
    if (review->change->head_id.len == 0) {
        error_set(error, "only a review of commits can be posted");
        return NULL;
    }
    ForgeAddress address;
    if (!approvals_forge_address(&address, invocation, error))
        return NULL;
    return forge_open(invocation->arena, &address, review->rules, error);
}

static const char *refusal_advice(const Forge *forge)
{
    long status = forge->api.reply.status;
    if (status != HTTP_UNAUTHORIZED && status != HTTP_FORBIDDEN && status != HTTP_NOT_FOUND)
        return "";
    if (forge_is_gitlab(forge))
        return "; the token needs the api scope and at least the Reporter role";
    return "; the token needs `pull-requests: write`, which a fork's workflow does not get";
}

static void remark_on_failure(Invocation *invocation, const Forge *forge, const char *what)
{
    command_remark(invocation, "%s not posted: %.*s%s", what, STR_ARG(forge->api.problem),
                   refusal_advice(forge));
}

void post_review(Invocation *invocation, const Review *review)
{
    Error error = {.arena = invocation->arena};
    Forge *forge = open_forge(invocation, review, &error);
    if (!forge) {
        command_remark(invocation, "the review was not posted: %.*s", STR_ARG(error.message));
        return;
    }
    if (!publish_summary(forge, review, &comment_writer))
        remark_on_failure(invocation, forge, "the review was");
    else if (!publish_threads(forge, review, &comment_writer))
        remark_on_failure(invocation, forge, "the summary is up to date, but inline comments were");
    FOR_EACH(remark, forge->remarks)
        command_remark(invocation, "%.*s", STR_ARG(*remark));
}

// The limit is for all that the step writes, and GitHub drops a summary that passes it.
static bool append_report(int descriptor, const char *path, const Review *review, Error *error)
{
    size_t limit = setting_count(review->rules->settings, "forge.comment_size.github_step_summary");
    struct stat status;
    size_t used = fstat(descriptor, &status) == 0 ? (size_t)status.st_size : 0;
    if (used + 1 >= limit)
        return error_set(error, "%s is full", path);
    Buf out = buf_new(error->arena);
    if (used > 0)
        buf_add_char(&out, '\n');
    ReportOptions options = {.size_limit = limit - used - 1};
    report_format(S("markdown"))->write(&out, review, &options);
    return file_write_descriptor(descriptor, str_from(path), buf_text(&out), error);
}

void post_step_summary(Invocation *invocation, const Review *review)
{
    const char *path = getenv("GITHUB_STEP_SUMMARY");
    if (!path || path[0] == '\0')
        return;
    Error error = {.arena = invocation->arena};
    int descriptor = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, DEFFILEMODE);
    if (descriptor < 0) {
        error_set(&error, "%s: %s", path, strerror(errno));
    } else {
        append_report(descriptor, path, review, &error);
        close(descriptor);
    }
    if (error.message.len > 0)
        command_remark(invocation, "no step summary was written: %.*s", STR_ARG(error.message));
}
