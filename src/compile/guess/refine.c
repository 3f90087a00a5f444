#include "compile/guess/refine.h"

#include "compile/guess/text.h"

#define MOST_ERRORS_READ 80

static char *faulty_lines(const Guesser *guesser)
{
    GString *lines = g_string_new(NULL);
    for (size_t i = 0; i < MIN(guesser->errors.n_errors, MOST_ERRORS_READ); i++) {
        const Diagnostic *error = &guesser->errors.errors[i];
        size_t offset = 0;
        g_autofree char *code = error->file ? guesser_code_at(guesser, error, &offset) : NULL;
        if (code)
            g_string_append_printf(lines, "%.*s\n", (int)strcspn(code + offset, "\n"),
                                   code + offset);
    }
    return g_string_free(lines, false);
}

static bool adopt_if_better(Guesser *guesser, Guesser *copy)
{
    return guesser_adopt(guesser, copy,
                         guesser_try(copy) && copy->errors.n_errors < guesser->errors.n_errors);
}

/* Keeps the value with the fewest errors, and of equals the likeliest. */
static bool try_other_values(Guesser *guesser, size_t index)
{
    size_t before = guesser->guesses[index].chosen;
    for (size_t i = 0; i < guesser->guesses[index].options->len && guesser->errors.n_errors; i++) {
        if (i == before)
            continue;
        g_auto(Guesser) copy = guesser_copy(guesser);
        copy.guesses[index].chosen = i;
        adopt_if_better(guesser, &copy);
    }
    return guesser->guesses[index].chosen != before;
}

static bool is_type(const Guess *guess)
{
    return text_has(guess->options->pdata[guess->chosen], "=" SCALAR_TYPE "\\d*$");
}

/* Types that meet in expressions cannot change one at a time. */
static bool try_for_all_floats(Guesser *guesser, const char *type)
{
    g_auto(Guesser) copy = guesser_copy(guesser);
    unsigned n_changed = 0;
    FOR_EACH (guess, &copy, guesses) {
        g_autofree char *option = g_strconcat("-D", guess->name, "=", type, NULL);
        unsigned index = 0;
        if (g_str_has_suffix(guess->options->pdata[guess->chosen], "=float") &&
            g_ptr_array_find_with_equal_func(guess->options, option, g_str_equal, &index)) {
            guess->chosen = index;
            n_changed++;
        }
    }
    return n_changed > 1 && adopt_if_better(guesser, &copy);
}

typedef enum { ON_FAULTY_LINE, OTHER_TYPE, OTHER_GUESS } Suspicion;

static bool try_suspects(Guesser *guesser, Suspicion wanted)
{
    g_autofree char *lines = faulty_lines(guesser);
    bool has_improved = false;
    for (size_t i = 0; i < guesser->n_guesses && guesser->errors.n_errors; i++) {
        const Guess *guess = &guesser->guesses[i];
        Suspicion suspicion = text_has(lines, "\\b%s\\b", guess->name) ? ON_FAULTY_LINE
                              : is_type(guess)                         ? OTHER_TYPE
                                                                       : OTHER_GUESS;
        if (suspicion != wanted || !try_other_values(guesser, i))
            continue;
        has_improved = true;
        g_free(lines);
        lines = faulty_lines(guesser);
    }
    return has_improved;
}

/* A type's errors show where its variables are used, so the rest get their turn too. */
bool refine_values(Guesser *guesser)
{
    return guesser->errors.n_errors &&
           (try_suspects(guesser, ON_FAULTY_LINE) || try_suspects(guesser, OTHER_TYPE) ||
            try_for_all_floats(guesser, "int") || try_for_all_floats(guesser, "float4") ||
            try_suspects(guesser, OTHER_GUESS));
}
