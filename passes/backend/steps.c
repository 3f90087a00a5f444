#include "backend/steps.h"

Steps *steps_new(size_t n_labels)
{
    Steps *steps = g_new0(Steps, 1);
    steps->steps = g_array_new(false, false, sizeof(Step));
    steps->labels = g_array_set_size(g_array_new(false, true, sizeof(size_t)), n_labels);
    steps->types = g_hash_table_new(g_str_hash, g_str_equal);
    return steps;
}

void steps_free(Steps *steps)
{
    if (!steps)
        return;
    g_array_unref(steps->steps);
    g_array_unref(steps->labels);
    g_hash_table_unref(steps->types);
    g_free(steps);
}

size_t steps_new_label(Steps *steps)
{
    return g_array_set_size(steps->labels, steps->labels->len + 1)->len - 1;
}

void steps_place_label(Steps *steps, size_t label)
{
    g_array_index(steps->labels, size_t, label) = steps->steps->len;
}

void steps_add(Steps *steps, const char *statement, const char *result)
{
    g_array_append_val(steps->steps, ((Step){statement, result, NO_LABEL}));
}

void steps_add_last(Steps *steps, const char *statement)
{
    g_array_append_val(steps->steps, ((Step){statement, NULL, NO_LABEL, true}));
}

void steps_add_jump(Steps *steps, const char *condition, size_t label)
{
    g_array_append_val(steps->steps, ((Step){condition, NULL, label, !condition}));
}

static bool is_word_character(char c)
{
    return g_ascii_isalnum(c) || c == '_';
}

size_t steps_next_word(const char **at)
{
    while (**at && **at != '"' && !is_word_character(**at))
        ++*at;
    const char *end = *at;
    if (*end != '"') {
        while (is_word_character(*end))
            end++;
        return end - *at;
    }
    for (end++; *end != '"'; end++)
        end += *end == '\\';
    return end + 1 - *at;
}
