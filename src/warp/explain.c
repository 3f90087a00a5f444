#include "warp/explain.h"

#include "trace/listing.h"
#include "warp/estimate.h"
#include "warp/findings.h"
#include "warp/sample.h"

#define NOTABLE_SHARE 0.01

bool explain_launch(const void *gpu, const Profiled *profiled, json_t *result, GError **error)
{
    Session *session = profiled->session;
    const Trial *counted = profiled->trial;
    g_autoptr(Capture) capture =
        capture_new(session, INSTRUMENT_WARP_TRACE, counted->launch, counted->fuel, error);
    g_autoptr(Replay) replay = capture ? sample_launch(gpu, capture, counted, error) : NULL;
    if (!replay)
        return false;
    Study study = summary_study(gpu, capture, replay);
    study.counts = profiled->counts;
    json_object_set_new(result, "labels",
                        json_pack("{ssssssssssss}", "counts", "counted", "time_ms", "measured",
                                  "warp", "modelled", "lines",
                                  "modelled, but for runs, which are counted", "estimate",
                                  "modelled", "findings", "modelled"));
    summary_describe(&study, session->program, counted, result);
    if (replay->is_cut)
        result_warn(
            result,
            "a warp ran too long to be traced to its end, so its start stands for the rest");
    if (replay->untraced_share >= NOTABLE_SHARE)
        result_warn(result,
                    "%.0f%% of the instructions are in code that no traced work-item "
                    "ran, and are missing from the warp figures and the estimate",
                    100 * replay->untraced_share);
    estimate_describe(&study, result);
    findings_describe(&study, result);

    if (study.gpu->is_borrowed)
        result_warn(result,
                    "the profile of %s has no \"architecture\", so its warps, banks "
                    "and caches are taken for the H100's",
                    study.gpu->name);
    listing_describe(session->compiler, json_object_get(result, "lines"), result);
    return true;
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
    return profile_run(job, observer, &(ExtraStage){"tracing warps", explain_launch, gpu}, status);
}
