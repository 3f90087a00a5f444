#include "tune/instance.h"

#include "compile/kernel_names.h"

#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

static bool is_instance(const Job *job)
{
    return languages[job_language(job)].has_templates && kernel_name_is_instance(job->kernel);
}

static char *value_in(const json_t *configuration, const char *word)
{
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach ((json_t *)configuration, name, value)
        if (g_str_equal(name, word))
            return space_value_text(value);
    return NULL;
}

bool instance_declares(const TuningProblem *problem, const char *name)
{
    if (!is_instance(problem->job))
        return false;
    g_autofree char *escaped = g_regex_escape_string(name, -1);
    g_autofree char *as_argument = g_strdup_printf("<.*\\b%s\\b", escaped);
    /* After a type, so that a default value is no declaration. */
    g_autofree char *as_parameter =
        g_strdup_printf("\\btemplate\\s*<[^;{}()]*\\w\\s+%s\\s*[,>=]", escaped);
    return g_regex_match_simple(as_argument, problem->job->kernel, G_REGEX_RAW, 0) &&
           g_regex_match_simple(as_parameter, problem->text, G_REGEX_RAW, 0);
}

char *instance_name(const TuningProblem *problem, const json_t *configuration)
{
    const char *kernel = problem->job->kernel;
    if (!is_instance(problem->job))
        return g_strdup(kernel);
    const char *at = strchr(kernel, '<');
    GString *text = g_string_new_len(kernel, at - kernel);
    while (*at) {
        g_autofree char *word = g_strndup(at, MAX(strspn(at, NAME_CHARACTERS), 1));
        g_autofree char *value = value_in(configuration, word);
        g_string_append(text, value ? value : word);
        at += strlen(word);
    }
    return g_string_free(text, false);
}
