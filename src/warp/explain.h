/* Why a profiled launch costs what it does on a modelled GPU. */
#pragma once
#include "profile/profile.h"
#include "warp/findings.h"

/* Of the buffers that the kernel reads and writes, each once. */
typedef struct {
    double bytes[N_DIRECTIONS];
    double ms;
} Transfers;

typedef struct {
    bool exists;                /* the kernel has flops, and uses global memory */
    double intensity;           /* flops per byte of footprint */
    double requested_intensity; /* and per byte that work-items ask for */
    double gflop_s;
    double peak_gflop_s;
} Roofline;

/* It borrows the GPU, and the session's strings. */
typedef struct {
    const Gpu *gpu;
    WarpFigures warp;
    Resources resources;
    Estimate estimate;
    Transfers transfers;
    Roofline roofline;
    GArray *lines;        /* LineFigures */
    bool has_source_runs; /* else the lines have the runs of the optimised code */
    GArray *findings;     /* Finding */
} Explanation;

/* Needs the counts. */
Explanation *explanation_new(const Gpu *gpu, const Profiled *profiled, GError **error);
void explanation_free(Explanation *explanation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Explanation, explanation_free)

/* Both borrow the GPU. The second leaves out the lines and the findings, and never fails. */
ExtraStage explain_stage(const Gpu *gpu);
ExtraStage explain_totals_stage(const Gpu *gpu);

/* `oclude explain`. `model` is as for gpu_load. Never NULL: a failure is a result too. */
json_t *explain_run(const Job *job, const char *model, const Observer *observer, Status *status);
