#include "engine/forge/marker.h"

#include "engine/base/buf.h"

#define OPENING "<!-- prcheck:"
#define VERSION "v1"
#define CLOSING " -->"

enum {
    MOST_TAG_BYTES = 8000, // in one list, so that the report keeps most of the comment
};

Str marker_item(Arena *arena, const Item *item)
{
    Buf id = buf_new(arena);
    for (size_t i = 0; i < item->id.len; i++) {
        char c = item->id.ptr[i];
        bool is_lone_dash = c == '-' && i > 0 && item->id.ptr[i - 1] != '-';
        buf_add_char(&id, (char)(char_is_word(c) || is_lone_dash ? c : '_'));
    }
    return buf_text(&id);
}

Str marker_tag(Arena *arena, const Finding *finding)
{
    return str_format(arena, "%s:%.*s", marker_item(arena, finding->item).ptr,
                      STR_ARG(finding->fingerprint));
}

Str marker_tag_item(Str tag)
{
    Str item;
    str_cut(&item, NULL, tag, S(":"));
    return item;
}

static void add_run(Buf *out, const MarkedRun *run, const char *head_key, const char *tags_key)
{
    if (run->head_id.len == 0)
        return;
    buf_printf(out, " %s=%.*s", head_key, STR_ARG(run->head_id));
    Str tags = str_join(out->arena, run->tags, S(","));
    if (run->has_tags && tags.len <= MOST_TAG_BYTES)
        buf_printf(out, " %s=%s", tags_key, tags.ptr);
}

Str marker_for_summary(Arena *arena, const Marker *marker)
{
    Buf out = buf_new(arena);
    buf_printf(&out, OPENING "summary " VERSION " seen=%lld",
               (long long)(marker->seen / MOMENTS_IN_SECOND));
    add_run(&out, &marker->latest, "head", "open");
    add_run(&out, &marker->before, "before", "was");
    buf_add(&out, S(CLOSING "\n"));
    return buf_text(&out);
}

Str marker_for_thread(Arena *arena, StrVec tags)
{
    Buf list = buf_new(arena);
    for (size_t i = 0; i < tags.count && list.len < MOST_TAG_BYTES; i++)
        buf_printf(&list, "%s%.*s", i > 0 ? "," : "", STR_ARG(tags.items[i]));
    return str_format(arena, OPENING "inline " VERSION " open=%s" CLOSING "\n",
                      buf_text(&list).ptr);
}

// The marker's `key=value` words.
static bool read_words(StrVec *words, const Forge *forge, const ForgeComment *comment, Str opening)
{
    Str content;
    *words = (StrVec){0};
    if (!str_eq_ignoring_case(comment->author, forge->login)
        || !str_starts_with(comment->body, opening)
        || !str_cut(&content, NULL, str_skip(comment->body, opening.len), S(CLOSING)))
        return false;
    if (str_starts_with(content, S(VERSION " ")))
        *words = str_split(forge->arena, content, S(" "));
    return true;
}

static bool find_value(Str *value, StrVec words, const char *key)
{
    FOR_EACH(word, words) {
        Str name;
        if (str_cut(&name, value, *word, S("=")) && str_is(name, key))
            return true;
    }
    *value = (Str){0};
    return false;
}

static MarkedRun read_run(Arena *arena, StrVec words, const char *head_key, const char *tags_key)
{
    MarkedRun run = {0};
    Str tags;
    find_value(&run.head_id, words, head_key);
    run.has_tags = find_value(&tags, words, tags_key);
    if (tags.len > 0)
        run.tags = str_split(arena, tags, S(","));
    return run;
}

bool marker_read_summary(Marker *marker, const Forge *forge, const ForgeComment *comment)
{
    StrVec words;
    if (!read_words(&words, forge, comment, S(OPENING "summary ")))
        return false;
    *marker = (Marker){
        .latest = read_run(forge->arena, words, "head", "open"),
        .before = read_run(forge->arena, words, "before", "was"),
    };
    Str seen;
    int64_t seconds;
    if (find_value(&seen, words, "seen") && str_to_integer(&seconds, seen) && seconds > 0
        && seconds < INT64_MAX / MOMENTS_IN_SECOND)
        marker->seen = seconds * MOMENTS_IN_SECOND;
    return true;
}

bool marker_read_thread(StrVec *tags, const Forge *forge, const ForgeComment *comment)
{
    StrVec words;
    if (!read_words(&words, forge, comment, S(OPENING "inline ")))
        return false;
    *tags = read_run(forge->arena, words, "head", "open").tags;
    return true;
}
