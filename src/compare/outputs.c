#include "compare/outputs.h"

#include "session/agreement.h"

static bool run(const Profiled *version, const Launch *launch, OutputSource source, GError **error)
{
    return source == OUTPUTS_OF_COUNTED
               ? agreement_run_counted(version->session, version->trial, error)
               : agreement_run(version->session, version->trial, launch, error);
}

bool outputs_save_first(const Profiled *first, OutputSource source, const char *folder,
                        GError **error)
{
    g_autoptr(Launch) launch = launch_without_spare_local(first->trial->launch);
    return run(first, launch, source, error) &&
           runner_save(first->session->runner, launch, folder, error);
}

/* One argument of one version. */
typedef struct {
    const Launch *launch;
    size_t index;
    ArgUsage usage;
    const Arg *arg;
    uint64_t bytes;
} Half;

static Half half_of(const Profiled *profiled, size_t index)
{
    const Launch *launch = profiled->trial->launch;
    return (Half){launch, index, profiled->session->program->args[index],
                  &launch->signature->args[index], launch_bytes(launch, index)};
}

static uint8_t *contents_of(const Half *half)
{
    g_autofree uint8_t *data = g_try_malloc0(launch_capacity_bytes(half->launch, half->index) + 1);
    return data && launch_contents(half->launch, half->index, data, NULL) ? g_steal_pointer(&data)
                                                                          : NULL;
}

/* Values of different widths, such as an int and a size_t, were given as the same text. A buffer
 * that has grown starts as it did. */
static bool start_alike(const Half *a, const Half *b)
{
    if (a->arg->kind == ARG_SAMPLER)
        return a->launch->bindings[a->index].sampler == b->launch->bindings[b->index].sampler;
    if (a->arg->kind == ARG_VALUE && a->bytes != b->bytes)
        return true;
    g_autofree uint8_t *first = contents_of(a);
    g_autofree uint8_t *second = contents_of(b);
    return first && second && memcmp(first, second, MIN(a->bytes, b->bytes)) == 0;
}

static bool add_output(const Half *a, const Half *b, const Loan *loan, OutputCheck *check,
                       GError **error)
{
    if (a->bytes != b->bytes || !launch_owns(b->launch, b->index))
        return fail(error, STATUS_INPUT_ERROR, "'%s' has another size in each version",
                    a->arg->name);
    check->outputs[b->index] = (OutputAction){
        OUTPUT_EQUALS_FILE, g_strdup_printf("%s/out/%s.npy", loan->saved, a->arg->name)};
    return true;
}

static bool is_wanted(const Half *a, const Half *b, char *const *chosen)
{
    return chosen ? g_strv_contains((const char *const *)chosen, a->arg->name)
                  : launch_owns(a->launch, a->index) && (a->usage.is_output || b->usage.is_output);
}

static bool check_all_are_paired(const Profiled *first, const Loan *loan, char *const *chosen,
                                 GError **error)
{
    for (size_t i = 0; i < loan->lender->n_args; i++) {
        Half a = half_of(first, i);
        bool is_paired = !arg_is_transferred(a.arg) || !is_wanted(&a, &a, chosen);
        for (size_t k = 0; k < loan->borrower->n_args; k++)
            is_paired |= loan->pairs[k] == i;
        if (!is_paired)
            return fail(error, STATUS_INPUT_ERROR, "the second version has no buffer '%s'",
                        a.arg->name);
    }
    return true;
}

bool outputs_compare(const Profiled *first, const Profiled *second, OutputSource source,
                     const Loan *loan, char *const *chosen, Agreement *agreement, GError **error)
{
    if (!check_all_are_paired(first, loan, chosen, error))
        return false;
    g_auto(OutputCheck) check = {0};
    list_resize(&check, outputs, loan->borrower->n_args);
    bool has_any = false;
    for (size_t i = 0; i < loan->borrower->n_args; i++) {
        if (loan->pairs[i] == UNPAIRED)
            continue;
        Half a = half_of(first, loan->pairs[i]);
        Half b = half_of(second, i);
        if (!start_alike(&a, &b))
            return fail(error, STATUS_INPUT_ERROR, "the versions get different values of '%s'",
                        a.arg->name);
        if (!arg_is_transferred(a.arg) || !is_wanted(&a, &b, chosen))
            continue;
        has_any = true;
        if (!add_output(&a, &b, loan, &check, error))
            return false;
    }
    if (!has_any)
        return fail(error, STATUS_INPUT_ERROR, "they write no buffer that both have");
    g_autoptr(Launch) launch = launch_without_spare_local(second->trial->launch);
    return run(second, launch, source, error) &&
           runner_compare(second->session->runner, launch, &check, "the first version", agreement,
                          error);
}
