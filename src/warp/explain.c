#include "warp/explain.h"

#include "warp/describe.h"
#include "warp/runs.h"
#include "warp/savings.h"
#include "warp/summary.h"
#include "warp/workload.h"

/* Only the argument that owns a buffer is an input or an output, so a shared one moves once. */
static Transfers find_transfers(const Sample *sample)
{
    const Program *program = sample->capture->program;
    Transfers transfers = {0};
    for (size_t i = 0; i < program->signature->n_args; i++) {
        if (!arg_is_transferred(&program->signature->args[i]))
            continue;
        double bytes = (double)launch_bytes(sample->capture->launch, i);
        bool moves[] = {[HOST_TO_DEVICE] = program->args[i].is_input,
                        [DEVICE_TO_HOST] = program->args[i].is_output};
        for (Direction direction = 0; direction < N_DIRECTIONS; direction++) {
            if (bytes == 0 || !moves[direction])
                continue;
            transfers.bytes[direction] += bytes;
            transfers.ms += estimate_transfer_ms(sample->gpu, direction, bytes);
        }
    }
    return transfers;
}

static Roofline find_roofline(const Sample *sample, const Counts *counts, const Estimate *estimate)
{
    const Gpu *gpu = sample->gpu;
    double flops = counts_mean(counts, METRIC_FLOPS, NULL);
    double requested = counts_global_bytes(counts);
    if (flops == 0 || requested == 0 || sample->bytes_touched == 0)
        return (Roofline){0};
    bool is_double = estimate->workload.doubles * gpu->warp_size * 4 > flops;
    return (Roofline){true, flops / (sample->bytes_read + sample->bytes_written), flops / requested,
                      flops / estimate->device_ms / 1e6,
                      is_double ? gpu->double_gflops : gpu->float_gflops};
}

static Explanation *explain(const Gpu *gpu, const Profiled *profiled, bool may_build_more,
                            GError **error)
{
    Resources measured = {0};
    bool is_measured = may_build_more && resources_measure(profiled->session, &measured);
    g_autoptr(Sample) sample =
        sample_new(gpu, profiled->session, profiled->trial, is_measured ? &measured : NULL, error);
    if (!sample)
        return NULL;
    Explanation *explanation = g_new0(Explanation, 1);
    explanation->gpu = gpu;
    explanation->resources = sample->resources;
    explanation->warp = summary_of_launch(sample, profiled->counts);
    g_auto(Scenario) scenario = scenario_of(sample);
    Workload workload = workload_of(&scenario);
    explanation->estimate = estimate_launch(gpu, &workload);
    explanation->transfers = find_transfers(sample);
    explanation->roofline = find_roofline(sample, profiled->counts, &explanation->estimate);
    Session *session = profiled->session;
    g_autoptr(GArray) runs = may_build_more ? runs_of_source(session, profiled->trial) : NULL;
    explanation->has_source_runs = runs || session->job->level == 0;
    if (!runs)
        runs = runs_of_counted(session, profiled->trial);
    explanation->lines = summary_by_line(sample, runs);
    explanation->findings = savings_rank(findings_look(sample, &explanation->warp), sample);
    return explanation;
}

Explanation *explanation_new(const Gpu *gpu, const Profiled *profiled, GError **error)
{
    return explain(gpu, profiled, false, error);
}

void explanation_free(Explanation *explanation)
{
    if (!explanation)
        return;
    g_array_unref(explanation->lines);
    g_array_unref(explanation->findings);
    g_free(explanation);
}

static bool add_explanation(const void *gpu, const Profiled *profiled, json_t *result,
                            GError **error)
{
    g_autoptr(Explanation) explanation = explain(gpu, profiled, true, error);
    if (!explanation)
        return false;
    g_auto(Listing) listing = {0};
    for (size_t i = 0; i < explanation->lines->len; i++)
        listing_add(&listing, profiled->session->compiler,
                    g_array_index(explanation->lines, LineFigures, i).place.file);
    describe_explanation(explanation, &listing, result);
    return true;
}

ExtraStage explain_stage(const Gpu *gpu)
{
    return (ExtraStage){"tracing warps", add_explanation, gpu};
}

static bool add_totals(const void *gpu, const Profiled *profiled, json_t *result,
                       GError **error G_GNUC_UNUSED)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(Explanation) explanation = explanation_new(gpu, profiled, &failure);
    if (explanation)
        describe_explanation_totals(explanation, result);
    else
        result_warn(result, "there are no figures of the model: %s", failure->message);
    return true;
}

ExtraStage explain_totals_stage(const Gpu *gpu)
{
    return (ExtraStage){"tracing warps", add_totals, gpu};
}

json_t *explain_run(const Job *job, const char *model, const Observer *observer, Status *status)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Gpu) gpu = gpu_load(model, &error);
    if (!gpu) {
        json_t *result = result_new(job);
        *status = result_finish(result, STATUS_OK, error);
        return result;
    }
    ExtraStage stage = explain_stage(gpu);
    return profile_run(job, observer, &stage, status);
}
