// What checks call: reporting findings and evidence, and small conveniences.
#include <assert.h>
#include <inttypes.h>

#include "engine/review/reviewer.h"
#include "engine/syntax/shape.h"

typedef VEC(Str) Lines;

Str reviewer_line(Reviewer *reviewer, Codebase *codebase, Str path, uint32_t line)
{
    Blob blob = snapshot_read(codebase->snapshot, path);
    if (blob.status != BLOB_READ)
        return (Str){0};
    Lines *lines = map_get(&reviewer->lines, blob.id);
    if (!lines) {
        lines = NEW(reviewer->arena, Lines);
        for (Str each; str_next_line(&each, &blob.bytes);)
            VEC_PUSH(reviewer->arena, lines, each);
        map_put(reviewer->arena, &reviewer->lines, blob.id, lines);
    }
    return line >= 1 && line <= lines->count ? lines->items[line - 1] : (Str){0};
}

// The check's arguments, and `{operator}` if there is room and it gave none.
static void complete_args(TextArg args[MAX_TEXT_ARGS], const TextArg *given, Str operator_name)
{
    size_t count = 0;
    for (; given && count < MAX_TEXT_ARGS && given[count].name; count++)
        args[count] = given[count];
    if (count < MAX_TEXT_ARGS)
        args[count] = (TextArg){"operator", operator_name};
}

static void locate(Finding *finding, CheckContext *cx, const Report *report)
{
    Reviewer *reviewer = cx->run->reviewer;
    Str path = report->path.len ? report->path : cx->path;
    if (path.len == 0 || !snapshot_has(cx->codebase->snapshot, path))
        return;
    finding->path = str_copy(reviewer->arena, path);
    finding->line = report->at ? node_line(report->at) : report->line;
    finding->last_line = report->at ? node_last_line(report->at) : report->line;
    finding->column = node_column(report->at);
    if (finding->line == 0)
        return;
    finding->source_line = reviewer_line(reviewer, cx->codebase, path, finding->line);
    const ChangedFile *file = change_file(reviewer->change, path);
    finding->is_on_added_line = file && changed_file_old_line(file, finding->line) == 0;
}

static Str identify(CheckContext *cx, const Finding *finding, const Report *report)
{
    Arena *arena = cx->run->reviewer->arena;
    if (report->identity.len)
        return str_copy(arena, report->identity);
    if (report->at)
        return str_format(arena, "%016" PRIx64, node_shape_hash(cx->scratch, report->at));
    return finding->line ? str_trim(finding->source_line) : text_plain(arena, finding->message);
}

static TextEditVec copy_edits(Arena *arena, TextEditVec edits)
{
    TextEditVec copy = {0};
    FOR_EACH(edit, edits)
        VEC_PUSH(arena, &copy,
                 (TextEdit){edit->start, edit->end, str_copy(arena, edit->replacement)});
    return copy;
}

void check_report(CheckContext *cx, const Report *report)
{
    CheckRun *run = cx->run;
    Arena *arena = run->reviewer->arena;
    const Message *message = item_message(cx->item, str_from(report->message));
    assert(message && "a check reports a message that its item lacks");

    Finding *finding = NEW(arena, Finding);
    *finding = (Finding){
        .item = cx->item,
        .check = run->check->name,
        .key = message->key,
        .status = message->status,
        .is_minor = message->is_minor,
        .is_unverified = message->is_unverified,
        .effect = message->effect,
        .operator_name =
            str_copy(arena, report->operator_name.len ? report->operator_name : run->operator_name),
        .cause = str_copy(arena, report->cause),
        .fix = copy_edits(arena, report->fix),
    };
    if (report->is_old_gap && finding->status == STATUS_FAIL
        && str_is(setting_text(cx->rules->settings, "adoption.old_gaps"), "warn"))
        finding->status = STATUS_WARN;

    TextArg args[MAX_TEXT_ARGS] = {0};
    complete_args(args, report->args, finding->operator_name);
    finding->message = text_fill(arena, message->text, args);
    finding->action = text_fill(arena, message->action, args);
    locate(finding, cx, report);
    const Node *function = node_enclosing(report->at, NODE_FUNCTION);
    Candidate candidate = {
        .finding = finding,
        .identity = identify(cx, finding, report),
        .function_name = str_copy(arena, node_name(function)),
        .fault_kind = report->variant_of ? str_from(report->variant_of) : message->key,
    };
    const Node *statement = function && report->identity.len ? node_statement(report->at) : NULL;
    if (statement)
        candidate.statement_shape = node_shape_hash(cx->scratch, statement);
    VEC_PUSH(arena, &run->candidates, candidate);
}

