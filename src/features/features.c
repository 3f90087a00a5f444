#include "features/features.h"

#include "features/survey.h"
#include "session/counts.h"
#include "warp/explain.h"

#include <math.h>

static void describe_static(const Program *program, json_t *result)
{
    int64_t total = 0;
    for (size_t row = 0; row < program->facts->n_rows; row++)
        total += (int64_t)program->facts->rows[row].size;
    json_put_int(result, "static_total", total);
    json_object_set_new(result, "static_counts", counts_static(program->facts, NULL));
}

static json_t *describe_grewe(const Program *program, const Launch *launch)
{
    GreweCounts code = program->facts->grewe;
    json_t *grewe = json_pack("{sisisisi}", "comp", code.comp, "mem", code.mem, "localmem",
                              code.localmem, "coalesced", code.coalesced);
    uint64_t transfer = 0;
    for (size_t i = 0; i < launch->signature->n_args; i++)
        if (arg_is_transferred(&launch->signature->args[i]))
            transfer +=
                launch_bytes(launch, i) * (program->args[i].is_input + program->args[i].is_output);
    uint64_t group = volume(launch->geometry.local);
    json_object_set_new(grewe, "transfer", json_count(transfer));
    json_object_set_new(grewe, "wgsize", json_count(group));
    double comp = code.comp;
    double mem = code.mem;
    json_put_ratio(grewe, "f1", (double)transfer, comp + mem);
    json_put_ratio(grewe, "f2", code.coalesced, mem);
    json_put_ratio(grewe, "f3", code.localmem * (double)group, mem);
    json_put_ratio(grewe, "f4", comp, mem);
    return grewe;
}

static int larger_first(const void *a, const void *b)
{
    return (*(const double *)a < *(const double *)b) - (*(const double *)a > *(const double *)b);
}

/* How many of the largest counts it takes to make 90% of their sum. */
static int64_t covering_most(GArray *counts)
{
    g_array_sort(counts, larger_first);
    double total = 0;
    for (size_t i = 0; i < counts->len; i++)
        total += g_array_index(counts, double, i);
    int64_t needed = 0;
    for (double sum = 0; needed < counts->len && 10 * sum < 9 * total; needed++)
        sum += g_array_index(counts, double, needed);
    return needed;
}

/* AIWC has one opcode for all loads, and one for all stores. */
static int64_t major_opcodes(json_t *instructions)
{
    g_autoptr(GArray) counts = g_array_new(false, true, sizeof(double));
    g_array_set_size(counts, 2);
    const char *name = NULL;
    json_t *json = NULL;
    json_object_foreach (instructions, name, json) {
        double count = (double)json_count_value(json);
        if (strchr(name, ' '))
            g_array_index(counts, double, *name == 's') += count;
        else
            g_array_append_val(counts, count);
    }
    return covering_most(counts);
}

static double sum_over_rows(const Program *program, const Outcome *outcome, Metric metric)
{
    double sum = 0;
    for (size_t row = 0; row < program->facts->n_rows; row++)
        sum += (double)outcome->rows[row] * (double)row_amount(&program->facts->rows[row], metric);
    return sum;
}

/* Those of AIWC's features that follow from the counts, exactly. */
static void describe_counted(const Program *program, const Outcome *outcome, const json_t *counts,
                             json_t *aiwc)
{
    g_autoptr(GArray) branches = g_array_new(false, false, sizeof(double));
    int64_t most_lanes = 0;
    for (size_t i = 0; i < program->facts->n_rows; i++) {
        const Row *row = &program->facts->rows[i];
        double runs = (double)outcome->rows[i];
        most_lanes = MAX(most_lanes, runs > 0 ? (int64_t)row->most_lanes : 0);
        if (runs > 0 && row_amount(row, METRIC_BRANCHES))
            g_array_append_val(branches, runs);
    }
    double total = outcome->instructions;
    double mean = sum_over_rows(program, outcome, METRIC_LANES) / total;
    double variance = sum_over_rows(program, outcome, METRIC_SQUARED_LANES) / total - mean * mean;
    json_put_int(aiwc, "opcode", major_opcodes(json_object_get(counts, "instructions")));
    json_object_set(aiwc, "total_instruction_count", json_object_get(counts, "total"));
    json_object_set_new(aiwc, "work_items", json_count(outcome->items));
    json_put_int(aiwc, "total_barriers_hit",
                 (int64_t)sum_over_rows(program, outcome, METRIC_BARRIERS));
    json_put_int(aiwc, "total_reads", (int64_t)sum_over_rows(program, outcome, METRIC_READS));
    json_put_int(aiwc, "total_writes", (int64_t)sum_over_rows(program, outcome, METRIC_WRITES));
    json_put_int(aiwc, "max_simd_width", most_lanes);
    json_put_real(aiwc, "mean_simd_width", mean);
    json_put_real(aiwc, "sd_simd_width", sqrt(fmax(variance, 0)));
    json_put_int(aiwc, "total_unique_branch_instructions", branches->len);
    json_put_int(aiwc, "branch_instructions_90", covering_most(branches));
}

static void warn_of_loss(json_t *result, const char *what, GError **failure)
{
    if (*failure)
        result_warn(result, "%s are missing: %s", what, (*failure)->message);
    g_clear_error(failure);
}

static void describe_traced(const Gpu *gpu, const Profiled *profiled, json_t *result)
{
    Session *session = profiled->session;
    const Trial *trial = profiled->trial;
    static const char *const per_line[] = {"lines", "source", "findings", "labels"};
    g_autoptr(GError) failure = NULL;
    explain_launch(gpu, profiled, result, &failure);
    for (size_t i = 0; i < G_N_ELEMENTS(per_line); i++)
        json_object_del(result, per_line[i]);
    warn_of_loss(result, "the warp figures", &failure);

    json_t *aiwc = json_put_object(json_object_get(result, "features"), "aiwc");
    describe_counted(session->program, trial->outcome, json_object_get(result, "counts"), aiwc);
    survey_describe(session, trial, aiwc, &failure);
    warn_of_loss(result, "AIWC's traced features", &failure);
}

static bool describe(const void *gpu, const Profiled *profiled, json_t *result,
                     GError **error G_GNUC_UNUSED)
{
    const Counts *counts = profiled->counts;
    const Session *session = profiled->session;
    const Trial *trial = profiled->trial;
    describe_static(session->program, result);
    json_t *features = json_put_object(result, "features");
    if (counts)
        json_put_ratio(features, "arithmetic_intensity", counts_mean(counts, METRIC_FLOPS, NULL),
                       counts_global_bytes(counts));
    json_object_set_new(features, "grewe", describe_grewe(session->program, trial->launch));
    if (gpu && counts)
        describe_traced(gpu, profiled, result);
    return true;
}

ExtraStage features_stage(const Gpu *gpu)
{
    return (ExtraStage){"finding features", describe, gpu};
}
