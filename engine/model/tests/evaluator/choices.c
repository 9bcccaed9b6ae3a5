// Calls that stand for several operators: `interpolate(x, mode="bilinear")` tests only one of them.
#include "engine/model/tests/evaluator/tensor.h"

// Empty if it is not known.
static Str chosen_mode(const Yaml *choice, const Arguments *options)
{
    const Value *mode = map_get(&options->keywords, setting_text(choice, "keyword"));
    if (!mode)
        mode = argument(options, setting_count(choice, "position"), NULL);
    if (mode)
        return mode->kind == VALUE_STRING && !mode->is_incomplete ? mode->text : S("");
    bool may_be_hidden = options->has_more_keywords || options->has_more_positionals;
    return may_be_hidden ? S("") : setting_text(choice, "default");
}

const TensorWord *chosen_operator(Evaluator *ev, const TensorWord *word, const Arguments *options,
                                  const Value *input)
{
    const Yaml *choice = yaml_get(setting(ev->settings, "choices"), word->callee.key);
    if (!choice || !options || !input || !input->tensor)
        return word;
    const Yaml *operators = setting(choice, "operators");
    const Layout *layout = &input->tensor->layout;
    Str mode = chosen_mode(choice, options);
    const Yaml *entry = yaml_get(operators, mode);
    if (!entry && !layout->has_unknown_rank)
        entry = yaml_get(operators, str_format(ev->arena, "%.*s %d", STR_ARG(mode), layout->rank));
    if (!entry)
        return word;
    TensorWord *chosen = NEW(ev->arena, TensorWord);
    *chosen = *word;
    chosen->callee.key = vocabulary_tensor_word(ev->vocabulary, yaml_text(entry))->callee.key;
    return chosen;
}
