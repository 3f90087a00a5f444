#include "features/features.h"

#include "features/describe.h"
#include "features/graph.h"
#include "features/traced.h"

static void find_all(const Gpu *gpu, const Profiled *profiled, Features *features)
{
    Session *session = profiled->session;
    features->has_all = true;
    features->explanation = explanation_new(gpu, profiled, &features->explanation_error);
    features->counted = counted_aiwc(session->program, profiled->trial->outcome, profiled->counts);
    traced_aiwc(session, profiled->trial, &features->counted, &features->traced,
                &features->traced_error);
}

static bool add_features(const void *gpu, const Profiled *profiled, json_t *result,
                         GError **error G_GNUC_UNUSED)
{
    const Program *program = profiled->session->program;
    Features features = {program->facts, profiled->counts, counted_static_total(program->facts),
                         counted_grewe(program, profiled->trial->launch)};
    if (gpu && profiled->counts)
        find_all(gpu, profiled, &features);
    describe_features(&features, result);
    if (profiled->session->job->has_graph)
        json_object_set_new(result, "graph",
                            graph_to_json(program->facts, profiled->trial->outcome));
    explanation_free(features.explanation);
    g_clear_error(&features.explanation_error);
    g_clear_error(&features.traced_error);
    return true;
}

ExtraStage features_stage(const Gpu *gpu)
{
    return (ExtraStage){"finding features", add_features, gpu};
}
