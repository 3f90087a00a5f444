#include "model/driver_options.h"

#include "base/status.h"

#define HIGHEST_LEVEL 3

typedef enum {
    DO_IGNORE,
    DO_SKIP,
    DO_KEEP,
    DO_DEFINE,
    DO_UNDEFINE,
    DO_SET_LANGUAGE,
    DO_SET_INPUT_KIND,
    DO_SET_LEVEL,
    DO_NOT_OPTIMISE,
    DO_REFUSE,
} Action;

typedef struct {
    const char *pattern;
    Action action;
    bool has_value; /* the pattern is a plain name, and the value is joined to it or follows */
} Rule;

/* The first row that matches counts. */
static const Rule rules[] = {
    {"-D", DO_DEFINE, true},
    {"-U", DO_UNDEFINE, true},
    {"-I", DO_SKIP, true},
    {"-cl-std", DO_SET_LANGUAGE, true},
    {"-cl-nv-cstd", DO_SET_LANGUAGE, true},
    {"-x", DO_SET_INPUT_KIND, true},
    {"-O?", DO_SET_LEVEL},
    {"-cl-opt-disable", DO_NOT_OPTIMISE},

    {"-w", DO_KEEP},
    {"-cl-single-precision-constant", DO_KEEP},
    {"-cl-denorms-are-zero", DO_KEEP},
    {"-cl-fp32-correctly-rounded-divide-sqrt", DO_KEEP},
    {"-cl-mad-enable", DO_KEEP},
    {"-cl-no-signed-zeros", DO_KEEP},
    {"-cl-unsafe-math-optimizations", DO_KEEP},
    {"-cl-finite-math-only", DO_KEEP},
    {"-cl-fast-relaxed-math", DO_KEEP},

    /* These change the times, and reach only their vendor's driver. */
    {"-cl-nv-maxrregcount", DO_KEEP, true},
    {"-cl-nv-opt-level", DO_KEEP, true},
    {"-cl-intel-*", DO_KEEP},

    /* Messages, debugging, and what goes into a binary. */
    {"-W*", DO_SKIP},
    {"-g", DO_SKIP},
    {"-g?", DO_SKIP},
    {"-gline-tables-only", DO_SKIP},
    {"-cl-kernel-arg-info", DO_SKIP},
    {"-cl-nv-verbose", DO_SKIP},
    {"-cl-nv-arch", DO_SKIP, true},
    {"-nv-line-info", DO_SKIP},
    {"-fbin-*", DO_SKIP},
    {"-fno-bin-*", DO_SKIP},
    {"-save-temps*", DO_SKIP},
    {"-spir-std", DO_SKIP, true},
    {"-create-library", DO_SKIP},
    {"-enable-link-options", DO_SKIP},
    /* Promises that older drivers refuse, and that every launch of oclude's keeps. */
    {"-cl-uniform-work-group-size", DO_SKIP},
    {"-cl-no-subgroup-ifp", DO_SKIP},
    {"-cl-strict-aliasing", DO_SKIP},

    /* Without the file that they name, the source is another one. */
    {"-include", DO_REFUSE, true},
    {"-imacros", DO_REFUSE, true},

    {"-isystem", DO_IGNORE, true},
    {"-Xclang", DO_IGNORE, true},
    {"-mllvm", DO_IGNORE, true},
    {"*", DO_IGNORE},
};

