#include "compare/compare.h"

#include "base/files.h"
#include "compare/outputs.h"

typedef struct {
    const CompareOptions *options;
    const Observer *observer;
    Compared *compared;
    const Profiled *first; /* NULL for a stored result */
    Loan loan;
    bool has_own_inputs;
} Comparer;

void compared_clear(Compared *compared)
{
    json_decref(compared->first);
    json_decref(compared->second);
    agreement_clear(&compared->agreement);
    g_free(compared->not_compared);
    g_free(compared->unpaired);
    g_free(compared->not_timed);
}

static void give_reason(char **reason, const char *text)
{
    if (!*reason)
        *reason = g_strdup(text);
}

/* The counted kernels keep clear of the shapes that the driver compiles wrongly. */
static void rule_out_driver(const Comparer *comparer, const Profiled *second)
{
    const Profiled *first = comparer->first;
    g_auto(Agreement) counted = {0};
    g_autoptr(GError) error = NULL;
    if (!(session_is_in_doubt(first->session) || session_is_in_doubt(second->session)) ||
        !outputs_save_first(first, OUTPUTS_OF_COUNTED, comparer->loan.saved, &error) ||
        !outputs_compare(first, second, OUTPUTS_OF_COUNTED, &comparer->loan,
                         comparer->options->outputs, &counted, &error) ||
        counted.wrong)
        return;
    agreement_clear(&comparer->compared->agreement);
    comparer->compared->agreement = (Agreement){.differing = counted.differing};
    comparer->compared->is_miscompiled = true;
}

static void compare_outputs(const Comparer *comparer, const Profiled *second)
{
    Compared *compared = comparer->compared;
    g_autoptr(GError) error = NULL;
    if (!comparer->first)
        give_reason(&compared->not_compared, "a stored result holds none");
    else if (comparer->has_own_inputs)
        give_reason(&compared->not_compared, "each kernel has arguments of its own");
    else if (!compared->not_compared)
        compared->has_agreement =
            outputs_compare(comparer->first, second, OUTPUTS_OF_ORIGINAL, &comparer->loan,
                            comparer->options->outputs, &compared->agreement, &error);
    if (error)
        give_reason(&compared->not_compared, error->message);
    else if (comparer->first && compared->agreement.wrong)
        rule_out_driver(comparer, second);
}

static void compare_times(const Comparer *comparer, const Profiled *second)
{
    const Profiled *first = comparer->first;
    char **reason = &comparer->compared->not_timed;
    g_autoptr(GError) error = NULL;
    if (!first)
        give_reason(reason, "stored times were not taken in turns with these");
    else if (first->no_times || second->no_times)
        give_reason(reason, first->no_times ? first->no_times : second->no_times);
    else if (!paired_time(first, second, &comparer->compared->times, &error))
        give_reason(reason, error->message);
}

static bool run_own_stage(const Comparer *comparer, const Profiled *profiled, json_t *result,
                          GError **error)
{
    const ExtraStage *stage = comparer->options->stage;
    return stage->run(stage->state, profiled, result, error);
}

static bool after_second(const void *state, const Profiled *second, json_t *result, GError **error)
{
    const Comparer *comparer = state;
    const CompareOptions *options = comparer->options;
    if (!run_own_stage(comparer, second, result, error))
        return false;
    /* Each version has had a time limit of its own, and this part gets another. */
    second->session->deadline = deadline_in(options->second->time_limit);
    if (comparer->first)
        comparer->first->session->deadline = second->session->deadline;
    if (!options->skips_outputs)
        compare_outputs(comparer, second);
    if (options->times_pairs)
        compare_times(comparer, second);
    return true;
}

/* NULL if it does not compile; profiling it will say why. */
static Signature *find_signature(Helpers *helpers, const Job *job)
{
    g_auto(Session) session = {0};
    g_autoptr(GError) error = NULL;
    const Signature *signature =
        session_open(helpers, job, &session, &error) && session_compile(&session, &error)
            ? compiler_find_kernel(session.compiler, job->kernel, &error)
            : NULL;
    return signature ? signature_copy(signature) : NULL;
}

static char *unpaired_names(const Loan *loan, const Job *job)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < loan->borrower->n_args; i++) {
        const Arg *arg = &loan->borrower->args[i];
        bool is_settled = loan->pairs[i] != UNPAIRED || arg->kind == ARG_LOCAL;
        for (size_t k = 0; k < job->values->len; k++)
            is_settled |= setting_names(job->values->pdata[k], arg->name);
        if (!is_settled)
            g_string_append_printf(names, "%s'%s'", names->len ? ", " : "", arg->name);
    }
    return names->len ? g_strdup(names->str) : NULL;
}

