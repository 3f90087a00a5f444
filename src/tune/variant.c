#include "tune/variant.h"

#include "tune/declared.h"
#include "tune/macros.h"

#define MOST_SITES 256

static void define_macros(Variant *variant)
{
    for (size_t i = 0; i < variant->macros->len; i++)
        g_ptr_array_add(variant->job.definitions, g_strdup(variant->macros->pdata[i]));
}

bool variant_configure(const TuningProblem *problem, size_t index, Variant *variant, GError **error)
{
    g_autoptr(json_t) configuration = space_configuration(problem->space, index);
    variant->keeps_level = problem->estimated;
    variant->warnings = g_ptr_array_new_with_free_func(g_free);
    if (!problem_configure(problem, configuration, &variant->job, error))
        return false;
    variant->macros = problem->is_plain ? g_ptr_array_new() : macros_wanted(problem, &variant->job);
    variant->job.source = problem->is_plain ? NULL : macros_drop_unrolling(problem, configuration);
    define_macros(variant);
    return true;
}

static bool compile(Helpers *helpers, Variant *variant, GError **error)
{
    session_clear(&variant->session);
    if (!session_open(helpers, &variant->job, &variant->session, error) ||
        !session_compile(&variant->session, error))
        return false;
    /* A file may compile without its kernel. */
    const Signature *kernel =
        compiler_find_kernel(variant->session.compiler, variant->job.kernel, NULL);
    return !kernel || signature_check(kernel, error);
}

/* A source that is not written for Kernel Tuner may have variables with the macros' names. */
static bool compile_without_macros(Helpers *helpers, Variant *variant)
{
    GPtrArray *definitions = variant->job.definitions;
    g_ptr_array_set_size(definitions, (int)(definitions->len - variant->macros->len));
    if (compile(helpers, variant, NULL)) {
        g_ptr_array_set_size(variant->macros, 0);
        return true;
    }
    define_macros(variant);
    return false;
}

bool variant_compile(const TuningProblem *problem, Helpers *helpers, Variant *variant,
                     GError **error)
{
    g_autoptr(GError) failure = NULL;
    if (!compile(helpers, variant, &failure) &&
        !(status_of(failure) == STATUS_COMPILE_ERROR && variant->macros->len &&
          compile_without_macros(helpers, variant)))
        return fail_with(error, &failure);
    if (!problem->options->t1)
        return true;
    const Signature *signature =
        compiler_find_kernel(variant->session.compiler, variant->job.kernel, error);
    g_autofree char *declared = sizes_text(&variant->job);
    if (!signature ||
        !declared_fit(problem->options->t1, signature, &variant->job, variant->warnings, error))
        return false;
    g_autofree char *fitted = sizes_text(&variant->job);
    variant->is_rescaled = !g_str_equal(declared, fitted);
    return true;
}

static bool choose_kernel(Variant *variant, GError **error)
{
    Signature *signature =
        compiler_find_kernel(variant->session.compiler, variant->job.kernel, error);
    return signature && session_choose_kernel(&variant->session, signature, error);
}

bool variant_instrument(Variant *variant, GError **error)
{
    if (!choose_kernel(variant, error))
        return false;
    if (variant->keeps_level || variant->job.level == 0 ||
        variant->session.program->facts->n_sites <= MOST_SITES)
        return true;
    variant->job.level = 0;
    return compile(variant->session.helpers, variant, error) && choose_kernel(variant, error);
}

void variant_clear(Variant *variant)
{
    session_clear(&variant->session);
    configured_job_clear(&variant->job);
    g_clear_pointer(&variant->macros, g_ptr_array_unref);
    g_clear_pointer(&variant->warnings, g_ptr_array_unref);
}