const char *driver_language(const char *name)
{
    /* OpenCL 2.1 and 2.2 have the language of 2.0. */
    static const char *const versions[][2] = {
        {"CL1.0", "CL1.0"},    {"CL1.1", "CL1.1"},         {"CL1.2", "CL1.2"}, {"CL2.0", "CL2.0"},
        {"CL2.1", "CL2.0"},    {"CL2.2", "CL2.0"},         {"CL3.0", "CL3.0"}, {"CLC++", "CLC++"},
        {"CLC++1.0", "CLC++"}, {"CLC++2021", "CLC++2021"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(versions); i++)
        if (g_ascii_strcasecmp(name, versions[i][0]) == 0)
            return versions[i][1];
    return NULL;
}

static const Rule *rule_for(const char *word)
{
    const Rule *rule = rules;
    while (rule->has_value ? !g_str_has_prefix(word, rule->pattern)
                           : !g_pattern_match_simple(rule->pattern, word))
        rule++;
    return rule;
}

static void keep(Job *job, const char *option)
{
    if (!g_ptr_array_find_with_equal_func(job->cl_options, option, g_str_equal, NULL))
        g_ptr_array_add(job->cl_options, g_strdup(option));
}

/* The macro may also be one of the compiler's. clang gets -U before any -D. */
static void undefine(Job *job, const char *name)
{
    for (size_t i = job->definitions->len; i-- > 0;) {
        const char *definition = job->definitions->pdata[i];
        if (g_str_has_prefix(definition, name) && strcspn(definition, "=(") == strlen(name))
            g_ptr_array_remove_index(job->definitions, i);
    }
    g_autofree char *option = g_strconcat("-U", name, NULL);
    keep(job, option);
}

/* Few drivers know -O, but all know this. */
static void disable_optimiser(Job *job)
{
    job->level = 0;
    keep(job, "-cl-opt-disable");
}

static void set_level(Job *job, char level)
{
    if (level == '0')
        disable_optimiser(job);
    else if (g_ascii_isdigit(level) && !g_ptr_array_find_with_equal_func(
                                           job->cl_options, "-cl-opt-disable", g_str_equal, NULL))
        job->level = MIN(g_ascii_digit_value(level), HIGHEST_LEVEL);
}

static bool set_language(Job *job, const char *name, GError **error)
{
    const char *language = driver_language(name);
    if (!language)
        return fail(error, STATUS_UNSUPPORTED,
                    "the program was built for the language '%s', which oclude does not know",
                    name);
    job->language = language;
    return true;
}

/* `whole` is the option with its value, as one word. */
static bool apply(Job *job, Action action, const char *whole, const char *value, GPtrArray *strings,
                  GError **error)
{
    switch (action) {
    case DO_IGNORE:
    case DO_SKIP:
        break;
    case DO_KEEP:
        keep(job, whole);
        break;
    case DO_DEFINE:
        g_ptr_array_add(strings, g_strdup(value));
        g_ptr_array_add(job->definitions, strings->pdata[strings->len - 1]);
        break;
    case DO_UNDEFINE:
        undefine(job, value);
        break;
    case DO_SET_LANGUAGE:
        return set_language(job, value, error);
    case DO_SET_INPUT_KIND:
        return !g_str_equal(value, "clc++") || set_language(job, value, error);
    case DO_SET_LEVEL:
        set_level(job, whole[strlen("-O")]);
        break;
    case DO_NOT_OPTIMISE:
        disable_optimiser(job);
        break;
    case DO_REFUSE:
        return fail(error, STATUS_UNSUPPORTED,
                    "a build option puts the file '%s' before the source, which oclude cannot "
                    "repeat; #include it in the source",
                    value);
    }
    return true;
}

bool job_take_driver_options(Job *job, char *const *words, GPtrArray *strings, GPtrArray *ignored,
                             GError **error)
{
    for (; *words; words++) {
        if (!**words)
            continue;
        const Rule *rule = rule_for(*words);
        const char *value = rule->has_value ? *words + strlen(rule->pattern) : "";
        if (rule->has_value && !*value && words[1])
            value = *++words;
        else if (*value == '=')
            value++;
        g_autofree char *whole =
            *value ? g_strconcat(rule->pattern, "=", value, NULL) : g_strdup(*words);
        /* Some drivers let a last option go without its value. */
        if (rule->action == DO_IGNORE || (rule->has_value && !*value))
            g_ptr_array_add(ignored, g_steal_pointer(&whole));
        else if (!apply(job, rule->action, whole, value, strings, error))
            return false;
    }
    return true;
}
