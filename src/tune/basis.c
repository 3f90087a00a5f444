#include "tune/basis.h"

#include "base/files.h"

#include <math.h>

char *basis_of(const Reference *reference, const Variant *variant)
{
    g_autofree char *source =
        g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, variant->session.compiler->unit.original);
    g_autofree char *sizes = sizes_text(&variant->job);
    g_autoptr(GString) text = g_string_new(source);
    g_string_append(text, sizes);
    FOR_EACH (output, &reference->expected, outputs)
        g_string_append_printf(text, " %d %a %a", (int)output->tolerance.rule,
                               output->tolerance.atol, output->tolerance.rtol);
    return text_digest(text->str, text->len);
}

static bool compile(const TuningProblem *problem, Helpers *helpers, size_t index, Variant *variant)
{
    g_autoptr(GError) failure = NULL;
    return variant_configure(problem, index, variant, &failure) &&
           variant_compile(problem, helpers, variant, &failure);
}

bool basis_is_plain(const TuningProblem *problem, Helpers *helpers, size_t index)
{
    TuningProblem plain = *problem;
    plain.is_plain = true;
    g_auto(Variant) with = {0};
    g_auto(Variant) without = {0};
    return compile(problem, helpers, index, &with) && compile(&plain, helpers, index, &without) &&
           g_bytes_equal(with.session.compiler->unit.bitcode,
                         without.session.compiler->unit.bitcode);
}

/* A record without a basis was held to --atol and --rtol alone, and to a number as a double. */
static bool is_expected_plainly(const TuneOptions *options, const Reference *reference)
{
    FOR_EACH (output, &reference->expected, outputs) {
        Tolerance tolerance = output->tolerance;
        bool is_same_rule =
            tolerance.rule == TOLERATE_EACH ||
            (tolerance.rule == TOLERATE_EITHER && tolerance.rtol == 0 && tolerance.atol < 1);
        if (!is_same_rule || tolerance.atol != options->atol || tolerance.rtol != options->rtol ||
            (output->number && fabs(g_ascii_strtod(output->number, NULL)) >= 0x1p53))
            return false;
    }
    return true;
}

/* Without a basis, only the log's id vouches for a record. */
static bool is_covered_by_id(const TuningProblem *problem, const Reference *reference,
                             const Variant *variant, size_t index)
{
    FOR_EACH (include, &variant->session.compiler->unit, includes)
        if (!g_ptr_array_find_with_equal_func(reference->headers, include->path, g_str_equal, NULL))
            return false;
    return !variant->is_rescaled && is_expected_plainly(problem->options, reference) &&
           ((variant->macros->len == 0 && !variant->job.source) ||
            basis_is_plain(problem, variant->session.helpers, index));
}

bool basis_holds(const TuningProblem *problem, const Reference *reference, Helpers *helpers,
                 const Record *record)
{
    /* Then the id covers all that the basis does. */
    if (record->basis && !problem->options->t1 && !strstr(problem->text, "include"))
        return true;
    g_auto(Variant) variant = {0};
    if (!compile(problem, helpers, record->index, &variant))
        return record->basis ? g_str_equal(record->basis, NO_BASIS)
                             : record->status == STATUS_COMPILE_ERROR;
    g_autofree char *basis = basis_of(reference, &variant);
    return record->basis ? g_str_equal(record->basis, basis)
                         : record->status != STATUS_COMPILE_ERROR &&
                               is_covered_by_id(problem, reference, &variant, record->index);
}