void check_evidence(CheckContext *cx, const char *key, const TextArg *args)
{
    CheckRun *run = cx->run;
    if (run->is_on_base)
        return;
    const Yaml *sentence = yaml_get(yaml_get(cx->item->entry, S("evidence")), str_from(key));
    assert(sentence && "a check names evidence that its item lacks");
    TextArg all_args[MAX_TEXT_ARGS] = {0};
    complete_args(all_args, args, run->operator_name);
    Arena *arena = run->reviewer->arena;
    VEC_PUSH(arena, &run->result->evidence, text_fill(arena, sentence->text, all_args));
}

void check_fail(CheckContext *cx, const char *format, ...)
{
    Reviewer *reviewer = cx->run->reviewer;
    if (reviewer->review->untrusted_because.len)
        return;
    va_list arguments;
    va_start(arguments, format);
    reviewer->review->untrusted_because = str_vformat(reviewer->arena, format, arguments);
    va_end(arguments);
}

static bool has_entries(const Item *item, const char *key)
{
    return yaml_get(item->entry, str_from(key)) && setting_texts(item->entry, key).count > 0;
}

bool check_judges(const CheckContext *cx, Str path)
{
    const Item *item = cx->item;
    CodeKind kind = path_code_kind(cx->rules, path);
    bool is_of_kind = has_entries(item, "code")
                          ? setting_lists(item->entry, "code", str_from(code_kind_name(kind)))
                          : kind == CODE_PRODUCT;
    return is_of_kind && item_mode_at(item, path) != MODE_OFF
           && (!has_entries(item, "paths") || setting_selects(item->entry, "paths", path))
           && !(has_entries(item, "exclude") && setting_selects(item->entry, "exclude", path));
}

Topic check_topic(const CheckContext *cx)
{
    Topic topic = {0};
    if (yaml_get(cx->settings, S("explained_by")))
        topic.words = setting_texts(cx->settings, "explained_by");
    if (yaml_get(cx->settings, S("explanation_always_asks")))
        topic.always_asks = setting_flag(cx->settings, "explanation_always_asks");
    return topic;
}

bool check_is_explained(const CheckContext *cx, const Node *node)
{
    return comment_explains(cx->codebase, node, check_topic(cx));
}

TextEditVec check_replace(CheckContext *cx, const Node *node, Str replacement)
{
    TextEditVec edits = {0};
    size_t start = node_offset(node);
    VEC_PUSH(cx->scratch, &edits, (TextEdit){start, start + node_text(node).len, replacement});
    return edits;
}

Str check_place(const CheckContext *cx, Str path, uint32_t line)
{
    return str_format(cx->scratch, "%.*s:%" PRIu32, STR_ARG(path), line);
}

Str check_number(const CheckContext *cx, double number)
{
    Str text = str_format(cx->scratch, "%.12g", number);
    Str mantissa;
    Str exponent;
    // People write 1e-5 where printf writes 1e-05.
    if (!str_cut(&mantissa, &exponent, text, S("e-0")))
        return text;
    return str_format(cx->scratch, "%.*se-%.*s", STR_ARG(mantissa), STR_ARG(exponent));
}
