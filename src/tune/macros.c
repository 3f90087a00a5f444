#include "tune/macros.h"

#include "tune/instance.h"

#include <inttypes.h>

static bool is_defined(const Job *job, const char *name)
{
    for (size_t i = 0; i < job->definitions->len; i++) {
        const char *definition = job->definitions->pdata[i];
        if (strcspn(definition, "=") == strlen(name) && g_str_has_prefix(definition, name))
            return true;
    }
    return false;
}

static bool has_word(const char *text, const char *word)
{
    for (const char *at = strstr(text, word); at; at = strstr(at + 1, word))
        if (!g_ascii_isalnum(at[strlen(word)]) && at[strlen(word)] != '_')
            return true;
    return false;
}

/* The stem alone is there to have an axis pasted on. */
static bool is_mentioned(const TuningProblem *problem, const Job *job, const char *stem,
                         const char *name)
{
    bool mentioned =
        problem->hides_headers || has_word(problem->text, name) || has_word(problem->text, stem);
    for (size_t i = 0; i < job->definitions->len; i++)
        mentioned |= has_word(job->definitions->pdata[i], name);
    return mentioned;
}

static void add_macro(const TuningProblem *problem, const Job *job, const char *stem,
                      const char *ending, uint64_t value, GPtrArray *macros)
{
    g_autofree char *name = g_strconcat(stem, ending, NULL);
    if (!is_defined(job, name) && !instance_declares(problem, name) &&
        is_mentioned(problem, job, stem, name))
        g_ptr_array_add(macros, g_strdup_printf("%s=%" PRIu64, name, value));
}

GPtrArray *macros_wanted(const TuningProblem *problem, const ConfiguredJob *job)
{
    static const char *const axes[] = {"x", "y", "z"};
    GPtrArray *macros = g_ptr_array_new_with_free_func(g_free);
    const Geometry *geometry = &job->geometry;
    for (unsigned axis = 0; axis < 3; axis++) {
        /* The search chooses sizes only once the source is compiled. */
        if (!geometry->dims || (!job->local_dims && axis < geometry->dims))
            continue;
        add_macro(problem, job, "block_size_", axes[axis], geometry->local[axis], macros);
        add_macro(problem, job, "grid_size_", axes[axis],
                  geometry->global[axis] / geometry->local[axis], macros);
    }
    add_macro(problem, job, "kernel_tuner", "", 1, macros);
    return macros;
}

GBytes *macros_drop_unrolling(const TuningProblem *problem, const json_t *configuration)
{
    g_autoptr(GString) names = g_string_new(NULL);
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach ((json_t *)configuration, name, value)
        if (strstr(name, "loop_unroll_factor") && json_is_number(value) &&
            json_number_value(value) == 0)
            g_string_append_printf(names, "%s%s", names->len ? "|" : "", name);
    if (names->len == 0)
        return NULL;
    /* Each stays within its line, so that no line gets another number. */
    g_autofree char *pattern = g_strdup_printf(
        "(?(DEFINE)(?<factor>[\\t (]+(%s)\\b))"
        "(^\\h*#\\h*pragma\\h+unroll(?&factor)[\\t )]*(?=$|\\r|/[/*])"
        "|_Pragma\\h*\\(\\h*\"unroll(?&factor)[\\t )]*\"\\h*\\)"
        "|__attribute__\\h*\\(\\(\\h*opencl_unroll_hint(?&factor)\\h*\\)\\h*\\)\\))",
        names->str);
    g_autoptr(GRegex) hint = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    size_t size = 0;
    const char *source = g_bytes_get_data(problem->source, &size);
    g_autofree char *edited = g_regex_replace_literal(hint, source, (gssize)size, 0, "", 0, NULL);
    return edited && strlen(edited) < size ? g_bytes_new(edited, strlen(edited)) : NULL;
}
