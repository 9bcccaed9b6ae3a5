// A `std::move` that copies, blocks elision, or is followed by a use.
#include "engine/check.h"
#include "engine/model/flow/shapes.h"
#include "engine/model/ownership/moves.h"

static void report(CheckContext *cx, Report finding, const Node *use)
{
    finding.args[0] = (TextArg){"name", node_excerpt(cx->scratch, moved_operand(finding.at))};
    finding.args[1] = (TextArg){"line", check_number(cx, node_line(use))};
    check_report(cx, &finding);
}

static void on_call(CheckContext *cx, const Node *move)
{
    const Node *operand = moved_operand(move);
    if (!operand)
        return;
    if (move_blocks_elision(cx->codebase, move)) {
        TextEditVec fix = check_replace(cx, move, node_text(operand));
        report(cx, (Report){.message = "blocks-elision", .at = move, .fix = fix}, NULL);
        return;
    }
    if (moves_from_const(cx->codebase, move)) {
        report(cx, (Report){.message = "move-from-const", .at = move}, NULL);
        return;
    }
    const Node *use = use_after_move(cx->codebase, (Site){cx->path, move});
    const char *message = use == operand ? "moved-each-turn" : "use-after-move";
    if (use)
        report(cx, (Report){.message = message, .at = move}, use);
}

const Check check_misused_move = {
    .name = "misused_move",
    .languages = LANG_CPP,
    .on = {[NODE_CALL] = on_call},
};