static bool may_suit_another_launch(Status status)
{
    return status != STATUS_OK && status != STATUS_IDLE && status != STATUS_TIMEOUT &&
           status != STATUS_COMPILE_ERROR && status != STATUS_CRASH;
}

/* Of attempts that all fail, the first tells most, and for a loose comparison the last. */
static void run_with_loan(Comparer *comparer, Helpers *helpers, const ExtraStage *stage)
{
    static const unsigned attempts[] = {LEND_VALUES | LEND_SIZES | LEND_LOCAL_SIZE,
                                        LEND_VALUES | LEND_SIZES, LEND_VALUES | LEND_LOCAL_SIZE, 0};
    const CompareOptions *options = comparer->options;
    Compared *compared = comparer->compared;
    compared->unpaired = unpaired_names(&comparer->loan, options->second);
    size_t end = options->is_loose ? G_N_ELEMENTS(attempts) : 2;
    Status status = STATUS_INPUT_ERROR;
    for (size_t i = options->is_loose && compared->unpaired ? end - 1 : 0;
         i < end && may_suit_another_launch(status); i++) {
        if (attempts[i] == (LEND_VALUES | LEND_SIZES) && options->second->local_dims)
            continue;
        comparer->has_own_inputs = attempts[i] == 0;
        g_auto(LentJob) job = lend(&comparer->loan, options->second, attempts[i]);
        g_autoptr(GError) error = NULL;
        g_autoptr(json_t) result = NULL;
        if (job_check_sizes(&job, &error))
            result = profile_run_with(helpers, &job, comparer->observer, stage, &status);
        else
            status = result_finish(result = result_new(&job), STATUS_OK, error);
        if (compared->second && !options->is_loose && may_suit_another_launch(status))
            continue;
        json_decref(compared->second);
        compared->second = g_steal_pointer(&result);
    }
}

/* Then it is the launches that are being compared. */
static bool is_same_kernel_at_other_size(const CompareOptions *options)
{
    const Job *first = options->first;
    const Job *second = options->second;
    return options->own.has_global && g_strcmp0(first->kernel, second->kernel) == 0 &&
           g_strv_equal((const char **)first->files->pdata, (const char **)second->files->pdata) &&
           g_strv_equal((const char **)first->definitions->pdata,
                        (const char **)second->definitions->pdata);
}

static void run_second(Comparer *comparer, const json_t *first)
{
    const CompareOptions *options = comparer->options;
    const Job *job = options->second;
    g_auto(Baseline) baseline = baseline_of(first);
    g_autoptr(Helpers) helpers = helpers_new();
    g_autoptr(Signature) signature = find_signature(helpers, job);
    g_autofree size_t *pairs = signature ? lend_pair_arguments(&baseline, signature) : NULL;
    Comparer own = *comparer;
    own.loan.baseline = &baseline;
    own.loan.borrower = signature;
    own.loan.pairs = pairs;
    ExtraStage stage = {options->stage->stage, after_second, &own, .keeps_size = true};
    own.has_own_inputs = !signature || (options->is_loose && is_same_kernel_at_other_size(options));
    if (own.has_own_inputs || baseline.is_recorded || job->recorded)
        comparer->compared->second =
            profile_run_with(helpers, job, comparer->observer, &stage, &(Status){0});
    else
        run_with_loan(&own, helpers, &stage);
}

static bool after_first(const void *state, const Profiled *first, json_t *result, GError **error)
{
    Comparer comparer = *(const Comparer *)state;
    if (!run_own_stage(&comparer, first, result, error))
        return false;
    g_autofree char *folder = g_dir_make_tmp("oclude-compare-XXXXXX", NULL);
    if (!folder)
        return fail(error, STATUS_INPUT_ERROR, "cannot make a folder in %s", g_get_tmp_dir());
    g_autoptr(GError) failure = NULL;
    first->session->deadline = deadline_in(first->session->job->time_limit);
    if (!outputs_save_first(first, OUTPUTS_OF_ORIGINAL, folder, &failure))
        give_reason(&comparer.compared->not_compared, failure->message);
    comparer.first = first;
    comparer.loan.lender = failure ? NULL : first->session->signature;
    comparer.loan.saved = folder;
    run_second(&comparer, result);
    file_remove_tree(folder);
    return true;
}

Compared compare_run(const CompareOptions *options, const Observer *observer)
{
    Compared compared = {json_incref(options->stored)};
    Comparer comparer = {options, observer, &compared, .loan.own = options->own};
    if (options->stored)
        run_second(&comparer, options->stored);
    else
        compared.first = profile_run(
            options->first, observer,
            &(ExtraStage){options->stage->stage, after_first, &comparer, .keeps_size = true},
            &(Status){0});
    return compared;
}
