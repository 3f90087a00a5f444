#include "compile/guess/preludes.h"

#include "compile/guess/conditions.h"
#include "compile/guess/surroundings.h"
#include "compile/guess/text.h"
#include "compile/source.h"

#define MOST_PRELUDES 6

/* Errors that a macro can mend are to be expected, but no others: the file may be the host's C++.
 * `name` must be known with it, unless it is NULL. */
static bool can_go_in_front(const Diagnostics *errors, const char *path, const char *name)
{
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    FOR_EACH (error, errors, errors)
        if (text_has(
                error->message,
                "^redefinition|^too \\w+ arguments|file not found|(undeclared \\w+|type name) '%s'",
                name ? name : "") ||
            (g_strcmp0(error->file, whole) == 0 &&
             text_has(error->message, "'(namespace|template|class|using)'")))
            return false;
    return true;
}

/* Their number if none does. */
static size_t first_prelude_using(const Guesser *guesser, const char *name)
{
    for (size_t i = 0; i < guesser->preludes->len; i++) {
        g_autoptr(GString) text = source_read_file(guesser->preludes->pdata[i], NULL);
        if (text && text_has(text->str, "\\b%s\\b", name))
            return i;
    }
    return guesser->preludes->len;
}

/* Of the first call or definition; 0 without one, or where the number can vary. */
static unsigned count_arguments(const char *code, const char *name)
{
    g_autoptr(GPtrArray) found = text_matches(code, "\\b%s\\s*\\(", name);
    if (found->len == 0)
        return 0;
    g_auto(GStrv) arguments = text_arguments(code + ((Match *)found->pdata[0])->offset);
    for (char **argument = arguments; *argument; argument++)
        if (strchr(*argument, '#') || strstr(*argument, "..."))
            return 0;
    return g_strv_length(arguments);
}

static bool arguments_fit(const char *definer, const char *user, const char *name)
{
    unsigned taken = count_arguments(definer, name);
    unsigned given = count_arguments(user, name);
    return !taken || !given || taken == given;
}

/* The name's arguments must fit, and so must those of the other functions that both files have. */
static bool calls_fit(const char *definer, const char *user, const char *name)
{
    g_autoptr(GPtrArray) functions =
        text_matches(definer, "^\\w[\\w \\t*]*[ \\t*](\\w+)\\s*\\([^;{}]*\\)\\s*\\{");
    for (size_t i = 0; i < functions->len; i++)
        if (!arguments_fit(definer, user, ((Match *)functions->pdata[i])->groups[1]))
            return false;
    return arguments_fit(definer, user, name);
}

/* A file of other kernels has macros and tables of its own, whose names agree with ours only by
 * chance. */
static bool is_for_sharing(const char *definer, const char *name)
{
    return !text_has(definer, "\\b((__)?kernel|__global__)\\b[^;{]*\\bvoid\\b") ||
           !text_has(definer, DEFINE "%s\\b|\\b%s\\s*\\[", name, name);
}

static bool is_behind_flag(const char *code, const char *name)
{
    g_autoptr(GPtrArray) wanted = g_ptr_array_new_with_free_func(g_free);
    conditions_to_define(code, name, wanted);
    return wanted->len > 0;
}

bool preludes_add_definer(Guesser *guesser, const char *code, const char *name)
{
    const Job *job = guesser->compiler->job;
    g_autoptr(GPtrArray) files = guesser->looks_around && guesser->preludes->len < MOST_PRELUDES
                                     ? surroundings_find_definers(job->files->pdata[0], name)
                                     : g_ptr_array_new();
    for (size_t i = 0; i < files->len; i++) {
        const char *path = files->pdata[i];
        g_autoptr(GString) text = source_read_file(path, NULL);
        g_autofree char *definer = text_without_comments(text ? text->str : "");
        if (g_ptr_array_find_with_equal_func(guesser->preludes, path, g_str_equal, NULL) ||
            !calls_fit(definer, code, name) || !is_for_sharing(definer, name))
            continue;
        size_t place = first_prelude_using(guesser, name);
        g_ptr_array_insert(guesser->preludes, (int)place, g_strdup(path));
        g_auto(Diagnostics) errors = {0};
        if (guesser_try_text(guesser, guesser->compiler->source, &errors) &&
            can_go_in_front(&errors, path, is_behind_flag(definer, name) ? NULL : name))
            return true;
        g_ptr_array_remove_index(guesser->preludes, place);
    }
    return false;
}
