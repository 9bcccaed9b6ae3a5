// Writes a formula as code.
#include "engine/base/buf.h"
#include "engine/model/vectors/formula.h"

enum {
    LEGIBLE_LENGTH = 80,
    LONGEST_TEXT = 130,
    MOST_LEVELS = 8,
};

typedef struct {
    Buf out;
    bool shows_types;
    unsigned levels; // of operations that may yet be written out
} Writer;

static void write_formula(Writer *writer, const Formula *formula);

// What cannot be written out in full is clearer by its name than in part.
static bool is_elided(const Writer *writer, const Formula *operand)
{
    if (operand->kind != FORMULA_OPERATION)
        return false;
    return writer->levels == 0 || (operand->variable.len && operand->depth > writer->levels);
}

static bool is_infix(const Formula *formula)
{
    return formula->kind == FORMULA_OPERATION && !formula->is_function
           && formula->operand_count > 1;
}

static bool binds_tighter(const Formula *inner, const Formula *outer)
{
    return (formula_is(inner, "*") || formula_is(inner, "/"))
           && (formula_is(outer, "+") || formula_is(outer, "-")) && outer->operand_count == 2;
}

static void write_operand(Writer *writer, const Formula *parent, size_t index)
{
    const Formula *operand = parent->operands[index];
    Str own_type = operand->precision.len ? operand->precision : operand->type;
    Str held = operand->rounded_to.len ? operand->rounded_to : own_type;
    bool is_rounded = writer->shows_types && operand->rounded_to.len;
    bool is_widened = writer->shows_types && held.len && parent->precision.len
                      && !str_eq(held, parent->precision);
    bool is_grouped = !is_rounded && !is_widened && is_infix(operand) && !parent->is_function
                      && !binds_tighter(operand, parent) && !is_elided(writer, operand);
    if (is_widened)
        buf_printf(&writer->out, "%.*s(", STR_ARG(parent->precision));
    if (is_rounded || is_grouped)
        buf_printf(&writer->out, "%.*s(", STR_ARG(is_rounded ? operand->rounded_to : S("")));
    if (is_elided(writer, operand))
        buf_add(&writer->out, operand->variable.len ? operand->variable : S("..."));
    else
        write_formula(writer, operand);
    buf_add(&writer->out, str_slice(S("))"), 0, (size_t)is_widened + (is_rounded || is_grouped)));
}

static void write_operation(Writer *writer, const Formula *formula)
{
    writer->levels--;
    Str name = formula->scalar_function.len ? formula->scalar_function : formula->name;
    if (!is_infix(formula))
        buf_printf(&writer->out, "%.*s%s", STR_ARG(name), formula->is_function ? "(" : "");
    for (size_t i = 0; i < formula->operand_count; i++) {
        if (i > 0 && formula->is_function)
            buf_add(&writer->out, S(", "));
        else if (i > 0)
            buf_printf(&writer->out, " %.*s ",
                       STR_ARG(formula_is(formula, "?:") ? str_slice(name, i - 1, i) : name));
        write_operand(writer, formula, i);
    }
    if (formula->is_function)
        buf_add_char(&writer->out, ')');
    writer->levels++;
}

static void write_formula(Writer *writer, const Formula *formula)
{
    if (writer->out.len > LONGEST_TEXT)
        return;
    if (formula->kind == FORMULA_OPERATION)
        write_operation(writer, formula);
    else if (formula->kind == FORMULA_CONSTANT)
        buf_printf(&writer->out, "%.8g", formula->value);
    else
        buf_add(&writer->out, formula->name);
}

Str formula_text(Arena *arena, const Formula *formula, bool shows_types)
{
    Str text = {0};
    for (unsigned levels = MOST_LEVELS; levels > 0; levels--) {
        Writer writer = {buf_new(arena), shows_types, levels};
        write_formula(&writer, formula);
        text = buf_text(&writer.out);
        if (text.len <= LEGIBLE_LENGTH)
            break;
    }
    return text.len > LONGEST_TEXT ? str_concat(arena, str_slice(text, 0, LONGEST_TEXT), S("..."))
                                   : text;
}
