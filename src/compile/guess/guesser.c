#include "compile/guess/guesser.h"

#include "compile/guess/completion.h"
#include "compile/guess/diagnose.h"
#include "compile/guess/text.h"
#include "compile/headers.h"
#include "compile/source.h"

Guesser guesser_new(const Compiler *compiler, const char *host)
{
    return (Guesser){compiler,
                     host != NULL,
                     .folders = g_ptr_array_new_with_free_func(g_free),
                     .preludes = g_ptr_array_new_with_free_func(g_free),
                     .considered = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                     .host = host ? host : ""};
}

static void guess_clear(Guess *guess)
{
    g_free(guess->name);
    g_ptr_array_unref(guess->options);
}

void guesser_forget_values(Guesser *guesser)
{
    g_hash_table_remove_all(guesser->considered);
    size_t n_kept = 0;
    FOR_EACH (guess, guesser, guesses) {
        if (guess->options->len > 1) {
            guess_clear(guess);
            continue;
        }
        g_hash_table_add(guesser->considered, g_strdup(guess->name));
        guesser->guesses[n_kept++] = *guess;
    }
    list_resize(guesser, guesses, n_kept);
}

void guesser_clear(Guesser *guesser)
{
    FOR_EACH (guess, guesser, guesses)
        guess_clear(guess);
    g_free(guesser->guesses);
    g_ptr_array_unref(guesser->folders);
    g_ptr_array_unref(guesser->preludes);
    g_hash_table_unref(guesser->considered);
    diagnostics_clear(&guesser->errors);
}

static void append_each(GPtrArray *list, const char *prefix, const GPtrArray *texts)
{
    for (size_t i = 0; i < texts->len; i++)
        g_ptr_array_add(list, g_strconcat(prefix, texts->pdata[i], NULL));
}

Guesser guesser_copy(const Guesser *guesser)
{
    Guesser copy = guesser_new(guesser->compiler, guesser->looks_around ? guesser->host : NULL);
    copy.trials = guesser->trials;
    append_each(copy.folders, "", guesser->folders);
    append_each(copy.preludes, "", guesser->preludes);
    FOR_EACH (guess, guesser, guesses)
        *list_add(&copy, guesses) =
            (Guess){g_strdup(guess->name), g_ptr_array_ref(guess->options), guess->chosen};
    g_autofree void **names = g_hash_table_get_keys_as_array(guesser->considered, NULL);
    for (void **name = names; *name; name++)
        g_hash_table_add(copy.considered, g_strdup(*name));
    return copy;
}

bool guesser_adopt(Guesser *guesser, Guesser *copy, bool is_better)
{
    guesser->trials = copy->trials;
    if (is_better) {
        Guesser worse = *guesser;
        *guesser = *copy;
        *copy = worse;
    }
    return is_better;
}

bool guesser_consider(Guesser *guesser, const char *name)
{
    const GPtrArray *given = guesser->compiler->job->definitions;
    for (size_t i = 0; i < given->len; i++)
        if (text_has(given->pdata[i], "^%s\\b", name))
            return false;
    return g_hash_table_add(guesser->considered, g_strdup(name));
}

bool guesser_add(Guesser *guesser, const char *name, GPtrArray *options)
{
    if (options->len)
        *list_add(guesser, guesses) = (Guess){g_strdup(name), options};
    else
        g_ptr_array_unref(g_steal_pointer(&options));
    return options;
}

GPtrArray *guesser_options(const Guesser *guesser)
{
    GPtrArray *options = g_ptr_array_new_with_free_func(g_free);
    append_each(options, "-I", guesser->folders);
    append_each(options, GUESSED_PRELUDE, guesser->preludes);
    FOR_EACH (guess, guesser, guesses)
        g_ptr_array_add(options, g_strdup(guess->options->pdata[guess->chosen]));
    return options;
}

/* The rest of the time is for the run, or for naming the error that remains. */
static bool has_time(const Deadline *deadline)
{
    return !deadline || deadline->at == NO_DEADLINE ||
           deadline_left_s(deadline) > deadline->seconds / 2;
}

bool guesser_try_text(Guesser *guesser, GBytes *source, Diagnostics *errors)
{
    Compiler compiler = *guesser->compiler;
    if (!has_time(compiler.deadline) || guesser->trials >= diagnose_most_trials(compiler.job))
        return false;
    guesser->trials++;
    g_autoptr(GPtrArray) options = guesser_options(guesser);
    g_auto(CompletedJob) job = completed_job(compiler.job, options);
    g_autoptr(GBytes) whole = completed_source(source, options);
    compiler.job = &job;
    compiler.source = whole;
    diagnostics_clear(errors);
    return diagnose(&compiler, errors);
}

bool guesser_try(Guesser *guesser)
{
    return guesser_try_text(guesser, guesser->compiler->source, &guesser->errors);
}

char *guesser_source(const Guesser *guesser)
{
    GBytes *source = guesser->compiler->source;
    return g_strndup(g_bytes_get_data(source, NULL), g_bytes_get_size(source));
}

char *guesser_all_text(const Guesser *guesser)
{
    g_autofree char *source = guesser_source(guesser);
    GString *text = g_string_new(source);
    g_autoptr(GPtrArray) options = guesser_options(guesser);
    g_auto(CompletedJob) job = completed_job(guesser->compiler->job, options);
    g_autoptr(GPtrArray) headers = headers_spelt_out(job.files->pdata[0], job.include_folders);
    append_each(headers, "", guesser->preludes);
    for (size_t i = 0; i < headers->len; i++) {
        g_autoptr(GString) header = source_read_file(headers->pdata[i], NULL);
        g_string_append_printf(text, "\n%s", header ? header->str : "");
    }
    return g_string_free(text, false);
}

char *guesser_code_at(const Guesser *guesser, const Diagnostic *error, size_t *offset)
{
    g_autoptr(GString) file = source_read_file(error->file, NULL);
    g_autofree char *source = file ? NULL : guesser_source(guesser);
    char *code = text_without_comments(file ? file->str : source);
    /* The standard input's text starts with a #line. */
    *offset = text_line_start(code, error->line + !file);
    return code;
}
