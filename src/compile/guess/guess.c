#include "compile/guess/guess.h"

#include "compile/guess/branches.h"
#include "compile/guess/missing.h"
#include "compile/guess/refine.h"
#include "compile/guess/surroundings.h"

/* Adds what is missing and tries other values, until neither helps. False if a trial fails. */
static bool settle(Guesser *guesser)
{
    while (guesser_try(guesser)) {
        while (!missing_add(guesser))
            if (!guesser->looks_around || !refine_values(guesser))
                return true;
    }
    return false;
}

/* Keeps the step, and all that follows from it, if that leaves fewer errors than `limit`. */
static bool venture(Guesser *guesser, bool (*step)(Guesser *copy, const Diagnostics *errors),
                    size_t limit)
{
    g_auto(Guesser) copy = guesser_copy(guesser);
    bool is_better = step(&copy, &guesser->errors) && settle(&copy) && copy.errors.n_errors < limit;
    return guesser_adopt(guesser, &copy, is_better);
}

GPtrArray *guess_options(const Compiler *compiler)
{
    g_autofree char *host = surroundings_read_host(compiler->job->files->pdata[0]);
    g_auto(Guesser) guesser = guesser_new(compiler, host);
    for (bool goes_on = settle(&guesser); goes_on;)
        goes_on = venture(&guesser, branches_choose, guesser.errors.n_errors + 1) ||
                  venture(&guesser, missing_add_doubtful, guesser.errors.n_errors);
    return guesser_options(&guesser);
}

void guess_explain(const Compiler *compiler, GError **error)
{
    if (strstr((*error)->message, "looks like CUDA"))
        return;
    if (strstr((*error)->message, "file not found")) {
        error_append(error, " --guess looks for it in the folders around the file.");
        return;
    }
    g_auto(Guesser) guesser = guesser_new(compiler, NULL);
    settle(&guesser);
    if (guesser.n_guesses == 0)
        return;
    error_append(error, "\nIf the host program defines such names, add");
    FOR_EACH (guess, &guesser, guesses) {
        error_append(error, " -D%s=VALUE", guess->name);
        error_add_missing(*error, guess->name);
    }
    error_append(error, ", or let --guess make values up.");
}
